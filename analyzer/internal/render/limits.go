package render

// These limits keep a hostile template from filling memory or the stack. docs/limits.md lists the first three.
const (
	maxOutputBytes = 100 << 20
	maxObjects     = 50_000
	// maxCount bounds the lists and strings that one function call makes from a number.
	maxCount = 1 << 20
	// maxStackFrames allows a few hundred nested calls of tpl.
	maxStackFrames = 8_000
	// maxMessage cuts an error of the engine, which can quote a whole template.
	maxMessage = 1800
)
