package yamlfile

import "strings"

// WithoutBlocks drops the indented lines below each use of a key, which is far quicker than parsing them.
func WithoutBlocks(document, key string) string {
	var kept strings.Builder
	opening := key + ":"
	inside := -1
	for line := range strings.Lines(document) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		content = strings.TrimSpace(content)
		if inside >= 0 && (indent > inside || content == "" || content[0] == '#') {
			continue
		}
		inside = -1
		if content == opening {
			inside = indent
		}
		kept.WriteString(line)
	}
	return kept.String()
}
