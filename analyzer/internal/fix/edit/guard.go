package edit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/waitlint/waitlint/analyzer/model"
)

// GuardGrace is how many seconds a guard gives an absent Job to be created.
const GuardGrace = 30

// GuardLines returns the start of a guard, which "fi" ends. Only an answer of the API that there is no such
// Job skips what follows: a refusal or an API that cannot be reached stops the script. Helm applies workloads before
// Jobs, so an absent Job first gets time to appear.
func GuardLines(kubectl, job string, flags ...string) []string {
	get := strings.Join(slices.Concat([]string{kubectl, "get", "job", job}, flags), " ")
	return []string{
		get + " || sleep " + strconv.Itoa(GuardGrace),
		"found=$(" + get + " --ignore-not-found -o name) || exit 1",
		`if [ -n "$found" ]; then`,
	}
}

// Guard has a script's command, or the loop that retries it, run only while a Job exists.
func (d *Draft) Guard(command model.Site, job string) {
	d.Declare(command)
	at, ok := d.reserve(command)
	if !ok {
		return
	}
	words := at.words(job)
	for len(words) == 0 && strings.HasSuffix(at.text(), `\`) && at.next().exists() {
		at = at.next()
		words = at.words(job)
	}
	if len(words) == 0 {
		d.Refuse("%s does not spell the wait for %s out", at, job)
		return
	}
	s, ok := at.scriptAround(words[0].from)
	if !ok {
		d.Refuse("the script at %s cannot be read from its template", at)
		return
	}
	nodes := s.around(s.offset(at, words[0].from))
	wait, listed := waitAmong(nodes)
	kubectl, flags := s.clientOf(nodes)
	if wait == nil || kubectl == "" {
		d.Refuse("%s is not a plain wait with kubectl", at)
		return
	}
	d.enclose(s, wait, listed, GuardLines(kubectl, withoutQuote(at.text()[words[0].from:words[0].to]), flags...))
}

// waitAmong returns the statement of the outermost loop, or else of the command, and whether that stands on its own
// in a list of statements.
func waitAmong(nodes []syntax.Node) (wait *syntax.Stmt, listed bool) {
	for i, node := range nodes {
		statement, ok := node.(*syntax.Stmt)
		if _, captured := node.(*syntax.CmdSubst); captured {
			return nil, false
		} else if !ok {
			continue
		}
		switch statement.Cmd.(type) {
		case *syntax.WhileClause, *syntax.ForClause, *syntax.CallExpr:
			_, joined := nodes[i-1].(*syntax.BinaryCmd)
			clause, inClause := nodes[i-1].(*syntax.IfClause)
			if statement.Background {
				return nil, false
			}
			return statement, !joined && !statement.Negated && (!inClause || !slices.Contains(clause.Cond, statement))
		}
	}
	return nil, false
}

// clientOf returns how the innermost command spells kubectl, and its flags that say where to look.
func (s *script) clientOf(nodes []syntax.Node) (kubectl string, flags []string) {
	var call *syntax.CallExpr
	for _, node := range nodes {
		if inner, ok := node.(*syntax.CallExpr); ok {
			call = inner
		}
	}
	for i := 0; call != nil && i < len(call.Args); i++ {
		word := s.spelling(call.Args[i])
		name, _, joined := strings.Cut(word, "=")
		switch {
		case path.Base(word) == "kubectl":
			kubectl = word
		case path.Base(word) == "wait_for.sh":
			kubectl = "kubectl"
		case !slices.Contains([]string{"-n", "--namespace", "--kubeconfig", "--context"}, name):
		case joined:
			flags = append(flags, word)
		case i+1 < len(call.Args):
			flags = append(flags, word, s.spelling(call.Args[i+1]))
		}
	}
	return kubectl, flags
}

// enclose puts a statement between the lines of a guard and its fi.
func (d *Draft) enclose(s *script, wait *syntax.Stmt, listed bool, guard []string) {
	end := wait.Cmd.End()
	if n := len(wait.Redirs); n > 0 && wait.Redirs[n-1].End().After(end) {
		end = wait.Redirs[n-1].End()
	}
	first, from := s.place(wait.Cmd.Pos())
	last, to := s.place(end)
	if !first.reaches(last) || !first.sameBranchAfter(last) {
		d.Refuse("the wait at %s does not end in the branch in which it starts", first)
		return
	}
	if s.literal && listed && from == first.indent() && strings.Trim(last.text()[to:], "; ") == "" {
		d.insertBefore(first, Indented(from, guard...)...)
		for at := first; at.index <= last.index; at = at.next() {
			if !at.isBlank() {
				d.replace(at, Indented(step, at.text())...)
			}
		}
		d.insertAfter(last, Indented(from, "fi")...)
		return
	}
	opening := strings.Join(guard, "; ") + " "
	closing := "; fi"
	if !listed {
		opening = "(" + opening
		closing += ")"
	}
	if s.quote == `"` {
		opening = strings.ReplaceAll(opening, `"$found"`, `\"$found\"`)
	}
	d.splice(first, from, from, opening)
	d.splice(last, to, to, closing)
}
