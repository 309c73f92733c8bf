package importer

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/hookline/internal/model"
)

var (
	decimalPattern       = regexp.MustCompile(`^\+?\d+([.,]\d+)?([Ee]\+?\d+)?$`)
	ambiguousPattern     = regexp.MustCompile(`^\+?(\d{1,3})[.,](\d{3})$`)
	spaceGroupingPattern = regexp.MustCompile(`^\d{1,3}(\p{Zs}\d{3})+$`)
)

// ParseWholeNumber parses a non-negative decimal integer from a CSV cell or a flag, such as 10, 10.0, 10,00,
// 1 500 or 1.5E+03. It rejects 1.000 and 1,000, whose value depends on the locale.
func ParseWholeNumber(text string) (int, error) {
	if groups := ambiguousPattern.FindStringSubmatch(text); groups != nil {
		return 0, fmt.Errorf("%q is ambiguous; write it without a separator, as %s or %s%s", text, groups[1], groups[1], groups[2])
	}
	if spaceGroupingPattern.MatchString(text) {
		text = strings.Join(strings.Fields(text), "")
	}
	if decimalPattern.MatchString(text) {
		if number, isInteger := model.ParseInteger(strings.Replace(text, ",", ".", 1)); isInteger {
			return number, nil
		}
	}
	return 0, fmt.Errorf("%.40q must be a whole number such as 10", text)
}
