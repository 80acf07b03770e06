package shell

import (
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expander expands the words of one command. It is the expand package's view of a state.
type expander struct {
	run    *run
	frame  frame
	state  state
	config *expand.Config
	// vague says that the current word has read something unknown.
	vague bool
	// substituted is the status of the last command substitution.
	substituted status
	// hung says that a substitution never returns.
	hung bool
}

func (r *run) expander(f frame, s state) *expander {
	e := &expander{run: r, frame: f, state: s}
	e.config = &expand.Config{
		Env:       e,
		CmdSubst:  e.substitute,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return Unknown, nil },
	}
	return e
}

// finish returns the state after the command, or none if the command is never reached.
func (e *expander) finish(result status) states {
	if e.hung {
		return nil
	}
	return states{e.state.with(result)}
}

// Get implements expand.Environ.
func (e *expander) Get(name string) expand.Variable {
	value := e.lookup(name)
	// The expand package asks for PWD on every word.
	if !Known(value.Str) && name != "PWD" {
		e.vague = true
	}
	return value
}

func (e *expander) lookup(name string) expand.Variable {
	if value, ok := e.state.vars[name]; ok {
		return value
	}
	container := e.run.script.container
	if value, ok := container.Env[name]; ok {
		return text(value)
	}
	switch name {
	case "IFS":
		return expand.Variable{}
	case "@", "*":
		return list(append([]string{}, e.state.args...))
	case "#":
		return text(strconv.Itoa(len(e.state.args)))
	case "?":
		return text([]string{succeeded: "0", failed: "1", unsure: Unknown}[e.state.status])
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		if n > len(e.state.args) {
			return expand.Variable{}
		}
		return text(e.state.args[n-1])
	}
	if e.frame.source.defaulted[name] && !container.OpenEnv {
		return expand.Variable{}
	}
	// The image, or a library sourced from it, may set anything.
	return text(Unknown)
}

// Set implements expand.WriteEnviron, for arithmetic and ${X:=default}.
func (e *expander) Set(name string, value expand.Variable) error {
	if e.vague || value.Kind != expand.String {
		value = text(Unknown)
	}
	e.state = e.state.set(name, value)
	return nil
}

// Each implements expand.Environ. Only ${!prefix*} asks, and gets nothing.
func (e *expander) Each(func(string, expand.Variable) bool) { e.vague = true }

func (e *expander) substitute(w io.Writer, subst *syntax.CmdSubst) error {
	f, inner := e.frame, e.state
	f.read, f.captured, f.replaces = true, true, false
	inner.out, inner.errexit = "", false
	ends := e.run.stmts(f, states{inner}, subst.Stmts)
	if len(ends) == 0 {
		e.hung = true
		return nil
	}
	end := ends[0]
	for _, other := range ends[1:] {
		end = end.join(other)
	}
	e.state.tripped, e.substituted = end.tripped, end.status
	e.vague = e.vague || !Known(end.out)
	_, err := io.WriteString(w, end.out)
	return err
}

// expanded runs one expansion. Operators such as ${#X} swallow the mark of an unknown
// value, so it is put back.
func (e *expander) expanded(with func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) string {
	if word == nil {
		return ""
	}
	e.vague = false
	value, err := with(e.config, word)
	switch {
	case err != nil || len(value) > maxText:
		return Unknown
	case e.vague && Known(value):
		return value + Unknown
	}
	return value
}

func (e *expander) literal(word *syntax.Word) string { return e.expanded(expand.Literal, word) }

func (e *expander) fields(words []*syntax.Word) []string {
	var all []string
	for _, word := range words {
		if plain := word.Lit(); plain != "" && !strings.ContainsAny(plain, `{\~`) {
			all = append(all, plain)
			continue
		}
		e.vague = false
		fields, err := expand.Fields(e.config, word)
		joined := strings.Join(fields, "")
		if err != nil || len(joined)+len(all) > maxText || e.vague && Known(joined) {
			fields = []string{Unknown}
		}
		all = append(all, fields...)
	}
	return all
}

func (e *expander) arithmetic(expr syntax.ArithmExpr) status {
	if expr == nil {
		return succeeded
	}
	e.vague = false
	value, err := expand.Arithm(e.config, expr)
	if err != nil || e.vague {
		return unsure
	}
	return statusOf(value != 0)
}

func (e *expander) assign(assign *syntax.Assign) {
	if assign.Name == nil {
		return
	}
	name := assign.Name.Value
	var value expand.Variable
	switch {
	case assign.Index != nil:
		value = text(Unknown)
	case assign.Array != nil:
		items := []string{}
		if old := e.lookup(name); assign.Append {
			items = append(items, old.List...)
		}
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				items = append(items, e.fields([]*syntax.Word{element.Value})...)
			}
		}
		value = list(items)
	case assign.Append:
		value = text(e.lookup(name).String() + e.literal(assign.Value))
	default:
		value = text(e.literal(assign.Value))
	}
	if len(value.Str)+len(value.List) > maxText {
		value = text(Unknown)
	}
	e.state = e.state.set(name, value)
}

func (r *run) declare(f frame, s state, clause *syntax.DeclClause) state {
	e := r.expander(f, s)
	local := f.locals != nil && (clause.Variant.Value == "local" || clause.Variant.Value == "declare")
	for _, assign := range clause.Args {
		if assign.Name == nil {
			continue
		}
		if local {
			*f.locals = append(*f.locals, assign.Name.Value)
		}
		if local || !assign.Naked {
			e.assign(assign)
		}
	}
	return e.state.with(succeeded)
}
