package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func TestValidateHeadersRejectsInvalidHeaders(t *testing.T) {
	t.Parallel()
	validate := func(headers map[string]string) error {
		return model.ValidateHeaders(&model.Subscription{
			IDHeader: "X-Id", Signature: model.Signature{Header: "X-Mine"},
			Headers: headers,
		})
	}
	require.NoError(t, validate(map[string]string{"Authorization": "Bearer " + strings.Repeat("t", 4096), "x_name": "Nguyễn"}))
	tooManyHeaders := map[string]string{}
	for i := range 31 {
		tooManyHeaders[fmt.Sprint("X-", i)] = ""
	}
	for expected, cases := range map[string][]map[string]string{
		"is reserved":      {{"Webhook-SIGNATURE": "x"}, {"content-length": "1"}, {"Host": "x"}, {"Transfer-Encoding": "chunked"}},
		"is sent already":  {{"x-mine": ""}, {"X-ID": ""}, {"X-Webhook-Signature": ""}, {"X-A": "", "x-a": ""}},
		"a header's name":  {{"": "x"}, {"X A": "x"}, {"X:": "x"}, {"X\r\nY": "x"}},
		"has a line break": {{"X": "a\r\nY: b"}, {"X": "a\n"}, {"X": "\x00"}},
		"the limit is":     {tooManyHeaders, {"X": strings.Repeat("x", 16<<10)}},
	} {
		for _, headers := range cases {
			require.ErrorContains(t, validate(headers), expected)
		}
	}
	require.ErrorContains(t, model.ValidateSignature(model.Signature{Scheme: "standard"}), "signature.scheme: ")
	require.ErrorContains(t, model.ValidateSignature(model.Signature{Header: "webhook-signature"}), "signature.header: ")
}
