package render

import "github.com/waitlint/waitlint/analyzer/internal/lists"

// Placeholder is in every text that waitlint makes up for a value that a chart insists on.
const Placeholder = "placeholder"

// Required and Fail stand in only under Values.Lenient. Like `helm lint`, they let the render go on.
func (h *host) Required(message string, value any) any {
	if value != nil && value != "" {
		return value
	}
	h.waive(message)
	return Placeholder
}

func (h *host) Fail(message string) string {
	h.waive(message)
	return ""
}

func (h *host) waive(message string) { h.waived = lists.AppendNew(h.waived, oneLine(message)) }

func (r *Renderer) waive(messages []string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.waived = lists.AppendNew(r.waived, messages...)
}

// Waived returns the messages of the refusals that Values.Lenient has passed over.
func (r *Renderer) Waived() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	messages := make([]string, len(r.waived))
	if len(messages) == 0 {
		return messages
	}
	secrets := r.secrets()
	texts := r.templateTexts()
	for i, message := range r.waived {
		messages[i] = secrets.Demand(message, "", texts)
	}
	return messages
}
