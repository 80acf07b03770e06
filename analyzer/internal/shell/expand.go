package shell

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// expander expands the words of one command. It is the expand package's view of a state.
type expander struct {
	run      *run
	frame    frame
	state    state
	settings *expand.Config
	// vague says that the current word has read something unknown.
	vague bool
	// inert leaves substitutions unknown, for a look at a command that is not being run.
	inert bool
	// substituted is the status of the last command substitution.
	substituted Status
	// ends holds how each substitution ends in this expansion, and forks the other ways.
	ends  states
	next  int
	forks []states
}

func newExpander(r *run, f frame, s state) *expander { return &expander{run: r, frame: f, state: s} }

// expanding expands words once for each way in which their substitutions can end, and goes on from each.
func expanding[T any](r *run, f frame, s state, words func(*expander) T, then func(state, T) states) states {
	var all states
	for pending := []states{nil}; len(pending) > 0 && !r.exhausted(); {
		e := newExpander(r, f, s)
		e.ends = pending[0]
		result := words(e)
		pending = append(pending[1:], e.forks...)
		all = append(all, states{e.state}.then(func(s state) states { return then(s, result) })...)
	}
	return all
}

func (r *run) evaluate(f frame, s state, test func(*expander) Status) states {
	return expanding(r, f, s, test, func(s state, status Status) states { return states{s.with(status)} })
}

func (e *expander) config() *expand.Config {
	if e.settings == nil {
		e.settings = &expand.Config{Env: e, CmdSubst: e.substitute, ProcSubst: e.substituteProcess}
	}
	return e.settings
}

// Get implements expand.Environ.
func (e *expander) Get(name string) expand.Variable {
	v := e.lookup(name)
	// The expand package asks for PWD on every word.
	e.vague = e.vague || name != workingFolder && !Known(v.text+strings.Join(v.list, ""))
	switch {
	case v.unset:
		return expand.Variable{}
	case v.list != nil:
		return expand.Variable{Set: true, Kind: expand.Indexed, List: v.list}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: v.text}
}

func (e *expander) lookup(name string) value {
	s := e.state
	container := e.run.script.container
	switch name {
	case "SECONDS", "RANDOM":
		return value{text: Unknown}
	case "@", "*":
		return value{list: append([]string{}, s.args...)}
	case "#":
		if vague(s.args) {
			return value{text: Unknown}
		}
		return value{text: strconv.Itoa(len(s.args))}
	case "?":
		return value{text: s.status.text()}
	case "0":
		return value{text: s.name}
	case "BASH_SOURCE":
		return value{list: []string{e.frame.source.file}}
	}
	if v, ok := s.vars.get(name); ok {
		return v
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		if vague(s.args[:min(n, len(s.args))]) {
			return value{text: Unknown}
		} else if n > len(s.args) {
			return value{unset: true}
		}
		return value{text: s.args[n-1]}
	}
	if text, ok := container.Env(name); ok {
		return value{text: text}
	}
	// The image, or a library of it, may set anything. It is taken not to set what the script
	// has a default for, or a name in lower case.
	own := syntax.ValidName(name) && name == strings.ToLower(name) && !e.run.sourcedUnknown
	maySetUnseen := e.run.wary && e.run.setUnseen
	closed := !container.OpenEnv && !maySetUnseen
	if name == "IFS" || closed && (own || e.frame.source.defaulted[name]) {
		return value{unset: true}
	}
	return value{text: Unknown}
}

// Set implements expand.WriteEnviron, for arithmetic and ${X:=default}.
func (e *expander) Set(name string, v expand.Variable) error {
	if e.vague || v.Kind != expand.String {
		v.Str = Unknown
	}
	e.state = e.run.assign(e.state, name, value{text: v.Str})
	return nil
}

// Each implements expand.Environ. Only ${!prefix*} asks, and gets nothing.
func (e *expander) Each(func(string, expand.Variable) bool) { e.vague = true }

func (e *expander) substitute(w io.Writer, subst *syntax.CmdSubst) error {
	output, end := e.capture(subst.Stmts)
	if end.unending() {
		e.state.flow = end.flow
		e.state.loops = end.loops
	}
	e.vague = e.vague || !Known(output)
	e.substituted = end.status
	_, err := io.WriteString(w, output)
	return err
}

func (e *expander) substituteProcess(subst *syntax.ProcSubst) (string, error) {
	if subst.Op != syntax.CmdIn {
		return Unknown, nil
	}
	const name = "/dev/fd/63"
	output, end := e.capture(subst.Stmts)
	if end.unending() {
		output = Unknown
	}
	e.state.files = e.state.files.with(name, value{text: output})
	return name, nil
}

