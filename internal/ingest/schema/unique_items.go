package schema

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
)

// findDuplicateItems returns the indexes of the first two items of array that are equal.
func findDuplicateItems(m *meter, array []any) (indexes [2]int, found bool) {
	indexByDigest := map[[16]byte]int{} // half of a digest is enough, and halves the memory
	hash := sha256.New()
	var digest []byte
	for i, item := range array {
		hash.Reset()
		writeCanonicalForm(m, hash, item)
		digest = hash.Sum(digest[:0])
		if firstIndex, isDuplicate := indexByDigest[[16]byte(digest)]; isDuplicate {
			return [2]int{firstIndex, i}, true
		}
		indexByDigest[[16]byte(digest)] = i
	}
	return indexes, false
}

// writeCanonicalForm writes the same bytes for two values if and only if JSON Schema defines them as equal.
func writeCanonicalForm(m *meter, w io.Writer, value any) {
	m.chargeSteps(1)
	switch value := value.(type) {
	case map[string]any:
		fmt.Fprintf(w, "{%d:", len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			writeCanonicalForm(m, w, name)
			writeCanonicalForm(m, w, value[name])
		}
	case []any:
		fmt.Fprintf(w, "[%d:", len(value))
		for _, item := range value {
			writeCanonicalForm(m, w, item)
		}
	case string:
		m.chargeSteps(len(value) / bytesPerStep)
		fmt.Fprintf(w, `"%d:%s`, len(value), value)
	case json.Number:
		m.chargeSteps(1 + countDigits(value)/digitsPerStep)
		number, _ := new(big.Rat).SetString(string(value)) // parseJSON has validated it
		fmt.Fprintf(w, "#%s;", number.RatString())
	default:
		fmt.Fprint(w, value)
	}
}
