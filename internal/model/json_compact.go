package model

// compactJSON removes the white space between the tokens of valid JSON, in place, and returns its maximum
// nesting depth. The standard library would validate text a second time, and does not report the depth.
func compactJSON(text []byte) (compacted []byte, depth int) {
	outputLength, pendingStart, currentDepth := 0, 0, 0 // text[:outputLength] is output; text[pendingStart:i] is not yet appended to it
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			currentDepth++
			depth = max(depth, currentDepth)
		case '}', ']':
			currentDepth--
		case ' ', '\t', '\n', '\r':
			outputLength += copy(text[outputLength:], text[pendingStart:i])
			pendingStart = i + 1
		}
	}
	return text[:outputLength+copy(text[outputLength:], text[pendingStart:])], depth
}
