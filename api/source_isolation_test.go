package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
)

func TestUndecryptableSourceFailsOnlyItsOwnLookup(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	corrupt, valid := createCustomSource(n, testkit.Object{"customer": "globex"}), createCustomSource(n, nil)
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.sources SET secrets = secrets || 'x' WHERE customer = 'globex'`)
	var corruptID, validID model.SourceID
	require.NoError(t, corruptID.UnmarshalText([]byte(corrupt.id)))
	require.NoError(t, validID.UnmarshalText([]byte(valid.id)))

	sources, decryptionErrors, err := control.ListSourcesByID(t.Context(), n.DB, []model.SourceID{corruptID, validID})
	require.NoError(t, err)
	require.Len(t, sources, 1)
	require.ErrorIs(t, decryptionErrors[corruptID], store.ErrUndecryptable)
	corrupt.sendSigned("first", "{}").RequireStatus(http.StatusInternalServerError)
	valid.sendSigned("first", "{}").RequireStatus(http.StatusAccepted)
}

func TestSourceRejectionNamesValidationBudget(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	n.Do("PUT", "/v1/event-types/store.unknown", `{"schema":{"allOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}}`).
		RequireStatus(http.StatusOK)
	response := createCustomSource(n, nil).sendSigned("first", strings.Repeat("[", 60)+strings.Repeat("]", 60))
	require.Contains(t, string(response.RequireStatus(http.StatusUnprocessableEntity).Body), "exceeds the validation budget")
}

func TestSourceRateLimitIsSharedByNodes(t *testing.T) {
	t.Parallel()
	n := testkit.StartNode(t, testkit.WithAPIOnly)
	other := testkit.StartNode(t, testkit.WithAPIOnly, testkit.WithDatabase(n.DatabaseURL))
	provider := createCustomSource(n, testkit.Object{"rateLimit": 1})
	provider.sendSigned("first", "{}").RequireStatus(http.StatusAccepted)
	n.Stop() // writes its usage

	// The bucket is overdrawn by an hour, so that it does not refill during the test.
	const getFullAt = `SELECT extract(epoch FROM full_at)::float8 FROM hookline.source_rate_limits`
	testdb.Exec(t, n.DatabaseURL, `UPDATE hookline.source_rate_limits SET full_at = full_at + interval '1 hour'`)
	initialFullAt := testdb.QueryValue[float64](t, n.DatabaseURL, getFullAt)
	provider.Client = other.WithKey("")
	provider.sendSigned("first", "{}").RequireStatus(http.StatusAccepted)
	testkit.WaitUntil(t, "the second node's usage", func() bool {
		return testdb.QueryValue[float64](t, n.DatabaseURL, getFullAt) > initialFullAt
	})
	require.InDelta(t, initialFullAt+1, testdb.QueryValue[float64](t, n.DatabaseURL, getFullAt), 0.001)
	testkit.WaitUntil(t, "the second node's own bucket to refill", func() bool {
		return testdb.QueryValue[bool](t, n.DatabaseURL,
			`SELECT coalesce(sum(requests) = 2 AND now() > max(last_at) + interval '1 s', false) FROM hookline.source_traffic`)
	})
	provider.sendSigned("first", "{}").RequireStatus(http.StatusTooManyRequests)
}
