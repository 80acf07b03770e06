package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// docs/contributing/measuring.md says how to run these. A case is a folder that holds chart/ and values.yaml.

// cost is what a process took, with the children that it waited for.
type cost struct {
	wall, cpu time.Duration
	// peak is the resident memory of the largest process, in MB.
	peak float64
}

// measure runs a program. A linter may report findings, with exit code 1; nothing may fail otherwise.
func measure(b *testing.B, argv ...string) cost {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), argv[0], argv[1:]...)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	lints := filepath.Base(argv[0]) == "waitlint" || argv[1] == "lint"
	if err != nil && (!lints || cmd.ProcessState.ExitCode() != 1) {
		b.Fatalf("%s: %v\n%.2000s", argv[:2], err, output)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return cost{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), float64(usage.Maxrss) / 1024}
}

func median(costs []cost) cost {
	middle := func(of func(cost) float64) cost {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
		return costs[len(costs)/2]
	}
	return cost{
		wall: middle(func(c cost) float64 { return c.wall.Seconds() }).wall,
		cpu:  middle(func(c cost) float64 { return c.cpu.Seconds() }).cpu,
		peak: middle(func(c cost) float64 { return c.peak }).peak,
	}
}

// build makes the real program, since the test binary starts more slowly.
func build(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "waitlint")
	measure(b, "go", "build", "-o", program, ".")
	return program
}

// cases expands the patterns in a variable, which are separated as in PATH.
func cases(b *testing.B, variable string) []string {
	b.Helper()
	var dirs []string
	for _, pattern := range filepath.SplitList(os.Getenv(variable)) {
		matches, _ := filepath.Glob(pattern)
		dirs = append(dirs, matches...)
	}
	if len(dirs) == 0 {
		b.Skipf("%s names no case; see docs/contributing/measuring.md", variable)
	}
	return dirs
}

func helm(verb string, args ...string) []string {
	return append([]string{cmp.Or(os.Getenv("BENCH_HELM"), "helm"), verb, "--kube-version", "1.34.0"}, args...)
}

func BenchmarkOneChart(b *testing.B) {
	dirs := cases(b, "BENCH_CHARTS")
	program := build(b)
	for _, dir := range dirs {
		b.Run(filepath.Base(filepath.Dir(dir)), func(b *testing.B) {
			args := []string{filepath.Join(dir, "chart"), "--values", filepath.Join(dir, "values.yaml")}
			var ours, lint, template []cost
			for b.Loop() {
				ours = append(ours, measure(b, append([]string{program, "--kube-version", "1.34.0"}, args...)...))
				lint = append(lint, measure(b, helm("lint", args...)...))
				template = append(template, measure(b, helm("template", args...)...))
			}
			wall := median(ours).wall.Seconds()
			b.ReportMetric(wall*1000, "wall-ms")
			b.ReportMetric(wall/median(lint).wall.Seconds(), "x-lint")
			b.ReportMetric(wall/median(template).wall.Seconds(), "x-template")
		})
	}
}

func BenchmarkManyCharts(b *testing.B) {
	var charts []string
	for _, dir := range cases(b, "BENCH_BATCH") {
		if values, err := os.ReadFile(filepath.Join(dir, "values.yaml")); err == nil && strings.TrimSpace(string(values)) == "{}" {
			charts = append(charts, filepath.Join(dir, "chart"))
		}
	}
	program := build(b)
	var ours, theirs []cost
	for b.Loop() {
		// An empty values file keeps ci/*-values.yaml out, which helm template does not render either.
		args := []string{program, "--kube-version", "1.34.0", "--values", filepath.Join(filepath.Dir(charts[0]), "values.yaml")}
		ours = append(ours, measure(b, append(args, charts...)...))
		var sum cost
		for _, chart := range charts {
			sum.cpu += measure(b, helm("template", chart)...).cpu
		}
		theirs = append(theirs, sum)
	}
	b.ReportMetric(float64(len(charts)), "charts")
	b.ReportMetric(median(ours).cpu.Seconds(), "cpu-s")
	b.ReportMetric(median(ours).cpu.Seconds()/median(theirs).cpu.Seconds(), "x-template")
	b.ReportMetric(median(ours).peak, "peak-MB")
}

// chainedWorkloads waits in chains of 50, each Deployment for the Service of the one before.
const chainedWorkloads = `{{- range $i := until (int .Values.workloads) }}
---
apiVersion: v1
kind: Service
metadata: {name: w{{ $i }}}
spec: {selector: {app: w{{ $i }}}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: w{{ $i }}}
spec:
  selector: {matchLabels: {app: w{{ $i }}}}
  template:
    metadata: {labels: {app: w{{ $i }}, chart: "{{ $.Chart.Version }}"}}
    spec:
      {{- if mod $i 50 }}
      initContainers:
        - {name: wait, image: busybox, command: [sh, -c, "until nc -z w{{ sub $i 1 }} 80; do sleep 1; done"]}
      {{- end }}
      containers: [{name: app, image: app}]
{{- end }}
`

func BenchmarkTenfold(b *testing.B) {
	program := build(b)
	chart := b.TempDir()
	if err := errors.Join(
		os.Mkdir(filepath.Join(chart, "templates"), 0o700),
		os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: chains, version: 1.0.0}"), 0o600),
		os.WriteFile(filepath.Join(chart, "templates", "all.yaml"), []byte(chainedWorkloads), 0o600),
	); err != nil {
		b.Fatal(err)
	}
	run := func(workloads int) cost {
		return measure(b, program, chart, "--set", fmt.Sprint("workloads=", workloads))
	}
	var small, large []cost
	for b.Loop() {
		small = append(small, run(500))
		large = append(large, run(5000))
	}
	b.ReportMetric(median(large).wall.Seconds(), "wall-s")
	b.ReportMetric(median(large).peak, "peak-MB")
	b.ReportMetric(median(large).wall.Seconds()/median(small).wall.Seconds(), "x-time")
	b.ReportMetric(median(large).cpu.Seconds()/median(small).cpu.Seconds(), "x-cpu")
	b.ReportMetric(median(large).peak/median(small).peak, "x-memory")
}
