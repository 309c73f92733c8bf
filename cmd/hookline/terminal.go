package main

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A terminal is a command's output: results go to stdout, and status messages and progress bars to stderr.
type terminal struct {
	stdout, stderr io.Writer
	json           bool
}

// escapeControlCharacters escapes the characters with which untrusted text could inject terminal escape sequences
// or spoof other text. It uses JSON's \uXXXX notation, so a line of JSON still decodes to the same value.
func escapeControlCharacters(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r) // an invalid byte has become U+FFFD
		}
	}
	return escaped.String()
}

// escapeLines is escapeControlCharacters, but preserves line feeds.
func escapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escapeControlCharacters(line)
	}
	return strings.Join(lines, "\n")
}

// printResult prints value as JSON if --json is set, and otherwise prints lines.
func (t terminal) printResult(value any, lines ...string) error {
	if t.json {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		lines = []string{strings.TrimSuffix(text.String(), "\n")}
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(t.stdout, escapeControlCharacters(line)); err != nil {
			return err
		}
	}
	return nil
}

func (t terminal) printStatus(format string, args ...any) {
	fmt.Fprintln(t.stderr, escapeControlCharacters(fmt.Sprintf(format, args...)))
}

// printList prints up to limit items, or all if limit is 0, as a table under the tab-separated header.
func (t terminal) printList[T any](items iter.Seq2[T, error], limit int, header string, formatRow func(T) []string) error {
	table := tabwriter.NewWriter(t.stdout, 0, 0, 2, ' ', 0)
	count := 0
	for item, err := range items {
		if err != nil {
			table.Flush()
			return err
		}
		count++
		if limit > 0 && count > limit {
			defer t.printStatus("More results exist; --limit 0 lists all.")
			break
		}
		if t.json {
			if err := t.printResult(item); err != nil {
				return err
			}
			continue
		}
		if count == 1 {
			fmt.Fprintln(table, header)
		}
		row := formatRow(item)
		for i, cell := range row {
			row[i] = escapeControlCharacters(cell)
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
		if count%1000 == 0 { // tabwriter buffers all rows until Flush
			table.Flush()
		}
	}
	if count == 0 && !t.json {
		t.printStatus("None found.")
	}
	return table.Flush()
}

// newProgressBar returns a progress bar that is visible only if stderr is a terminal.
func (t terminal) newProgressBar(description string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetVisibility(isTerminal(t.stderr) && total > 0), progressbar.OptionSetWriter(t.stderr),
		progressbar.OptionSetDescription(description), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetItsString(""), progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func formatLocalTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

// formatCount returns, for example, "1 event" or "2 events".
func formatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprint(n, " ", plural)
}
