package message_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/hookline/internal/message"
	"example.com/hookline/internal/model"
)

func encodeEachRune(format string) func(string) string {
	return func(text string) (encoded string) {
		for _, r := range text {
			encoded += fmt.Sprintf(format, r)
		}
		return encoded
	}
}

var escapeEncoders = []func(string) string{
	html.EscapeString, url.QueryEscape, url.PathEscape,
	encodeEachRune(`\u%04X`), encodeEachRune("&#x%x;"), encodeEachRune("&#%d;"), encodeEachRune("%%%02x"),
	func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	},
}

// redactForSupport returns an attempt with the response body, redacted for the support role.
// headerValue is the credential that the request sent.
func redactForSupport(headerValue, body string) *model.Attempt {
	mask := message.NewCredentialMask(model.Credentials{Headers: map[string]string{"X-Key": headerValue}})
	attempt := &model.Attempt{RequestRecord: "v=1", ResponseBody: mask.Apply([]byte(body), "")}
	message.RedactResponse(attempt)
	return attempt
}

func TestNestedEscapesOfCredentialAreMasked(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		// RedactResponse's allowlist accepts "zebra" and "quartz", so only the credential mask can remove them.
		credential := "zebra" + rapid.StringMatching(`[&+/<"' =:;\\%]{1,3}`).Draw(t, "separator") + "quartz"
		echo := credential
		for _, index := range rapid.SliceOfN(rapid.IntRange(0, len(escapeEncoders)-1), 0, 3).Draw(t, "encoders") {
			echo = escapeEncoders[index](echo)
		}
		redacted := string(redactForSupport(credential, "invalid key "+echo+" given").ResponseBody)
		require.Regexp(t, `^(invalid key \*+ given)?$`, redacted)
	})
}

func TestUnknownEncodingsAreHiddenFromSupport(t *testing.T) {
	t.Parallel()
	const credential = "Xk9&mP2vQ7rT"
	for _, echo := range []string{
		base64.StdEncoding.EncodeToString([]byte("a:" + credential)), strings.ToUpper(hex.EncodeToString([]byte(credential))),
		credential[:8] + "...", encodeEachRune("%d,")(credential), encodeEachRune("%02x ")(credential), encodeEachRune("%c ")(credential),
		encodeEachRune("%c\x00")(credential), encodeEachRune(`\x%02x`)(credential), encodeEachRune("%%u%04x")(credential),
	} {
		attempt := redactForSupport(credential, "invalid key "+echo)
		if !attempt.ResponseBodyHidden {
			require.Equal(t, "invalid key ***", string(attempt.ResponseBody))
		}
		require.Equal(t, attempt.ResponseBodyHidden, attempt.ResponseBody == nil)
	}
}

func TestCommonErrorBodiesAreNotHidden(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"down\n", `{"error":"field \"orderId\" is required","code":"INVALID_ARGUMENT","status":422}`,
		"<html><body><h1>502 Bad Gateway</h1><hr>nginx/1.18.0 Tom &amp; Jerry</body></html>",
		"Cannot POST /hooks/orders", "NullPointerException at 2026-03-13 10:30:00", "Signatur ungültig", "署名が無効です。",
	} {
		require.Equal(t, body, string(redactForSupport("Xk9&mP2v", body).ResponseBody))
	}
	require.Equal(t, `{"error":"unknown order","requestId":"***"}`,
		string(redactForSupport("Xk9&mP2v", `{"error":"unknown order","requestId":"9f86d081-884c-4d65"}`).ResponseBody))
}

func TestPartsOfHeaderValuesAreMasked(t *testing.T) {
	t.Parallel()
	for _, value := range []string{"Bearer sesame", "theme=a; session=sesame",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("al:sesame"))} {
		require.Equal(t, "wrong ******", string(redactForSupport(value, "wrong sesame").ResponseBody), value)
	}
}

func FuzzRedactResponse(f *testing.F) {
	f.Add("Xk9&mP2v", `Xk9&amp;mP2v \ud83d %ff &#0; \`)
	f.Fuzz(func(t *testing.T, headerValue, body string) {
		attempt := redactForSupport(headerValue, body)
		require.False(t, attempt.ResponseBodyHidden && len(attempt.ResponseBody) > 0)
		require.NotContains(t, string(attempt.ResponseBody), "\x00")
	})
}
