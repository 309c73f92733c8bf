package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

func TestPublishLimitAppliesToRESTBatchAndOutbox(t *testing.T) {
	t.Parallel()
	for limitBytes, limitText := range map[int]string{2000: "2000 bytes", 5 << 20: "5 MiB"} {
		t.Run(limitText, func(t *testing.T) {
			t.Parallel()
			n := testkit.StartNode(t, func(c *node.Config) { c.MaxPayloadBytes = limitBytes })
			conn, err := pgx.Connect(t.Context(), n.DatabaseURL)
			require.NoError(t, err)
			defer conn.Close(t.Context())
			require.EqualValues(t, limitBytes, n.Do("GET", "/v1/limits", nil).RequireStatus(http.StatusOK).Object()["maxPayloadBytes"])
			require.Contains(t, string(n.Do("GET", "/openapi.json", nil).Body), "up to "+limitText)

			for excessBytes, expectedStatus := range []int{http.StatusAccepted, http.StatusRequestEntityTooLarge} {
				data := `[ "` + strings.Repeat("x", limitBytes-len(`[""]`)+excessBytes) + `" ]`
				event := `{"customer":"acme","event":"a","data":` + data + `}`
				single := n.Do("POST", "/v1/events", event).RequireStatus(expectedStatus)
				batch := n.Do("POST", "/v1/events/batch", `{"events":[`+event+`]}`).RequireStatus(expectedStatus)
				_, err := conn.Exec(t.Context(), `SELECT hookline.publish('acme', 'a', $1::text::json)`, data)
				if excessBytes == 0 {
					require.NoError(t, err)
					continue
				}
				for _, message := range []string{string(single.Body), string(batch.Body), fmt.Sprint(err)} {
					require.Contains(t, message, "the limit is "+limitText)
				}
			}
			testkit.WaitUntil(t, "the outbox event to be stored", func() bool { return len(n.List("/v1/events")) == 3 })
			createGitHubSource(n).acceptBody(buildPush(limitBytes + 1000)) // the setting does not limit sources
		})
	}
}
