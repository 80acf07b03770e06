package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/waitlint/waitlint/analyzer/internal/load"
	"github.com/waitlint/waitlint/analyzer/internal/render/rewrite"
)

// host is what rewritten templates call during one render, by reflection. Most
// methods stand in for the template function of their name, with the same arguments.
type host struct {
	ctx      context.Context
	chart    *load.Chart
	random   *rand.Rand
	clock    time.Time
	replaced map[string]bool
	tplCalls int
	recorder *recorder
	// waived holds the messages of the refusals that were passed over.
	waived []string
}

// replacedFunctions lists the functions that host always stands in for, to make them reproducible, cheap or bounded.
var replacedFunctions = strings.Fields(`
	randAlphaNum randAlpha randNumeric randAscii randBytes randInt shuffle uuidv4 now ago keys values
	bcrypt htpasswd encryptAES genPrivateKey buildCustomCert genCA genCAWithKey
	genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey
	until untilStep repeat deepCopy mustDeepCopy fromYaml`)

// functionSet holds the settings on which the replaced functions depend.
type functionSet struct {
	helm    Helm
	lenient bool
}

func (c Config) functions() functionSet { return functionSet{helm: c.Helm, lenient: c.Values.Lenient} }

func (s functionSet) replaced() map[string]bool {
	replaced := map[string]bool{"required": s.lenient, "fail": s.lenient}
	for _, name := range replacedFunctions {
		replaced[name] = true
	}
	for _, name := range helm4Functions {
		replaced[name] = s.helm == Helm4
	}
	return replaced
}

func (r *Renderer) newHost(ctx context.Context, revision Revision) *host {
	random := rand.New(rand.NewPCG(revision.Seed, 0)) //nolint:gosec // Renders must be reproducible.
	day := time.Date(2026, time.January, 1+revision.Number, 0, 0, 0, 0, time.UTC)
	clock := day.Add(time.Duration(random.Int64N(int64(24 * time.Hour))))
	return &host{ctx: ctx, chart: r.chart, random: random, replaced: r.templates.replaced, clock: clock}
}

// Tpl rewrites the text that a template is about to give to tpl.
func (h *host) Tpl(text string) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	// Helm does not limit the recursion of tpl, and a stack overflow cannot be recovered from.
	const sampleEvery = 32
	h.tplCalls++
	if h.tplCalls%sampleEvery == 0 && runtime.Callers(maxStackFrames, make([]uintptr, 1)) > 0 {
		return "", errors.New("tpl is nested deeper than the limit; look for a value that renders itself")
	}
	return rewrite.Scan(text, h.replaced).Text(func(string) bool { return true }), nil
}

// DictKey shortens the key that a dict gets when an argument too many puts the whole context in
// a key's place. Helm prints every file of the chart and a memory address into it, for seconds.
func (*host) DictKey(key any) any {
	if top, ok := key.(chartutil.Values); ok && top["Capabilities"] != nil && top["Files"] != nil {
		return "map[context]"
	}
	return key
}

func (h *host) Now() time.Time { return h.clock }

func (h *host) Ago(date any) string {
	then := h.clock
	switch date := date.(type) {
	case time.Time:
		then = date
	case int64:
		then = time.Unix(date, 0)
	case int:
		then = time.Unix(int64(date), 0)
	}
	return h.clock.Sub(then).Round(time.Second).String()
}

// Keys sorts what Helm gives in a random order, as does Values.
func (*host) Keys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func (h *host) Values(dict map[string]any) []any {
	values := []any{}
	for _, key := range h.Keys(dict) {
		values = append(values, dict[key])
	}
	return values
}

func (h *host) Until(count int) ([]int, error) {
	if count < 0 {
		return h.UntilStep(0, count, -1)
	}
	return h.UntilStep(0, count, 1)
}

func (*host) UntilStep(start, stop, step int) ([]int, error) {
	numbers := []int{}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		numbers = append(numbers, i)
		if len(numbers) > maxCount {
			return nil, tooMany()
		}
	}
	return numbers, nil
}

func (*host) Repeat(count int, text string) (string, error) {
	if count > maxCount || count*len(text) > maxOutputBytes {
		return "", tooMany()
	}
	return strings.Repeat(text, count), nil
}

func tooMany() error { return fmt.Errorf("the count is over the limit of %d", maxCount) }