// capture runs statements in a subshell, and returns their output and their end. They may end in several ways.
// This expansion takes one of them, and leaves the others in e.forks, for which the words are expanded again.
func (e *expander) capture(stmts []*syntax.Stmt) (string, state) {
	if e.inert || e.state.flow != running {
		return Unknown, state{}
	}
	f := e.frame
	f.depth++
	f.inspected = true
	f.replaces = false
	name := f.buffer("$")
	if e.next == len(e.ends) {
		// Each substitution that is kept apart multiplies the paths, so the outcomes of the later ones are joined.
		const mostForks = 3
		ends := e.run.substitution(f, e.state, name, stmts)
		if len(ends) == 0 {
			ends = states{e.state.in(stuck)}
		} else if e.next >= mostForks && !slices.ContainsFunc(ends, state.unending) {
			ends = states{ends.joined()}
		}
		for _, other := range ends[1:] {
			e.forks = append(e.forks, append(slices.Clone(e.ends), other))
		}
		e.ends = append(e.ends, ends[0])
	}
	end := e.ends[e.next]
	e.next++
	e.state.files = end.files.without(name)
	e.state.usedOracle = end.usedOracle
	e.state.doubtful = end.doubtful
	e.state.last = end.last
	return end.files.text(name), end
}

func (r *run) substitution(f frame, s state, buffer string, stmts []*syntax.Stmt) states {
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 { // $(< file)
		reading := *stmts[0]
		reading.Cmd = &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "cat"}}}}}
		stmts = []*syntax.Stmt{&reading}
	}
	s.files = s.files.with(buffer, value{})
	with := func(f frame, errexit bool) states {
		return r.subshell(f, s, func(s state) states {
			return r.stmts(f, states{s.changing(func(s *settings) {
				s.streams[1] = buffer
				s.errexit = errexit
			})}, stmts)
		})
	}
	ends := with(f, s.errexit && s.inheritErrexit)
	if s.errexit && s.dialect < bash { // dash keeps errexit on, even in a test
		f.tested = false
		ends = append(ends, with(f, true)...).merged()
	}
	return ends
}

// expanded runs one expansion. Operators such as ${#X} swallow the mark of an unknown value, so it is put back.
func (e *expander) expanded(with func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) string {
	if word == nil {
		return ""
	}
	e.vague = false
	text, err := with(e.config(), word)
	if err != nil || len(text) > maxText || e.vague && Known(text) {
		return Unknown
	}
	return strings.ReplaceAll(text, unknownWords, Unknown)
}

func (e *expander) literal(word *syntax.Word) string { return e.expanded(expand.Literal, word) }

func (e *expander) fields(words []*syntax.Word) []string {
	all := make([]string, 0, len(words))
	for _, word := range words {
		fields := []string{word.Lit()}
		if fields[0] == "" || strings.ContainsAny(fields[0], `{\~`) {
			fields = e.split(word)
		}
		for _, field := range fields {
			if isGlob(word, field) {
				all = append(all, e.run.glob(e.state, field)...)
			} else if len(all) < maxText {
				all = append(all, field)
			}
		}
	}
	return all
}

func (e *expander) split(word *syntax.Word) []string {
	e.vague = false
	fields, err := expand.Fields(e.config(), word)
	joined := strings.Join(fields, "")
	if err != nil || len(joined) > maxText || e.vague && Known(joined) {
		fields = []string{Unknown}
		e.vague = true
	}
	unquoted := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.ParamExp:
			return part.Param == nil || part.Param.Value != "?" && !part.Length
		case *syntax.CmdSubst:
			return true
		}
		return false
	})
	if e.vague && unquoted {
		return mapWords(fields, func(field string) string { return strings.ReplaceAll(field, Unknown, unknownWords) })
	}
	return fields
}

// isGlob is true of a pattern for files. One that matches nothing, such as a URL, stays as it is.
func isGlob(word *syntax.Word, field string) bool {
	startsLikePath := strings.ContainsAny(field[:min(1, len(field))], "/.*")
	return startsLikePath && slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.Contains(literal.Value, "*") && pattern.HasMeta(literal.Value, 0)
	})
}

func (e *expander) arithmetic(exprs ...syntax.ArithmExpr) Status {
	status := succeeded
	for _, expr := range exprs {
		if expr == nil {
			continue
		}
		e.vague = false
		result, err := expand.Arithm(e.config(), expr)
		status = statusOf(result != 0)
		if err != nil || e.vague {
			status = Unsure
		}
	}
	return status
}
