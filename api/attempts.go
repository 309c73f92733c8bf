package api

import (
	"time"

	"example.com/hookline/internal/model"
)

type attempt struct {
	Number       int       `json:"number"`
	StartedAt    time.Time `json:"startedAt"`
	DurationMs   int64     `json:"durationMs"`
	URL          string    `json:"url"`
	StatusCode   int       `json:"statusCode,omitempty" doc:"Absent if no response was received."`
	Error        string    `json:"error,omitempty" doc:"A human-readable cause of the failure. Absent on success."`
	ResponseBody string    `json:"responseBody" doc:"The first 4 KiB of the response body, with the subscription's own credentials masked. Roles that may not see credentials also get *** for anything that could be a token."`

	ResponseBodyHidden bool `json:"responseBodyHidden,omitempty" doc:"True if responseBody is empty because it could contain an encoded credential, which the caller's role may not see."`
}

func toAttemptResponse(a *model.Attempt) attempt {
	return attempt{
		Number: a.Number, StartedAt: a.StartedAt, DurationMs: a.Duration.Milliseconds(), URL: a.URL, StatusCode: a.StatusCode,
		Error: a.Error, ResponseBody: string(a.ResponseBody), ResponseBodyHidden: a.ResponseBodyHidden,
	}
}
