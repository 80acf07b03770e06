package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/waitlint/waitlint/analyzer/testdata/fetchtest"
	"github.com/waitlint/waitlint/cmd/waitlint/internal/child"
)

func TestMain(m *testing.M) {
	// The test binary starts a worker too.
	if child.IsWorker() {
		main()
	}
	testscript.Main(m, map[string]func(){"waitlint": main})
}

func TestScripts(t *testing.T) {
	charts, err := filepath.Abs("testdata/charts")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               isolate,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   command(exits),
			"commit":  command(commit),
			"expand":  command(expand),
			"replace": command(replace),
			"package": command(pack),
			"publish": command(publish),
			// chart NAME DIR copies a chart from testdata/charts.
			"chart": command(func(ts *testscript.TestScript, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join(charts, args[0]))))
			}),
		},
	})
}

func isolate(env *testscript.Env) error {
	// Patterns match within a line.
	env.Setenv("COLUMNS", "2000")
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	return nil
}

func command(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// exits CODE PROGRAM ARG... runs a program that must end with that exit code.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// expand FILE... replaces the variables in files.
func expand(ts *testscript.TestScript, args []string) {
	for _, file := range args {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

// commit commits every file, in a new repository if need be.
func commit(ts *testscript.TestScript, _ []string) {
	for _, line := range []string{"-c init.defaultBranch=main init -q", "add -A", "commit -q --allow-empty -m change"} {
		ts.Check(ts.Exec("git", strings.Fields(line)...))
	}
}

// replace FILE OLD NEW [TIMES] replaces text, with NEW repeated if asked. \n and \r are line ends.
func replace(ts *testscript.TestScript, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace
	text := ts.ReadFile(args[0])
	old := unescape(args[1])
	times := 1
	if len(args) > 3 {
		var err error
		times, err = strconv.Atoi(args[3])
		ts.Check(err)
	}
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	text = strings.ReplaceAll(text, old, strings.Repeat(unescape(args[2]), times))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// publish ARCHIVE... starts a server with these charts, and sets $REPOSITORY and $REGISTRY to its addresses.
func publish(ts *testscript.TestScript, args []string) {
	server := fetchtest.Start()
	ts.Defer(server.Close)
	// While $WORK/offline exists, each connection is reset. A closed port could be taken by another test.
	offline := filepath.Join(ts.Getenv("WORK"), "offline")
	outage := filepath.Join(ts.Getenv("WORK"), "outage")
	server.Intercept = func(w http.ResponseWriter, _ *http.Request) bool {
		if _, err := os.Stat(outage); err == nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		}
		if _, err := os.Stat(offline); err != nil {
			return false
		}
		connection, _, err := http.NewResponseController(w).Hijack()
		return err == nil && cmp.Or(connection.(*net.TCPConn).SetLinger(0), connection.Close()) == nil
	}
	for _, archive := range args {
		_, err := server.Publish([]byte(ts.ReadFile(archive)))
		ts.Check(err)
	}
	ts.Setenv("REPOSITORY", server.URL)
	ts.Setenv("REGISTRY", server.Registry())
	ts.Setenv("HELM_CACHE_HOME", ts.MkAbs("helm-cache"))
}

// package DIR FILE archives a folder that holds one chart folder.
func pack(ts *testscript.TestScript, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o700))
	file, err := os.Create(ts.MkAbs(args[1]))
	ts.Check(err)
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	ts.Check(cmp.Or(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))), archive.Close(), zipped.Close(), file.Close()))
}
