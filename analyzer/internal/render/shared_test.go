package render_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/load/loadtest"
	"github.com/waitlint/waitlint/analyzer/internal/render"
	"github.com/waitlint/waitlint/analyzer/model"
)

// sensitive prints everything on which a render can depend.
func sensitive(mark string) files {
	return files{
		"Chart.yaml": loadtest.Metadata("shop", `dependencies:
- {name: db, version: 1.0.0, condition: "store.enabled,db.enabled"}
- {name: db, version: 1.0.0, alias: replica, tags: [spare]}`),
		"values.yaml":           "colour: red\ndb: {enabled: true}\nnothing: null\nlimits: {cpu: 1, memory: null}",
		"charts/db/Chart.yaml":  loadtest.Metadata("db", "dependencies: [{name: log, version: 1.0.0, condition: global.logs}]"),
		"charts/db/values.yaml": "size: 1",

		"charts/db/charts/log/Chart.yaml":       loadtest.Metadata("log", ""),
		"charts/db/charts/log/templates/a.yaml": printing(`"log"`),
		"charts/db/templates/a.yaml":            printing(`list .Chart.Name .Values.size`),
		"templates/NOTES.txt":                   `{{ if eq .Values.colour "green" }}{{ fail "not green" }}{{ end }}`,
		"templates/a.yaml": printing(`list "` + mark + `" .Release .Chart.Version (toJson .Values) (randAlpha 4) ` +
			`.Capabilities.KubeVersion.Version (.Capabilities.APIVersions.Has "x/v1") .Capabilities.HelmVersion.Version ` +
			`(lookup "v1" "ConfigMap" "default" "kept").data (required "no size" .Values.db.size)`),
	}
}

// outcome holds all that a caller can learn from a render.
func outcome(ctx context.Context, r *render.Renderer, err error, revision render.Revision) string {
	if err != nil {
		return err.Error()
	}
	rendered, err := r.Render(ctx, revision)
	kept := model.Ref{Kind: "ConfigMap", Namespace: "default", Name: "kept"}
	seen := []string{fmt.Sprintln(err, r.Disabled(), r.Waived(), r.LookedUp(kept))}
	if err == nil {
		for _, object := range rendered.Objects {
			seen = append(seen, object.Namespace, rendered.Document(object))
		}
	}
	return strings.Join(seen, "\n")
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func TestSharedRendersEqualThoseMadeAlone(t *testing.T) {
	cache := new(load.Cache)
	var charts []*load.Chart
	for _, mark := range []string{"old", "old", "new"} {
		chart, err := cache.Open(loadtest.Write(t, sensitive(mark)), load.Options{Name: "shop"})
		if err != nil {
			t.Fatal(err)
		}
		charts = append(charts, chart)
	}
	holding := func(text string) []*model.Object {
		return install(t, files{"templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}, data: {a: " + text + "}}"}).Objects
	}
	clusters := [][]*model.Object{nil, {}, holding("one"), holding("one"), holding("two")}
	settings := []string{
		"colour=blue", "colour=green", "db.enabled=false", "store.enabled=false", "tags.spare=false",
		"global.logs=false", "replica.size=3", "db.size=null", "db=text",
		"colour=null", "limits.cpu=null", "limits.disk=2", "limits=none", "nothing.a=1", "nothing=null", "extra=null",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var running sync.WaitGroup
	for range 600 {
		chart := pick(random, charts...)
		config := render.Config{
			ReleaseName: pick(random, "a", "a", "b", "NOT VALID"), Namespace: pick(random, "", "", "other"),
			KubeVersion: pick(random, "", "", "", "1.30.0"), APIVersions: pick(random, nil, nil, nil, []string{"x/v1"}),
			Helm:   pick(random, render.Helm3, render.Helm3, render.Helm4),
			Values: render.Values{Set: []string{pick(random, settings...), pick(random, settings...)}[:random.IntN(3)], Lenient: random.IntN(4) == 0},
		}
		revision := pick(random,
			render.Revision{Number: 1, Seed: 1},
			render.Revision{Number: 2, Seed: 2, IsUpgrade: true, Bump: 1},
			render.Revision{Number: 2, Seed: 2, IsUpgrade: true, Notes: true})
		revision.Cluster = pick(random, clusters...)
		start := pick(random, "in time", "early", "early, and given up")
		running.Go(func() {
			alone, err := render.New(chart, config)
			want := outcome(t.Context(), alone, err, revision)
			shared, err := render.Shared(chart, config)
			early, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			if err == nil && strings.HasPrefix(start, "early") {
				shared.Anticipate(early, revision)
			}
			if strings.HasSuffix(start, "given up") {
				giveUp()
			}
			if got := outcome(t.Context(), shared, err, revision); got != want {
				t.Errorf("%+v %+v, %s:\ngot  %s\nwant %s", config, revision, start, got, want)
			}
		})
	}
	running.Wait()
}

func TestAnEqualChartIsNotRenderedAgain(t *testing.T) {
	cache := new(load.Cache)
	var growth []int64
	for range 2 {
		chart, err := cache.Open(loadtest.Write(t, sensitive("same")), load.Options{Name: "shop"})
		if err != nil {
			t.Fatal(err)
		}
		before := cache.Size()
		shared, err := render.Shared(chart, render.Config{})
		if err != nil {
			t.Fatal(err)
		}
		release(t, shared, render.Revision{Number: 1})
		growth = append(growth, cache.Size()-before)
	}
	if growth[0] == 0 || growth[1] != 0 {
		t.Errorf("the two renders added %v bytes to the cache", growth)
	}
}

func TestATemplateChangesTheMetadataOfOnlyItsOwnRender(t *testing.T) {
	const lists = "keywords: [b, a]\nsources: [d, c]\n"
	r := renderer(t, loadtest.Open(t, files{
		"Chart.yaml":           loadtest.Metadata("shop", lists+"dependencies: [{name: db, version: 1.0.0, tags: [f, e]}]"),
		"charts/db/Chart.yaml": loadtest.Metadata("db", lists),
		"templates/a.yaml": `{{ $lists := list .Chart.Keywords .Chart.Sources (first .Chart.Dependencies).Tags .Subcharts.db.Chart.Keywords }}` +
			printing("$lists") + `{{ range $lists }}{{ $_ := sortAlpha . }}{{ end }}`,
	}), render.Config{})
	for number := range 2 {
		equal(t, printed(t, release(t, r, render.Revision{Number: number + 1})), "[[b a] [d c] [f e] [b a]]")
	}
}
