package render

// The limits are listed in docs/limits.md.
const (
	maxOutputBytes = 100 << 20
	maxObjects     = 50_000
	// maxCount bounds the lists and strings that one function call makes from a number.
	maxCount = 1 << 20
	// maxStackFrames allows a few hundred nested calls of tpl.
	maxStackFrames = 8_000
	maxMessage     = 1800
)
