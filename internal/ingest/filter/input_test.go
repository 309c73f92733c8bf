package filter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/ingest/filter"
	"example.com/hookline/internal/model"
)

func TestParsedValuesAreLimitedForEachFilter(t *testing.T) {
	t.Parallel()
	list := "[" + strings.Repeat("0,", 399_999) + "0]"
	input := filter.NewInput(&model.Event{Data: fmt.Appendf(nil, `{"a":%s,"b":%s}`, list, list)})
	evaluateFilter := func(expression string) (bool, error) {
		compiled, err := filter.Compile(expression)
		require.NoError(t, err)
		return compiled.Match(input)
	}
	_, err := evaluateFilter(`size(data.a) == size(data.b)`)
	require.ErrorContains(t, err, "cost limit")
	for _, expression := range []string{`size(data.a) == 400000`, `size(data.b) == 400000`} {
		matched, err := evaluateFilter(expression)
		require.NoError(t, err, expression)
		require.True(t, matched, expression)
	}
}
