package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/hookline/internal/cli/importer"
	"example.com/hookline/internal/model"
)

// A wholeNumberFlag accepts the same notations as a CSV cell. pflag's own integers reject 10.0 and read 010 as octal.
type wholeNumberFlag struct{ value *int }

func (f wholeNumberFlag) Type() string   { return "int" }
func (f wholeNumberFlag) String() string { return fmt.Sprint(*f.value) }

func (f wholeNumberFlag) Set(text string) (err error) {
	*f.value, err = importer.ParseWholeNumber(text)
	return err
}

// A timeFlag accepts an RFC 3339 time, a local date or time, or a duration relative to now.
type timeFlag struct {
	*time.Time
	isFuture bool // a duration is added to the current time, not subtracted
}

func (f timeFlag) Type() string { return "time" }

func (f timeFlag) String() string {
	if f.IsZero() {
		return ""
	}
	return f.Format(time.RFC3339)
}

func (f timeFlag) Set(text string) error {
	var duration model.Duration
	if duration.UnmarshalText([]byte(text)) == nil {
		if !f.isFuture {
			duration = -duration
		}
		*f.Time = time.Now().Add(time.Duration(duration))
		return nil
	}
	if parsed, err := model.ParseTime("", text); err == nil {
		*f.Time = parsed
		return nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if parsed, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			*f.Time = parsed
			return nil
		}
	}
	return errors.New("must be a time such as 2026-03-13T10:30:00Z, a date such as 2026-03-13, or a duration such as 2h or 3d")
}

// registerFixedCompletion registers values as the shell completions of a flag.
func registerFixedCompletion(cmd *cobra.Command, flagName string, values ...string) {
	registerCompletion(cmd, flagName, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func registerCompletion(cmd *cobra.Command, flagName string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flagName, complete))
}
