package jsonfile

import (
	"bufio"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// An InvalidLinesError lists the errors in a file by line number.
type InvalidLinesError struct{ Lines []InvalidLine }

// An InvalidLine is an error, with the number of the line on which its object starts.
type InvalidLine struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

func (e *InvalidLinesError) Error() string {
	lines := make([]string, len(e.Lines))
	for i, invalid := range e.Lines {
		lines[i] = fmt.Sprintf("line %d: %s", invalid.Line, invalid.Cause)
	}
	return strings.Join(lines, "\n")
}

// AddLineNumbers returns objectErrors as an *InvalidLinesError, or nil if there are none. It rereads the file to
// count lines, so that reading a valid file does not have that cost.
func (f *File) AddLineNumbers(objectErrors ...*ObjectError) error {
	if len(objectErrors) == 0 {
		return nil
	}
	slices.SortStableFunc(objectErrors, func(a, b *ObjectError) int { return cmp.Compare(a.Offset, b.Offset) })
	position := cursor{text: bufio.NewReader(f.NewTextReader()), line: 1}
	linesErr := &InvalidLinesError{}
	for _, objectErr := range objectErrors {
		position.advanceTo(int64(objectErr.Offset))
		for strings.ContainsRune(" \t\r\n,", position.peekRune()) {
			position.advance()
		}
		line, cause := position.line, objectErr.Error()
		if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](objectErr); ok {
			position.advanceTo(syntaxErr.ByteOffset)
			cause = position.formatSyntaxError(syntaxErr, line)
		}
		linesErr.Lines = append(linesErr.Lines, InvalidLine{Line: line, Cause: cause})
	}
	return linesErr
}

// A cursor is a position in text. offset counts bytes and column counts runes, both from 0. LF, CRLF and CR each end a line.
type cursor struct {
	text         *bufio.Reader
	offset       int64
	line, column int
}

// peekRune returns these in place of a rune.
const (
	endOfFile   rune = -1
	invalidUTF8 rune = -2
)

func (c *cursor) peekRune() rune {
	next, _ := c.text.Peek(utf8.UTFMax) // returns fewer bytes at the end of the file
	switch r, size := utf8.DecodeRune(next); {
	case size == 0:
		return endOfFile
	case r == utf8.RuneError && size == 1:
		return invalidUTF8
	default:
		return r
	}
}

// advance consumes one rune, and reports whether there was one.
func (c *cursor) advance() bool {
	r, size, err := c.text.ReadRune()
	c.offset += int64(size)
	c.column++
	if r == '\n' || (r == '\r' && c.peekRune() != '\n') {
		c.line, c.column = c.line+1, 0
	}
	return err == nil
}

func (c *cursor) advanceTo(offset int64) {
	for c.offset < offset && c.advance() {
	}
}

// formatSyntaxError describes a syntax error at the cursor, in an object that starts on startLine.
func (c *cursor) formatSyntaxError(err *jsontext.SyntacticError, startLine int) string {
	location := fmt.Sprintf("column %d", c.column+1)
	if c.line != startLine {
		location = fmt.Sprintf("line %d, %s", c.line, location)
	}
	switch next := c.peekRune(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "is not JSON: the file ends before all brackets and quotes are closed"
	case next == invalidUTF8 || next == 0:
		return errNotUTF8.Error()
	}
	return fmt.Sprintf("is not JSON at %s: %v", location, err.Err)
}
