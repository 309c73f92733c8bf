package ingest

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/ingest/schema"
	"example.com/hookline/internal/model"
)

func TestOnlyExpensiveValidationsWaitForParsedBytes(t *testing.T) {
	t.Parallel()
	exponential, err := schema.Compile([]byte(`{"allOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`))
	require.NoError(t, err)
	largeData, deepData := `"`+strings.Repeat("a", 100_000)+`"`, strings.Repeat("[", 11)+strings.Repeat("]", 11)
	synctest.Test(t, func(t *testing.T) {
		limiter := newValidationLimiter()
		validateData := func(data string) error {
			return limiter.validateData(t.Context(), exponential, &model.Event{Customer: "acme", Data: []byte(data)})
		}
		allBytes, err := limiter.parsedBytes.acquire(t.Context(), &model.Event{Customer: "globex"}, schema.MaxParsedBytes)
		require.NoError(t, err)
		require.NoError(t, validateData(`[[]]`))
		require.ErrorIs(t, validateData(largeData), model.ErrOverloaded)
		require.ErrorIs(t, validateData(deepData), model.ErrOverloaded)
		time.AfterFunc(validationQueueTimeout/2, allBytes.release)
		require.NoError(t, validateData(largeData))
		require.NoError(t, validateData(deepData))
	})
}
