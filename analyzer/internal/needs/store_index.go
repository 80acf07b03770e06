package needs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/waitlint/waitlint/analyzer/internal/tools"
	"github.com/waitlint/waitlint/analyzer/model"
)

// maxMigrations bounds the provisions that are compared with a need for a schema which has a migration of its own.
// Comparing each with each would take quadratic time. Past it, a stall on that schema is at most a warning.
const maxMigrations = 64

// storeIndex finds the provisions that have a sign in common with a store. Its zero value is ready.
type storeIndex struct {
	all []*Provision
	// bySign holds positions in all, in rising order.
	bySign map[storeSign][]int
	// samples holds what sample has found for each sign.
	samples map[storeSign][]*Provision
	// applications holds the images of the servers that use a database. It is nil until it is first asked for.
	applications map[string]bool
}

// storeSign has one of server, name and image. An image may come with a database, or with noDatabase.
type storeSign struct {
	server, name, image, database string
}

// noDatabase stands for settings that name none. No database has this name.
const noDatabase = "?"

// signs returns those of which two stores that match have at least one in common.
func (s Store) signs() []storeSign {
	signs := []storeSign{{image: s.Image}}
	if s.Name != "" {
		signs = append(signs, storeSign{name: strings.ToLower(s.Name)})
	}
	for _, server := range s.Servers {
		signs = append(signs, storeSign{server: server})
	}
	return signs
}

// databaseSigns returns the image with each of the databases.
func (s Store) databaseSigns() []storeSign {
	if len(s.Databases) == 0 {
		return []storeSign{{image: s.Image, database: noDatabase}}
	}
	var signs []storeSign
	for _, database := range s.Databases {
		signs = append(signs, storeSign{image: s.Image, database: database})
	}
	return signs
}

// ownSigns returns those of the provisions with the store's image that name no other database.
func (s Store) ownSigns() []storeSign {
	if len(s.Databases) == 0 {
		return []storeSign{{image: s.Image}}
	}
	return append(s.databaseSigns(), storeSign{image: s.Image, database: noDatabase})
}

func (x *storeIndex) add(provision *Provision) {
	if x.bySign == nil {
		x.bySign = map[storeSign][]int{}
		x.samples = map[storeSign][]*Provision{}
	}
	for _, sign := range slices.Concat(provision.Store.signs(), provision.Store.databaseSigns()) {
		x.bySign[sign] = append(x.bySign[sign], len(x.all))
	}
	x.all = append(x.all, provision)
}

// find returns the provisions that have any of the signs, in the order of the release.
func (x *storeIndex) find(signs ...storeSign) []*Provision {
	var positions []int
	for _, sign := range signs {
		positions = append(positions, x.bySign[sign]...)
	}
	slices.Sort(positions)
	var found []*Provision
	for _, position := range slices.Compact(positions) {
		found = append(found, x.all[position])
	}
	return found
}

// sample is find, except that of many provisions with a sign, one stands for all that a deployer treats alike.
func (x *storeIndex) sample(signs []storeSign) []*Provision {
	var found []*Provision
	for _, sign := range signs {
		if _, sampled := x.samples[sign]; !sampled {
			x.samples[sign] = representatives(x.find(sign))
		}
		found = append(found, x.samples[sign]...)
	}
	return found
}

// representatives keeps one of the like provisions of objects with the same kind and annotations.
func representatives(provisions []*Provision) []*Provision {
	if len(provisions) <= maxMigrations {
		return provisions
	}
	// An annotation with very many values is a remark or a rank, such as a weight. The lowest rank runs first.
	varied := variedAnnotations(provisions)
	slices.SortStableFunc(provisions, func(a, b *Provision) int {
		byRank := slices.Compare(ranks(a.plan.Object, varied), ranks(b.plan.Object, varied))
		return cmp.Or(byRank, strings.Compare(a.plan.Object.Name, b.plan.Object.Name))
	})
	seen := map[string]bool{}
	var kept []*Provision
	for _, p := range provisions {
		annotations := maps.Clone(p.plan.Object.Annotations)
		for _, key := range varied {
			delete(annotations, key)
		}
		class := fmt.Sprint(p.plan.Object.Kind, annotations, p.Store, p.Evidence, p.Speculative)
		if !seen[class] {
			seen[class] = true
			kept = append(kept, p)
		}
	}
	return kept
}

