package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func newTestFile(text string) *File {
	return &File{content: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}
}

// readObjects returns the file's objects, compacted. It reports an object whose first field is "bad" as invalid.
func readObjects(f *File) (objects []string, err error) {
	err = f.ForEachObject("events", func(value []byte, offset Offset) error {
		if bytes.HasPrefix(value, []byte(`{"bad"`)) {
			return &ObjectError{Offset: offset, Err: errors.New("is bad")}
		}
		var compact bytes.Buffer
		err := json.Compact(&compact, value)
		objects = append(objects, compact.String())
		return err
	})
	return objects, err
}

func TestAllLayoutsAndEncodingsYieldSameObjects(t *testing.T) {
	t.Parallel()
	samples := []string{`{}`, `{"b":1,"a":10.50}`, `{"name":"Nguyễn 🐈","e":1E+3}`, `{"s":"a\u0000\n<b>&","l":[{"events":[]}]}`,
		`{"long":"` + strings.Repeat("ễ", 3000) + `"}`}
	rapid.Check(t, func(t *rapid.T) {
		expected := rapid.SliceOfN(rapid.SampledFrom(samples), 1, 8).Draw(t, "objects")
		formatted := make([]string, len(expected))
		for i, object := range expected {
			var pretty bytes.Buffer
			require.NoError(t, json.Indent(&pretty, []byte(object), "", "\t"))
			formatted[i] = rapid.SampledFrom([]string{object, pretty.String(), "\n  \n" + object + " "}).Draw(t, "formatting")
		}
		list := "[\n" + strings.Join(formatted, ",\n") + "\n]"
		text := rapid.SampledFrom([]string{strings.Join(formatted, "\n"), list, "{\n \"events\": " + list + "}"}).Draw(t, "layout")
		text += rapid.SampledFrom([]string{"", "\n", "\n\n"}).Draw(t, "end")
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
		encodings := []string{text, "\ufeff" + text}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			utf16Text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(t, err)
			encodings = append(encodings, utf16Text)
		}
		actual, err := readObjects(newTestFile(rapid.SampledFrom(encodings).Draw(t, "encoding")))
		require.NoError(t, err)
		require.Equal(t, expected, actual)
	})
}

func TestErrorNamesInvalidLines(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"{}\n\n{\"a\": nope}\n":                    `line 3: is not JSON at column 8: invalid character 'o' in literal null (expecting 'u')`,
		"{}\r\n{\"a\": 1\r\n{}\r\n":                `line 2: is not JSON at line 3, column 1: invalid character '{' after object value (expecting ',' or '}')`,
		"{}\r{\"a\": \"b":                          "line 2: is not JSON: the file ends before all brackets and quotes are closed",
		"{}\n{\"é\": \"caf\xe9\"}":                 "line 2: is not UTF-8; save the file as UTF-8",
		"{\x00}\x00":                               "line 1: is not UTF-8; save the file as UTF-8",
		"[\n{},\n  7,\n{}]":                        "line 3: must be a JSON object, in { and }",
		"{\"bad\":{\"a\":[1]}}\n{}\n{\"bad\":1}\n": "line 1: is bad\nline 3: is bad",
		"{\"events\": [{}],\n\"more\": 1}":         "line 2: no other field may follow the list",
		"[{},\n{}":                                 "line 2: is not JSON: the file ends before all brackets and quotes are closed",
	} {
		_, err := readObjects(newTestFile(text))
		require.EqualError(t, err, expected, "%q", text)
		require.ErrorAs(t, err, new(*InvalidLinesError))
	}
}

func TestObjectSizeAndErrorCountAreLimited(t *testing.T) {
	t.Parallel()
	_, err := readObjects(newTestFile("{}\n{\"a\": \"" + strings.Repeat("x", MaxObjectBytes+1<<16) + "\"}"))
	require.EqualError(t, err, "line 2: is longer than the limit of 28 MiB")

	_, err = readObjects(newTestFile(strings.Repeat("1\n", 100)))
	var linesErr *InvalidLinesError
	require.ErrorAs(t, err, &linesErr)
	require.Len(t, linesErr.Lines, MaxInvalidLines)
}

func TestDataAppendedAfterOpenIsIgnored(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "events.jsonl")
	require.NoError(t, os.WriteFile(path, []byte("{}\n"), 0o600))
	for _, name := range []string{path, "-"} {
		file, err := Open(name, strings.NewReader("{}\n"))
		require.NoError(t, err)
		defer file.Close()
		require.NoError(t, os.WriteFile(path, []byte("{}\n{}\n"), 0o600))
		for range 2 {
			actual, err := readObjects(file)
			require.NoError(t, err)
			require.Equal(t, []string{"{}"}, actual)
		}
	}
}

// FuzzForEachObject compares the reader with encoding/json: it must accept only valid JSON and omit no object.
func FuzzForEachObject(f *testing.F) {
	for _, seed := range []string{"", "{}\n{\"a\":[1]}", "[{},{}]", `{"events":[{}]}`, "\xff\xfe{\x00}\x00", "\ufeff{}\r\n", `{"bad":[`, "[[", "{}]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := newTestFile(text)
		actual, err := readObjects(file)
		if err != nil {
			var linesErr *InvalidLinesError
			require.ErrorAs(t, err, &linesErr)
			require.LessOrEqual(t, linesErr.Lines[0].Line, len(text)+1)
			return
		}
		count := 0
		for decoder := json.NewDecoder(file.NewTextReader()); ; {
			var value json.RawMessage
			err := decoder.Decode(&value)
			if errors.Is(err, io.EOF) {
				break
			}
			require.NoError(t, err)
			var list []json.RawMessage
			if json.Unmarshal(value, &list) != nil {
				list = []json.RawMessage{value}
			}
			count += len(list)
		}
		if !strings.Contains(text, "e") { // no wrapper, in any encoding
			require.Len(t, actual, count)
		}
	})
}
