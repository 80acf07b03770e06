package template

// SkipToken returns the offset after the literal, the word or else the byte at an offset of an action's code.
// Fields and variables are words with their leading . or $.
func SkipToken(code string, at int) int {
	switch first := code[at]; {
	case first == '"' || first == '\'' || first == '`':
		for at++; at < len(code) && code[at] != first; at++ {
			if code[at] == '\\' && first != '`' {
				at++
			}
		}
		return min(at+1, len(code))
	case first == '.' || first == '$' || isWord(first):
		for at++; at < len(code) && isWord(code[at]); {
			at++
		}
		return at
	}
	return at + 1
}

// SkipSpace returns the first offset, from the given one on, that holds no white space.
func SkipSpace(code string, at int) int {
	for at < len(code) && IsSpace(code[at]) {
		at++
	}
	return at
}

// IsSpace reports whether a trim mark would remove the byte.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func isWord(c byte) bool {
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}
