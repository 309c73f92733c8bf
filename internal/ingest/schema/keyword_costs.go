package schema

import (
	"encoding/json"
	"regexp/syntax"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// How much of each kind of work counts as one step.
const (
	membersPerStep      = 4   // of an object, iterated over
	lookupsPerStep      = 16  // of property names, or comparisons of strings
	digitsPerStep       = 64  // of a number, converted to arbitrary precision
	bytesPerStep        = 256 // of a string, copied or hashed
	formatBytesPerStep  = 16  // of a string, parsed for the keyword format
	patternWorkPerStep  = 64  // the product of a string's length and estimatePatternSize
	stepsPerPatternByte = 4   // of a string, parsed for the format regex
)

// keywordCosts describes the work of one subschema's keywords, without that of its own subschemas.
type keywordCosts struct {
	lookupCount         int // of required and dependent properties
	constantCount       int // of const and enum
	constantNumberCount int // the numbers among those
	nestedConstantCount int // the values within the arrays and objects among those
	patternSize         int
	propertyPatternSize int // the sum over patternProperties
	format              string
}

func newKeywordCosts(s *jsonschema.Schema) keywordCosts {
	costs := keywordCosts{lookupCount: len(s.Required) + len(s.DependentSchemas) + len(s.Dependencies)}
	for _, names := range s.DependentRequired {
		costs.lookupCount += 1 + len(names)
	}
	for _, dependency := range s.Dependencies {
		names, _ := dependency.([]string)
		costs.lookupCount += len(names)
	}
	if s.Const != nil {
		costs.addConstants(*s.Const)
	}
	if s.Enum != nil {
		costs.addConstants(s.Enum.Values...)
	}
	if s.Pattern != nil {
		costs.patternSize = estimatePatternSize(s.Pattern.String())
	}
	for pattern := range s.PatternProperties {
		costs.propertyPatternSize += estimatePatternSize(pattern.String())
	}
	if s.Format != nil {
		costs.format = s.Format.Name
	}
	return costs
}

func (c *keywordCosts) addConstants(constants ...any) {
	for _, constant := range constants {
		c.constantCount++
		c.nestedConstantCount += countValues(constant) - 1
		if _, isNumber := constant.(json.Number); isNumber {
			c.constantNumberCount++
		}
	}
}

// countSteps returns the steps that the keywords take on value, beyond the one that every subschema takes.
func (c *keywordCosts) countSteps(value any) int {
	stepCount := c.constantCount / lookupsPerStep
	switch value := value.(type) {
	case map[string]any:
		stepCount += c.nestedConstantCount + len(value)/membersPerStep + c.lookupCount/lookupsPerStep
		if c.propertyPatternSize > 0 {
			for name := range value {
				stepCount += 1 + (1+len(name))*c.propertyPatternSize/patternWorkPerStep
			}
		}
	case []any:
		stepCount += c.nestedConstantCount + len(value)/lookupsPerStep
	case json.Number:
		stepCount += (1+c.constantNumberCount)*(1+countDigits(value)/digitsPerStep) - 1
	case string:
		stepCount += len(value)/bytesPerStep + len(value)*c.patternSize/patternWorkPerStep
		if c.format == "regex" {
			stepCount += len(value) * stepsPerPatternByte
		} else if c.format != "" {
			stepCount += len(value) / formatBytesPerStep
		}
	}
	return stepCount
}

// estimatePatternSize returns how many instructions a match may execute for each byte. A pattern with
// an anchor is matched from one position only, so its counted repetitions are not expanded.
func estimatePatternSize(pattern string) int {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	program, _ := syntax.Compile(parsed.Simplify()) // it never fails
	if strings.HasPrefix(pattern, "^") {
		return min(len(program.Inst), len(pattern))
	}
	return len(program.Inst)
}

// countValues returns the number of JSON values in value, including itself.
func countValues(value any) int {
	valueCount := 1
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			valueCount += countValues(member)
		}
	case []any:
		for _, item := range value {
			valueCount += countValues(item)
		}
	}
	return valueCount
}
