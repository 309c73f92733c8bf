package filter

import (
	"fmt"
	"strconv"
	"time"

	"cel.dev/cel-go/common/types"
)

var getExtractorEnv = newLazyEnv()

// An Extractor is an expression that extracts one value from a request to a source. It is safe for concurrent use.
type Extractor struct{ program }

// CompileExtractor compiles an expression over data and headers. An error has the code Invalid and names field.
func CompileExtractor(field, expression string) (*Extractor, error) {
	p, err := compileProgram(getExtractorEnv, field, expression, "a string, a number or a timestamp",
		types.StringKind, types.IntKind, types.DoubleKind, types.TimestampKind)
	if err != nil {
		return nil, err
	}
	return &Extractor{program: p}, nil
}

// ExtractText returns the expression's value as text, or "" if it is missing or null.
func (x *Extractor) ExtractText(input *Input) (string, error) {
	result, err := x.evaluate(input)
	switch value := result.(type) {
	case nil, types.Null:
		return "", err
	case types.String:
		return string(value), nil
	case types.Int, types.Uint:
		return fmt.Sprint(value), nil
	case types.Double:
		return strconv.FormatFloat(float64(value), 'f', -1, 64), nil
	case types.Timestamp:
		return value.Format(time.RFC3339Nano), nil
	}
	return "", fmt.Errorf("returned a value of type %s, not a string, a number or a timestamp", result.Type().TypeName())
}
