package receiver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"example.com/hookline/receiver"
)

func ExampleVerifier_Middleware() {
	const secret = "whsec_bm90LWEtcmVhbC1zZWNyZXQtMDEyMzQ1Njc4OQ=="
	verifier, err := receiver.New(receiver.Config{Secrets: []string{secret}})
	if err != nil {
		log.Fatal(err)
	}
	handler := verifier.Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event struct{ ID, Event string }
		if err := json.NewDecoder(r.Body).Decode(&event); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fmt.Println("handled", event.ID, event.Event)
		w.WriteHeader(http.StatusNoContent)
	}))

	// An event, its duplicate, and a request signed with the wrong secret.
	for _, key := range []string{secret, secret, "wrong secret"} {
		const body = `{"id":"evt_1","event":"pet.adopted"}`
		message := receiver.Message{ID: "evt_1", Time: time.Now().Unix(), Body: []byte(body)}
		request := httptest.NewRequest(http.MethodPost, "/hooks", strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(receiver.IDHeader, message.ID)
		request.Header.Set(receiver.TimestampHeader, strconv.FormatInt(message.Time, 10))
		request.Header.Set(receiver.StandardHeader, string(receiver.Standard.Sign(nil, message, receiver.Standard.Key(key))))

		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, request)
		fmt.Println(recorder.Code)
	}
	// Output:
	// handled evt_1 pet.adopted
	// 204
	// 200
	// 401
}

// The secret, the body and the signature are the test values that GitHub publishes.
func ExampleVerify() {
	config := receiver.Config{
		Scheme:  receiver.SHA256,
		Header:  "X-Hub-Signature-256",
		Secrets: []string{"the next secret", "It's a Secret to Everybody"},
	}
	header := http.Header{}
	header.Set("X-Hub-Signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17")

	fmt.Println(receiver.Verify(config, header, []byte("Hello, World!")))
	fmt.Println(errors.Is(receiver.Verify(config, header, []byte("Hello, World?")), receiver.ErrSignature))
	// Output:
	// <nil>
	// true
}
