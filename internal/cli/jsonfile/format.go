package jsonfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
)

// sniffBytes covers the tar signature, and the first entry names of a zip archive.
const sniffBytes = 4096

const exportAdvice = "; export it as JSON or, for subscriptions, as CSV UTF-8"

// unsupportedFormats are matched in order. The prefix is at the offset, and the marker anywhere in the first sniffBytes.
var unsupportedFormats = []struct {
	offset                  int
	prefix, marker, message string
}{
	{prefix: "\x1f\x8b", message: "a gzip file; decompress it: gzip -dc FILE | hookline …"},
	{prefix: "\x28\xb5\x2f\xfd", message: "a Zstandard file; decompress it: zstd -dc FILE | hookline …"},
	{prefix: "\xfd7zXZ\x00", message: "an xz file; decompress it: xz -dc FILE | hookline …"},
	{prefix: "BZh", marker: "1AY&SY", message: "a bzip2 file; decompress it: bzip2 -dc FILE | hookline …"},
	{prefix: "PK\x03\x04", marker: "xl/", message: "an Excel workbook (xlsx)" + exportAdvice},
	{prefix: "PK\x03\x04", marker: "[Content_Types].xml", message: "an Office document, such as xlsx" + exportAdvice},
	{prefix: "PK\x03\x04", marker: "vnd.oasis.opendocument", message: "an OpenDocument file, such as ods" + exportAdvice},
	{prefix: "PK\x03\x04", message: "a zip archive; extract the file from it"},
	{prefix: "7z\xbc\xaf\x27\x1c", message: "a 7z archive; extract the file from it"},
	{offset: 257, prefix: "ustar", marker: "\x00", message: "a tar archive; extract the file from it"},
	{prefix: "\xd0\xcf\x11\xe0", message: "a binary or encrypted Office document, such as xls" + exportAdvice},
	{prefix: "PAR1", marker: "\x00", message: "a Parquet file" + exportAdvice},
	{prefix: "SQLite format 3\x00", message: "an SQLite database" + exportAdvice},
	{prefix: "PGDMP\x01", message: "a PostgreSQL dump" + exportAdvice},
	{prefix: "%PDF-", message: "a PDF document" + exportAdvice},
	{prefix: `{\rtf`, message: "an RTF document; save it as plain text"},
	{prefix: "<", message: "HTML or XML" + exportAdvice},
}

// checkFormat returns an error that names the file's format if it is a known unsupported one.
func (f *File) checkFormat() error {
	head := make([]byte, sniffBytes)
	length, err := f.content.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for _, format := range unsupportedFormats {
		if bytes.HasPrefix(head[format.offset:], []byte(format.prefix)) && bytes.Contains(head[:length], []byte(format.marker)) {
			return errors.New("the input is " + format.message)
		}
	}
	return nil
}

// csvHeaderPattern matches a first line of two or more delimited column names.
var csvHeaderPattern = regexp.MustCompile(`^\s*"?\pL[\pL\d_ .]*"?([,;\t] *"?\pL[\pL\d_ .]*"?)+[\r\n]`)
