package model

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestURLIsRedactedByRole(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ stored, manager, support, withoutCredentials string }{
		{"https://h/Hooks", "https://h/Hooks", "https://h/Hooks", "https://h/Hooks"},
		{"https://us%40er:p%3Ass@h/", "https://us%40er:***@h/", "https://***:***@h/", "https://h/"},
		{"https://u:p@ss:w@h:8/a@b", "https://u:***@h:8/a@b", "https://***:***@h:8/a@b", "https://h:8/a@b"},
		{"https://token@[::1]?a=b@c", "https://token@[::1]?a=b@c", "https://***@[::1]?a=***", "https://[::1]"},
		{"https://h/?x=1&x=2&tok&dG9r==", "https://h/?x=1&x=2&tok&dG9r==", "https://h/?x=***&x=***&***&***", "https://h/"},
	} {
		require.Equal(t, test.manager, Actor{Role: RoleManager}.RedactURL(test.stored))
		require.Equal(t, test.support, Actor{Role: RoleSupport}.RedactURL(test.stored))
		require.Equal(t, test.withoutCredentials, RedactURL(test.stored))
	}
}

func TestRedactedURLResolvesToStoredURL(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		stored := rapid.StringMatching(`https://([a-z%]{0,4}(:[a-zA-Z:@%]{0,6})?@)?[a-z.]{1,6}(:\d{1,3})?(/[a-z@:/]{0,6})?(\?[a-z=&@/?]{0,8})?`).Draw(t, "url")
		resolved, err := resolveURL(Actor{Role: RoleAdmin}.RedactURL(stored), stored)
		require.NoError(t, err)
		require.Equal(t, stored, resolved)
	})
}

// The masked text must be what net/url, and therefore the request builder, parses as the password.
func FuzzRedactURL(f *testing.F) {
	f.Add("https://us%40er:p%3Ass@host/a?b=c#d")
	f.Add("https://a:b@c@host?x=@y")
	f.Fuzz(func(t *testing.T, text string) {
		redacted := Actor{Role: RoleAdmin}.RedactURL(text)
		stored, err := url.Parse(text)
		if err != nil || stored.Scheme == "" || stored.Host == "" {
			return
		}
		parsed, err := url.Parse(redacted)
		require.NoError(t, err)
		require.Equal(t, stored.Host, parsed.Host)
		password, _ := parsed.User.Password()
		require.Contains(t, []string{"", Redacted}, password)
		withoutCredentials, err := url.Parse(RedactURL(text))
		require.NoError(t, err)
		require.Nil(t, withoutCredentials.User)
		require.Empty(t, withoutCredentials.RawQuery)
	})
}
