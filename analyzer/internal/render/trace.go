package render

import (
	"fmt"
	"maps"
	"reflect"
	"sort"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/waitlint/waitlint/analyzer/internal/render/rewrite"
)

// Trace says which part of which template printed each byte of a release.
type Trace struct {
	files   map[*Template]*Frame
	trusted map[*Output]*Frame
}

// Frame is one run of a template file or of a named template.
type Frame struct {
	Template *Template
	// Name is empty for the file itself.
	Name   string
	Text   string
	Pieces []*Piece
}

// Piece is what one stretch of literal text, or one action, printed.
type Piece struct {
	Frame *Frame
	// Span is its place in the text of the frame's file, and Offset that of Text in the frame's.
	Span   rewrite.Span
	Offset int
	Text   string
	// Calls holds the templates that were run since the frame last printed an action's value.
	Calls []*Frame
}

// Trace renders the release again, with templates that report what they print. That costs more than the render did.
func (r *Release) Trace() *Trace {
	trace := &Trace{files: map[*Template]*Frame{}, trusted: map[*Output]*Frame{}}
	all := r.renderer.templates
	if all == nil {
		return trace
	}
	h := r.renderer.newHost(r.ctx, r.revision)
	h.recorder = &recorder{trace: trace}
	root := all.chart(r.renderer.tree.Root, func(t *Template) string {
		t = r.renderer.templateAt(t, r.revision)
		if t.shadowed && !t.prints() {
			return t.scanned.Text(func(string) bool { return false })
		}
		text, spans := t.scanned.Traced(len(h.recorder.templates))
		h.recorder.templates = append(h.recorder.templates, tracedTemplate{t, spans})
		return text
	})
	e := newExecution(h)
	go e.run(r.renderer, r.revision, func(Revision) *chart.Chart { return root })
	if e.finish(r.ctx, r.renderer.clusterAt(r.revision)) != nil || e.err != nil {
		return &Trace{}
	}
	maps.DeleteFunc(trace.files, func(t *Template, _ *Frame) bool { return t.isNotes() })
	for _, output := range r.outputs {
		if frame := trace.files[output.Template]; frame != nil && frame.Text == output.Text {
			trace.trusted[output] = frame
		}
	}
	return trace
}

// Of returns the frame that printed an output, or nil if the second render did not print the same bytes.
func (t *Trace) Of(output *Output) *Frame { return t.trusted[output] }

// Files returns the frame of every template file.
func (t *Trace) Files() map[*Template]*Frame { return t.files }

// At returns the piece that printed a byte of a frame that is not empty, and the byte's offset in that piece.
func (f *Frame) At(offset int) (*Piece, int) {
	after := sort.Search(len(f.Pieces), func(i int) bool { return f.Pieces[i].Offset > offset })
	piece := f.Pieces[max(after-1, 0)]
	return piece, min(offset-piece.Offset, len(piece.Text))
}

// Line returns the line of the template that printed a byte of the piece.
func (p *Piece) Line(within int) int {
	at := p.Span.Start
	if p.Span.Literal {
		at += within
	}
	return p.Frame.Template.scanned.Source().Line(at)
}

// Code returns the piece as the template spells it.
func (p *Piece) Code() string { return p.Frame.Template.scanned.Source().Text[p.Span.Start:p.Span.End] }

type tracedTemplate struct {
	template *Template
	spans    []rewrite.Span
}

// recorder takes the calls that rewrite.Traced puts into templates.
type recorder struct {
	trace     *Trace
	templates []tracedTemplate
	running   []*recording
}

// recording is a frame that is still being printed.
type recording struct {
	tracedTemplate
	recorder *recorder
	frame    *Frame
	out      strings.Builder
	calls    []*Frame
}

func (h *host) Enter(id int, name string) *recording {
	traced := h.recorder.templates[id]
	r := &recording{tracedTemplate: traced, recorder: h.recorder, frame: &Frame{Template: traced.template, Name: name}}
	h.recorder.running = append(h.recorder.running, r)
	return r
}

func (r *recording) Text(span int) string {
	text := r.template.scanned.Source().Text[r.spans[span].Start:r.spans[span].End]
	r.record(span, text, nil)
	return text
}

// Print takes a reflect.Value, which keeps the address that a String method may need.
func (r *recording) Print(span int, value reflect.Value) reflect.Value {
	r.record(span, strings.ReplaceAll(display(value), "<no value>", ""), r.calls)
	r.calls = nil
	return value
}

// display returns a value as text/template prints it.
func display(value reflect.Value) string {
	for value.Kind() == reflect.Pointer && !value.IsNil() {
		value = value.Elem()
	}
	if !value.IsValid() {
		return ""
	}
	if value.CanAddr() {
		if stringer, ok := reflect.TypeAssert[fmt.Stringer](value.Addr()); ok {
			return stringer.String()
		}
	}
	return fmt.Sprint(value.Interface())
}

func (r *recording) Called(span int) string {
	if last := len(r.calls) - 1; last >= 0 {
		r.record(span, r.calls[last].Text, r.calls[last:])
		r.calls = r.calls[:last:last]
	}
	return ""
}

func (r *recording) record(span int, text string, calls []*Frame) {
	if text != "" {
		r.frame.Pieces = append(r.frame.Pieces, &Piece{r.frame, r.spans[span], r.out.Len(), text, calls})
		r.out.WriteString(text)
	}
}

func (r *recording) Leave() string {
	r.frame.Text = r.out.String()
	running := r.recorder.running[:len(r.recorder.running)-1]
	r.recorder.running = running
	if len(running) == 0 {
		r.recorder.trace.files[r.template] = r.frame
	} else {
		caller := running[len(running)-1]
		caller.calls = append(caller.calls, r.frame)
	}
	return ""
}
