package webhook

import (
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/egress"
	"example.com/hookline/internal/model"
)

// This test is not parallel, as it lowers the file limit of the process.
func TestExhaustedFileLimitIsLocalFailure(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	endpoint := newTestClient(t).NewEndpoint(newSubscription(server.URL))

	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 0, Max: limit.Max}))
	attempt := sendTestEvent(t, endpoint)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))

	require.Equal(t, model.AttemptResult{Outcome: model.OutcomeLocalFailure}, attempt.Result)
	require.Equal(t, egress.ErrLocalResources.Error(), attempt.Error)
	require.True(t, sendTestEvent(t, endpoint).Succeeded())
}
