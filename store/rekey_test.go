package store_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
	"example.com/hookline/store/encryption"
)

func TestRekeyReencryptsAllValuesAndRetiresOldKey(t *testing.T) {
	t.Parallel()
	oldKey, newKey := testkit.EncryptionKey, encryption.GenerateKey()
	parseKeys := func(list ...string) *encryption.Keys {
		parsed, err := encryption.ParseKeys(strings.Join(list, ","))
		require.NoError(t, err)
		return parsed
	}
	n := testkit.StartNode(t)
	databaseURL, endpoint := n.DatabaseURL, testkit.NewReceiver(t, nil)
	restartNode := func(list ...string) {
		n.Stop()
		n = testkit.StartNode(t, testkit.WithDatabase(databaseURL), func(c *node.Config) { c.Keys = parseKeys(list...) })
	}
	runRekeyCommand := func() (string, error) {
		cmd := exec.Command(testkit.BuildBinary(t), "rekey")
		cmd.Env = append(os.Environ(), "DATABASE_URL="+databaseURL, "HOOKLINE_ENCRYPTION_KEYS="+newKey+","+oldKey)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	subscription := n.Subscribe(testkit.Object{"url": endpoint.URL, "events": []string{"subscribed"}})
	source := testkit.Object{"name": "github", "customer": "acme", "provider": "github", "secret": "0123456789abcdef"}
	n.Do("POST", "/v1/sources", source).RequireStatus(201)
	event := n.Publish("acme", "subscribed", `{"price":10.50}`)
	delivery := n.WaitForDeliveries("status=succeeded", 1)[0]["id"].(string)
	const eventJSON = `{"customer":"acme","event":"a","data":1}`
	for range 2 { // 1,600 events, which is more than Rekey's batch of 1,000
		n.Do("POST", "/v1/events/batch", `{"events":[`+strings.Repeat(eventJSON+",", 799)+eventJSON+`]}`).RequireStatus(202)
	}

	output, err := runRekeyCommand()
	require.Error(t, err)
	require.Contains(t, output, "1 running node(s) still encrypt with another key")
	restartNode(oldKey) // the rejected run did not register newKey

	restartNode(newKey, oldKey)
	cancelableCtx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = store.Rekey(cancelableCtx, databaseURL, parseKeys(newKey, oldKey), func(progress store.RekeyProgress) {
		if progress.ReencryptedCount == 1000 {
			cancel()
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	_, err = store.Open(t.Context(), store.Config{DatabaseURL: databaseURL, Keys: parseKeys(newKey)})
	require.ErrorContains(t, err, "a key that is not listed")

	_, err = store.Rekey(t.Context(), databaseURL, parseKeys(newKey, oldKey), func(progress store.RekeyProgress) {
		if progress.Done && progress.Column == "events.data" { // a node that encrypts with oldKey starts and stops during the run
			require.EqualValues(t, 601, progress.ReencryptedCount)
			outdatedNode := testkit.StartNode(t, testkit.WithDatabase(databaseURL), func(c *node.Config) { c.Keys = parseKeys(oldKey, newKey) })
			outdatedNode.Publish("acme", "a", `1`)
			outdatedNode.Stop()
		}
	})
	require.ErrorContains(t, err, "so it cannot be removed")

	output, err = runRekeyCommand()
	require.NoError(t, err, output)
	require.Contains(t, output, "events.data: 1602 of 1602 read, 1 re-encrypted")
	require.Contains(t, output, "can now be removed")
	restartNode(newKey)
	require.Contains(t, string(n.Do("GET", "/v1/events/"+event, nil).RequireStatus(200).Body), `{"price":10.50}`)
	require.Equal(t, endpoint.URL+"/", n.List("/v1/deliveries/" + delivery + "/attempts")[0]["url"])
	require.Equal(t, subscription.Secret, n.Do("GET", "/v1/subscriptions/"+subscription.ID+"/secret", nil).Object()["secret"])
	require.Len(t, n.List("/v1/sources"), 1)
}

func TestRekeyCoversEveryEncryptedColumn(t *testing.T) {
	t.Parallel()
	databaseURL := testdb.CreateDatabase(t)
	require.NoError(t, store.Migrate(t.Context(), databaseURL))
	columns := []string{ // the bytea columns that HOOKLINE_ENCRYPTION_KEYS does not encrypt
		"encryption_keys.id", "sealers.key", "keys.digest", "portal_links.digest", "sessions.digest", "sessions.key_digest",
		"form_submissions.digest", "form_submissions.values_digest", "form_submissions.redirect", "form_submissions.response",
	}
	keys, err := encryption.ParseKeys(encryption.GenerateKey())
	require.NoError(t, err)
	_, err = store.Rekey(t.Context(), databaseURL, keys, func(progress store.RekeyProgress) {
		if progress.Done {
			columns = append(columns, progress.Column)
		}
	})
	require.NoError(t, err)
	require.ElementsMatch(t, columns, testdb.QueryValue[[]string](t, databaseURL, `SELECT array_agg(table_name || '.' || column_name)
		FROM information_schema.columns WHERE table_schema = 'hookline' AND data_type = 'bytea' AND table_name NOT LIKE 'river%'`))
}
