// Package jsonfile reads JSON objects from a file in any common layout: JSON Lines, pretty-printed objects or an
// array, with any line endings, in UTF-8 or, with a byte-order mark, UTF-16.
package jsonfile

import (
	"bufio"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/hookline/internal/model"
)

// MaxObjectBytes limits the text of one object, so that an unclosed string cannot exhaust memory. It is the
// largest payload plus an allowance for white space and the other fields.
const MaxObjectBytes = model.MaxPayloadBytes + 3<<20

// MaxInvalidLines is the number of invalid lines after which reading stops.
const MaxInvalidLines = 10

var errNotUTF8 = errors.New("is not UTF-8; save the file as UTF-8")

// A File can be read any number of times, in constant memory. Data appended after Open is ignored.
type File struct {
	io.Closer
	content *io.SectionReader
}

// Open opens the file at path, or stdin if path is "-". Input that is not seekable, such as a pipe, is first
// copied to an unlinked temporary file. The error for an archive, a workbook or a similar file names its format.
func Open(path string, stdin io.Reader) (*File, error) {
	file, err := openSeekable(path, stdin)
	if err != nil {
		return nil, err
	}
	if err := file.checkFormat(); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func openSeekable(path string, stdin io.Reader) (*File, error) {
	if path == "-" {
		return copyToTempFile(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return &File{Closer: file, content: io.NewSectionReader(file, 0, info.Size())}, nil
	}
	defer file.Close()
	return copyToTempFile(file)
}

func copyToTempFile(stream io.Reader) (*File, error) {
	file, err := os.CreateTemp("", "hookline-")
	if err != nil {
		return nil, err
	}
	var size int64
	if err = os.Remove(file.Name()); err == nil {
		size, err = io.Copy(file, stream)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &File{Closer: file, content: io.NewSectionReader(file, 0, size)}, nil
}

// NewTextReader returns a reader of the file's whole content, converted to UTF-8.
func (f *File) NewTextReader() io.Reader {
	raw := bufio.NewReaderSize(io.NewSectionReader(f.content, 0, f.content.Size()), 256<<10)
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
}

// An Offset is the byte offset of an object in the file's UTF-8 text. File.AddLineNumbers converts it to a line number.
type Offset int64

// An ObjectError is an error in the object at Offset.
type ObjectError struct {
	Offset Offset
	Err    error
}

func (e *ObjectError) Error() string { return e.Err.Error() }
func (e *ObjectError) Unwrap() error { return e.Err }

// ForEachObject calls visit with each object's text, which is valid until visit returns. If wrapperField is not
// empty, the objects may also be enclosed in {"<wrapperField>": […]}.
//
// If visit returns an *ObjectError, reading continues for up to MaxInvalidLines errors, and the result is an
// *InvalidLinesError. Any other error stops reading immediately.
func (f *File) ForEachObject(wrapperField string, visit func(object []byte, offset Offset) error) error {
	text := bufio.NewReader(f.NewTextReader())
	head, _ := text.Peek(256) // a read error recurs on the next read
	if csvHeaderPattern.Match(head) {
		return f.AddLineNumbers(&ObjectError{Err: errors.New("is CSV, but this command reads only JSON; write one JSON object for each row")})
	}
	isWrapped := wrapperField != "" && regexp.MustCompile(`^\s*\{\s*"`+wrapperField+`"\s*:\s*\[`).Match(head)

	r := &objectReader{visit: visit, limitReader: io.LimitedReader{R: text, N: MaxObjectBytes}}
	// As in the API, data may contain duplicate member names and unpaired surrogates.
	r.decoder = jsontext.NewDecoder(&r.limitReader, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err := r.readFile(isWrapped)
	if objectErr, ok := errors.AsType[*ObjectError](err); ok {
		r.objectErrors = append(r.objectErrors, objectErr)
	} else if err != nil {
		return err
	}
	return f.AddLineNumbers(r.objectErrors...)
}

type objectReader struct {
	decoder      *jsontext.Decoder
	limitReader  io.LimitedReader // enforces MaxObjectBytes on the current object
	visit        func(object []byte, offset Offset) error
	objectErrors []*ObjectError
}

func (r *objectReader) readFile(isWrapped bool) error {
	if isWrapped {
		if err := r.readWrapper(); err != nil {
			return err
		}
	}
	for {
		var err error
		switch r.decoder.PeekKind() {
		case '[':
			err = r.readArray()
		case 0:
			if err = r.skipToken(); errors.Is(err, io.EOF) {
				return nil
			}
		default:
			err = r.readObject()
		}
		if err != nil {
			return err
		}
	}
}

func (r *objectReader) readWrapper() error {
	if err := errors.Join(r.skipToken(), r.skipToken()); err != nil { // the opening brace and the member name
		return err
	}
	if err := r.readArray(); err != nil {
		return err
	}
	if r.decoder.PeekKind() == '"' {
		return &ObjectError{Offset: r.getOffset(), Err: errors.New("no other field may follow the list")}
	}
	return r.skipToken()
}

func (r *objectReader) readArray() error {
	err := r.skipToken()
	for err == nil && r.decoder.PeekKind() != ']' {
		err = r.readObject()
	}
	if err != nil {
		return err
	}
	return r.skipToken()
}

func (r *objectReader) readObject() error {
	offset := r.getOffset()
	r.limitReader.N = MaxObjectBytes
	text, err := r.decoder.ReadValue()
	switch {
	case err != nil:
		return r.wrapDecodeError(offset, err)
	case text.Kind() != '{':
		err = &ObjectError{Offset: offset, Err: errors.New("must be a JSON object, in { and }")}
	case !utf8.Valid(text):
		err = &ObjectError{Offset: offset, Err: errNotUTF8}
	default:
		err = r.visit(text, offset)
	}
	if objectErr, ok := errors.AsType[*ObjectError](err); ok && len(r.objectErrors) < MaxInvalidLines-1 {
		r.objectErrors = append(r.objectErrors, objectErr)
		return nil
	}
	return err
}

func (r *objectReader) skipToken() error {
	offset := r.getOffset()
	_, err := r.decoder.ReadToken()
	return r.wrapDecodeError(offset, err)
}

func (r *objectReader) getOffset() Offset { return Offset(r.decoder.InputOffset()) }

// wrapDecodeError converts a syntax error or an oversized object to an *ObjectError. Reading cannot continue after either.
func (r *objectReader) wrapDecodeError(offset Offset, err error) error {
	if err != nil && r.limitReader.N <= 0 {
		return &ObjectError{Offset: offset, Err: fmt.Errorf("is longer than the limit of %d MiB", MaxObjectBytes>>20)}
	}
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &ObjectError{Offset: offset, Err: syntaxErr}
	}
	return err
}
