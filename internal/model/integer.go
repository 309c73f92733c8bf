package model

import (
	"encoding/json/jsontext"
	"math"
	"strconv"
)

// ParseInteger parses text in floating-point syntax. isInteger reports whether the value is an integer
// that a float64 represents exactly.
func ParseInteger(text string) (number int, isInteger bool) {
	const maxExactInteger = 1 << 53
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value != math.Trunc(value) || math.Abs(value) >= maxExactInteger {
		return 0, false
	}
	return int(value), true
}

// DecodeInteger is an unmarshaler for json.UnmarshalFromFunc. Like JSON Schema, it accepts an integer in any
// notation: 10, 10.0 or 1e1. Encoders of nullable numeric columns write 10 as 10.0. A null leaves target
// unchanged, and any other value returns an *Error with CodeInvalid.
func DecodeInteger(decoder *jsontext.Decoder, target *int) error {
	literal, err := decoder.ReadValue()
	if err != nil || literal.Kind() == 'n' {
		return err
	}
	number, isInteger := ParseInteger(string(literal))
	if !isInteger {
		return Errorf(CodeInvalid, "", "must be a whole number")
	}
	*target = number
	return nil
}
