package needs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/waitlint/waitlint/analyzer/internal/catalog"
	"github.com/waitlint/waitlint/analyzer/knowledge"
	"github.com/waitlint/waitlint/analyzer/model"
)

// TestExamples runs the examples of the built-in tools and servers.
func TestExamples(t *testing.T) {
	for _, file := range builtInWithExamples(t) {
		checkExamples(t, file)
	}
}

func builtInWithExamples(t *testing.T) []*knowledge.File {
	t.Helper()
	paths, err := filepath.Glob("../../knowledge/entries/*.yaml")
	if len(paths) == 0 {
		t.Fatalf("found no entries: %v", err)
	}
	var files []*knowledge.File
	for _, path := range paths {
		data, readErr := os.ReadFile(path)
		file, err := knowledge.Parse(path, data)
		if err := errors.Join(readErr, err); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestExamplesOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/knowledge.md")
	blocks := regexp.MustCompile("(?s)```yaml\n(version: 1\n(?:tools|servers):.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatalf("found no entries: %v", err)
	}
	for _, block := range blocks {
		file, err := knowledge.Parse("knowledge.md", block[1])
		if err != nil {
			t.Fatalf("%v, in:\n%s", err, block[1])
		}
		checkExamples(t, file, file)
	}
}

func checkExamples(t *testing.T, file *knowledge.File, own ...*knowledge.File) {
	t.Helper()
	check := func(entry catalog.Entry, serves bool) {
		for _, example := range entry.Examples {
			got := exampleMeaning(t, example, serves, own...)
			want := slices.Sorted(slices.Values(example.Means))
			if !slices.Equal(got, want) {
				t.Errorf("%s%s %s\n got: %q\nwant: %q", example.Run, example.Image, strings.Join(example.Args, " "), got, want)
			}
		}
	}
	for _, tool := range catalog.Of(file).Tools {
		check(tool.Entry, false)
	}
	for _, server := range catalog.Of(file).Servers {
		check(server.Entry, true)
	}
}

// exampleWorkload puts a tool's example in a Job, and a server's in a StatefulSet.
func exampleWorkload(example catalog.Example, serves bool) *model.Object {
	c := corev1.Container{
		Name: "c", Image: cmp.Or(example.Image, "example"), Args: example.Args, VolumeMounts: []corev1.VolumeMount{{Name: "files", MountPath: "/files"}},
	}
	if example.Run != "" {
		c.Command = []string{"bash", "-ec", example.Run}
	}
	for _, name := range slices.Sorted(maps.Keys(example.Env)) {
		c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: example.Env[name]})
	}
	probe := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{}}
	if strings.HasPrefix(example.Probe, "/") && !strings.Contains(example.Probe, " ") {
		probe = corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: example.Probe}}
	} else if example.Probe != "" {
		probe = corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"bash", "-ec", example.Probe}}}
	}
	if serves {
		c.ReadinessProbe = &corev1.Probe{ProbeHandler: probe}
	}
	files := corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "files"}}
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers: []corev1.Container{c}, Volumes: []corev1.Volume{{Name: "files", VolumeSource: corev1.VolumeSource{ConfigMap: &files}}},
	}}
	if serves {
		spec := appsv1.StatefulSetSpec{Replicas: new(int32(3)), ServiceName: "peers", Template: template}
		spec.VolumeClaimTemplates = make([]corev1.PersistentVolumeClaim, 1)
		return &model.Object{Ref: model.Ref{Kind: "StatefulSet", Namespace: "demo", Name: "example"}, Group: "apps", API: &appsv1.StatefulSet{Spec: spec}}
	}
	return &model.Object{Ref: model.Ref{Kind: "Job", Namespace: "demo", Name: "example"}, Group: "batch", API: &batchv1.Job{Spec: batchv1.JobSpec{Template: template}}}
}

// exampleMeaning lists what the entries make of an example, in the words of Example.Means.
func exampleMeaning(t *testing.T, example catalog.Example, serves bool, own ...*knowledge.File) []string {
	t.Helper()
	workload := exampleWorkload(example, serves)
	files := &model.Object{Ref: model.Ref{Kind: "ConfigMap", Namespace: "demo", Name: "files"}, API: &corev1.ConfigMap{Data: example.Files}}
	release, err := Read([]*model.Object{workload, files}, Origin{Namespace: "demo", Knowledge: own})
	if err != nil {
		t.Fatal(err)
	}
	plan := release.Plan(workload)
	meanings := []string{}
	add := func(text string, evidence model.Evidence) {
		text = strings.TrimSpace(text)
		if !evidence.Certain() {
			text += "?"
		}
		meanings = append(meanings, text)
	}
	for _, need := range plan.Needs() {
		if text := needMeaning(need); need.Heuristic == "" && need.Target != files.Ref {
			add(text, max(need.Evidence, map[model.WaitKind]model.Evidence{model.ForUnknown: model.Proved}[need.Kind()]))
		}
	}
	for _, milestone := range plan.Milestones {
		switch gives := milestone.Gives; {
		case gives == nil || gives.Heuristic != "":
		case gives.Creates.Kind != "":
			add("creates "+gives.Creates.String(), gives.Evidence)
		case gives.Store.Kind != "":
			add("provides "+gives.Store.Kind+" "+gives.Store.Name, gives.Evidence)
		}
	}
	if plan.containers[0].stopsSidecars {
		meanings = append(meanings, "stops")
	}
	slices.Sort(meanings)
	return slices.Compact(meanings)
}

func needMeaning(need *Need) string {
	service, _ := need.condition.(reachable)
	host := need.Target.Name
	object := need.Target.String()
	if service.port != 0 {
		host += fmt.Sprint(":", service.port)
	}
	if need.SkippedIfAbsent {
		host += " while present"
	}
	if need.Selector != nil {
		object += need.Selector.String()
	}
	if need.Traits().OnlyAtRestart {
		return "needs peers"
	}
	if need.Target.Name == "peers" && service.pod != "" {
		return "needs quorum"
	}
	return map[model.WaitKind]string{
		model.ForName: "resolve " + host, model.ForAnswer: "answer " + host, model.ForStore: "needs " + need.store().Kind + " " + need.store().Name,
		model.ForObject: "exists " + object, model.ForStart: "started " + object, model.ForReadiness: "ready " + object,
		model.ForCompletion: "complete " + object, model.ForDeletion: "gone " + object, model.ForExit: "endless", model.ForUnknown: "unresolved",
		model.ForPermission: "may " + need.Access().Verb + " " + need.Access().Resource.Plural,
	}[need.Kind()]
}