func variedAnnotations(provisions []*Provision) []string {
	const many = 16
	values := map[string]map[string]bool{}
	for _, p := range provisions {
		for key, value := range p.plan.Object.Annotations {
			if values[key] == nil {
				values[key] = map[string]bool{}
			}
			values[key][value] = true
		}
	}
	maps.DeleteFunc(values, func(_ string, distinct map[string]bool) bool { return len(distinct) <= many })
	return slices.Sorted(maps.Keys(values))
}

// ranks reads annotations as numbers. One that is absent or no number counts as 0.
func ranks(object *model.Object, keys []string) []int {
	numbers := make([]int, len(keys))
	for i, key := range keys {
		numbers[i], _ = strconv.Atoi(object.Annotations[key])
	}
	return numbers
}

func (x *storeIndex) isCrowded(store Store) bool {
	return slices.ContainsFunc(store.signs(), func(sign storeSign) bool { return len(x.bySign[sign]) > maxMigrations })
}

// storeProviders returns what may set up the store of a need.
func (r *Release) storeProviders(needed Store, need *Need) []Provider {
	if needed.Kind != tools.Schema {
		return providersAmong(needed, r.stores.find(needed.signs()...))
	}
	if r.stores.isCrowded(needed) && need.At.Object != nil {
		own := providersAmong(needed, r.stores.sample(needed.ownSigns()))
		if slices.ContainsFunc(own, needed.isOwnMigration) {
			// The others are not compared. One of them may do the work, so no stall can be an error.
			return append(own, Provider{Object: need.At.Object, Ordinal: AnyPod, AnyRevision: true, Speculative: true})
		}
	}
	providers := providersAmong(needed, r.stores.find(needed.signs()...))
	r.discountNeighbours(needed, providers)
	return providers
}

func providersAmong(needed Store, provisions []*Provision) []Provider {
	var providers []Provider
	for _, provision := range provisions {
		if match := matchStores(needed, provision.Store); match != unrelated {
			provider := giving(provision)
			provider.Evidence = min(provider.Evidence, match.evidence())
			provider.Speculative = provider.Speculative || match == conceivable
			providers = append(providers, provider)
		}
	}
	return providers
}

// isOwnMigration reports whether a provider plainly migrates with the schema's image or framework, in no other database.
func (s Store) isOwnMigration(provider Provider) bool {
	given := provider.Gives.Store
	related := s.Image == given.Image || s.sameName(given)
	return provider.Evidence >= model.Indicated && related && !s.inOtherDatabase(given)
}

// discountNeighbours makes speculative what sets up another schema on the same server. It does so only where the
// needed schema has a migration of its own, since otherwise the best match is all that there is to go by.
func (r *Release) discountNeighbours(needed Store, providers []Provider) {
	if !slices.ContainsFunc(providers, needed.isOwnMigration) {
		return
	}
	hasOwnImage := slices.ContainsFunc(providers, func(provider Provider) bool {
		return needed.isOwnMigration(provider) && provider.Gives.Store.Image == needed.Image
	})
	for i, provider := range providers {
		given := provider.Gives.Store
		// Two applications may be built on one framework, so its name counts only where no image is shared.
		asClose := given.Image == needed.Image || !hasOwnImage && needed.sameName(given)
		foreign := !asClose && r.isOfAnotherApplication(provider.Gives, needed)
		if foreign || needed.inOtherDatabase(given) {
			providers[i].Evidence = model.Possible
			providers[i].Speculative = true
		}
	}
}

// isOfAnotherApplication is false for a Job that runs a mere tool, such as Flyway, since that may work for anyone.
func (r *Release) isOfAnotherApplication(provision *Provision, needed Store) bool {
	given := provision.Store
	runsNeededImage := func(c *container) bool { return c.Repository() == needed.Image }
	switch {
	case r.table.IsProduct(given.Name):
		return !needed.sameName(given)
	case overlap(needed.Databases, given.Databases), slices.ContainsFunc(provision.plan.containers, runsNeededImage):
		return false
	}
	return provision.plan.LongLived || r.applications()[given.Image]
}

func (r *Release) applications() map[string]bool {
	if r.stores.applications != nil {
		return r.stores.applications
	}
	r.stores.applications = map[string]bool{}
	for _, plan := range r.pods {
		for _, c := range plan.containers {
			if c.Main && c.Serves && len(r.databaseServers(c)) > 0 {
				r.stores.applications[c.Repository()] = true
			}
		}
	}
	return r.stores.applications
}
