package importer

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/hookline/internal/cli/jsonfile"
)

// maxCSVBytes bounds the memory for a CSV file, which is read whole.
const maxCSVBytes = 256 << 20

// maxTitleLines is the number of lines that may precede the header row.
const maxTitleLines = 100

var errNoCSVHeader = errors.New(`is neither JSON nor CSV with a header row; add a row that names the columns, such as "customer,url,events"`)

// jsonPattern also matches an object after a comment, which gets JSON's syntax error. CSV doubles an object's quotes.
var jsonPattern = regexp.MustCompile(`(?m)\A\s*([\[{]|\z)|^\s*\{\s*"\w`)

// isJSON reports whether file is empty or is to be parsed as JSON.
func isJSON(file *jsonfile.File) bool {
	head, _ := bufio.NewReader(file.NewTextReader()).Peek(4096) // a read error recurs in the parser
	return jsonPattern.Match(head)
}

// A csvDialect is inferred from the header row.
type csvDialect struct {
	delimiter rune
	isPadded  bool // spaces surround the delimiters, so they are not part of any value
}

func (d csvDialect) newReader(text []byte) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = d.delimiter, -1
	reader.TrimLeadingSpace = d.isPadded && d.delimiter != '\t' // it would also consume a tab delimiter
	return reader
}

// A csvTable is the layout of a CSV file.
type csvTable struct {
	csvDialect
	headerOffset int
	header       []string
	columns      []csvColumn
}

// findCSVTable locates the header: the first line with at least two known column names.
func findCSVTable(text []byte) (table csvTable, found bool) {
	lineCount := 0
	for line := range bytes.Lines(text) {
		for _, delimiter := range ",;\t|" {
			table.csvDialect = csvDialect{
				delimiter: delimiter,
				isPadded:  bytes.Contains(line, []byte{byte(delimiter), ' '}) || bytes.Contains(line, []byte{' ', byte(delimiter)}),
			}
			table.header, _ = table.newReader(line).Read() // a title line need not be valid CSV
			knownCount := 0
			for _, name := range table.header {
				if _, isKnown := lookupColumn(name); isKnown {
					knownCount++
				}
			}
			if knownCount >= 2 {
				return table, true
			}
		}
		table.headerOffset += len(line)
		lineCount++
		if lineCount > maxTitleLines {
			break
		}
	}
	return table, false
}

// readCSV calls visit with each data row as a JSON object, and reports errors as jsonfile.File.ForEachObject does.
func readCSV(file *jsonfile.File, visit func(object []byte, offset jsonfile.Offset) error) error {
	text, err := io.ReadAll(io.LimitReader(file.NewTextReader(), maxCSVBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxCSVBytes {
		return file.AddLineNumbers(&jsonfile.ObjectError{Err: fmt.Errorf("a CSV file is limited to %d MiB; split it", maxCSVBytes>>20)})
	}
	// encoding/csv does not accept the bare CR of Excel's "CSV (Macintosh)". This keeps the byte offsets.
	for index, character := range text {
		if character == '\r' && !bytes.HasPrefix(text[index+1:], []byte("\n")) {
			text[index] = '\n'
		}
	}
	table, objectErr := parseCSVHeader(text)
	if objectErr != nil {
		return file.AddLineNumbers(objectErr)
	}
	return file.AddLineNumbers(table.visitRows(text, visit)...)
}

func parseCSVHeader(text []byte) (csvTable, *jsonfile.ObjectError) {
	if index := bytes.IndexByte(text, 0); index >= 0 {
		return csvTable{}, &jsonfile.ObjectError{Offset: jsonfile.Offset(index), Err: errCSVNotUTF8}
	}
	table, found := findCSVTable(text)
	if !found {
		return table, &jsonfile.ObjectError{Err: errNoCSVHeader}
	}
	// Sorting a sheet can move its header below data rows, which must not be skipped as titles.
	if match := urlCellPattern.FindIndex(text[:table.headerOffset]); match != nil {
		err := errors.New("has a URL but precedes the header row; move it below the header, or delete it")
		return table, &jsonfile.ObjectError{Offset: jsonfile.Offset(match[1]), Err: err}
	}
	var err error
	if table.columns, err = resolveColumns(table.header); err != nil {
		return table, &jsonfile.ObjectError{Offset: jsonfile.Offset(table.headerOffset), Err: err}
	}
	return table, nil
}

var (
	urlCellPattern = regexp.MustCompile(`(?im)(^|[,;\t|])[ "]*https?://`)
	errCSVNotUTF8  = errors.New(`is not UTF-8; save the file as "CSV UTF-8"`)
)

func (t csvTable) visitRows(text []byte, visit func(object []byte, offset jsonfile.Offset) error) (objectErrors []*jsonfile.ObjectError) {
	reader := t.newReader(text[t.headerOffset:])
	for len(objectErrors) < jsonfile.MaxInvalidLines {
		offset := jsonfile.Offset(int64(t.headerOffset) + reader.InputOffset())
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			err = fmt.Errorf(`is not valid CSV: %w; enclose the cell in quotes, and write each quote inside it as ""`, parseErr.Err)
		}
		if err == nil && (isBlank(strings.Join(row, "")) || slices.Equal(row, t.header)) {
			continue
		}
		var object []byte
		if err == nil {
			object, err = t.encodeRow(row)
		}
		if err == nil {
			err = visit(object, offset)
		}
		if err != nil {
			objectErrors = append(objectErrors, &jsonfile.ObjectError{Offset: offset, Err: err})
		}
	}
	return objectErrors
}

// encodeRow returns row as a JSON object without its empty cells.
func (t csvTable) encodeRow(row []string) ([]byte, error) {
	object := map[string]any{}
	for index, cell := range row {
		switch {
		case isBlank(cell):
			continue
		case !utf8.ValidString(cell):
			return nil, errCSVNotUTF8
		case index >= len(t.columns) || t.columns[index].field == "":
			return nil, fmt.Errorf("column %d has a value but no header; name the column, or enclose in quotes the cell that contains %q",
				index+1, t.delimiter)
		}
		column := t.columns[index]
		if t.isPadded || !column.keepsWhitespace {
			cell = strings.TrimSpace(cell)
		}
		if err := column.setValue(object, cell); err != nil {
			return nil, fmt.Errorf("%s: %w", column.formatName(), err)
		}
	}
	return json.Marshal(object)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
