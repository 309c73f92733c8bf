// Package upgrade contains a database written by the released version, and tests which verify that the current
// version migrates it, reads it and sends its pending deliveries. They use HTTP and SQL only.
//
// `make upgrade-fixture` regenerates testdata.
package upgrade

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

const (
	// EncryptionKey encrypts the fixture, and nothing else.
	EncryptionKey = "aG9va2xpbmUtdXBncmFkZS1maXh0dXJlLWtleS0wMDE="

	// ReceiverAddress is in every subscription's encrypted URL, so it is fixed. The port is below the
	// ephemeral range. Listen on it before starting a dispatcher: the bound port is also a lock against concurrent tests.
	ReceiverAddress = "127.0.0.1:19473"
)

var (
	//go:embed testdata/database.sql
	databaseDump string
	//go:embed testdata/manifest.json
	manifestJSON []byte
)

// A Manifest describes the fixture's database.
type Manifest struct {
	CreatedAt     time.Time
	APIKeys       map[string]string       // by role
	Cookies       map[string]string       // Cookie headers of the "console" and "portal" sessions
	PortalToken   string                  // of a portal link that has not been redeemed
	Subscriptions map[string]Subscription // by name, which is the first segment of the URL's path
	SourceID      string
	ListenerID    string
	RedeliveryID  string
	Markers       map[string]string // substrings of credentials, by description, for detecting leaks; alphanumeric, so never escaped
}

// A Subscription is one of the fixture's subscriptions.
type Subscription struct {
	ID      string
	Secret  string   // the signing secret, in plaintext
	Pending []string // the labels of the events that it has yet to receive, in order
}

// Restore loads the fixture, at the release's schema version, into the empty database at databaseURL.
// Short-lived rows, such as sessions, get the remaining lifetime that they had in the dump.
func Restore(t testing.TB, databaseURL string) *Manifest {
	t.Helper()
	var manifest Manifest
	require.NoError(t, json.Unmarshal(manifestJSON, &manifest))
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), databaseDump)
	require.NoError(t, err)
	_, err = conn.Exec(t.Context(), fmt.Sprintf(`
		UPDATE hookline.sessions SET expires_at = expires_at + %[1]s;
		UPDATE hookline.portal_links SET expires_at = expires_at + %[1]s;
		UPDATE hookline.listeners SET polled_at = polled_at + %[1]s;
		UPDATE hookline.listener_events SET due_at = due_at + %[1]s;
		UPDATE hookline.files SET sent_at = sent_at + %[1]s;
		UPDATE hookline.source_traffic SET minute = minute + %[1]s, last_at = last_at + %[1]s`,
		fmt.Sprintf("make_interval(mins => %d)", time.Since(manifest.CreatedAt)/time.Minute)))
	require.NoError(t, err)
	return &manifest
}

// Environment returns the settings of a node that can decrypt the fixture and expires none of its history.
// Ids contain their creation time, so the retention grows with the fixture's age.
func (m *Manifest) Environment() []string {
	retention := fmt.Sprintf("%dd", time.Since(m.CreatedAt)/(24*time.Hour)+30)
	return []string{
		"HOOKLINE_ENCRYPTION_KEYS=" + EncryptionKey, "HOOKLINE_PUBLIC_URL=http://hookline.example",
		"HOOKLINE_RETENTION=" + retention, "HOOKLINE_DEAD_LETTER_RETENTION=" + retention, "HOOKLINE_DISABLE_AFTER=" + retention,
	}
}
