package model

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzDuration(f *testing.F) {
	for _, text := range []string{"5s", "30d", "1h30m", "10m", "-1s", "d", "65535d", "0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var d, reparsed Duration
		if d.UnmarshalText([]byte(text)) == nil {
			require.GreaterOrEqual(t, d, Duration(0))
			require.NoError(t, reparsed.UnmarshalText([]byte(d.String())))
			require.Equal(t, d, reparsed)
		}
	})
}
