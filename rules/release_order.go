package rules

import (
	"fmt"
	"path"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/waitlint/waitlint/analyzer/model"
)

var (
	// waysToRetry says, by a release's kind, how a person has a failed one run again.
	waysToRetry = map[string]string{
		"HelmRelease": "run flux reconcile helmrelease with --force",
		"Application": "sync it again",
		"Release":     "run helmfile sync again",
	}
	outcomesOfFailure = map[model.Recovery]string{
		model.StaysFailed:    "and stays failed",
		model.RetriedBriefly: "and stays failed once its retries have run out",
		model.Heals:          "until a retry succeeds",
	}
)

func releaseOrder() model.Rule {
	return model.Rule{
		Name:    "release-order",
		Summary: "a release may be installed before one that it needs, or depends on one that does not exist",
		CheckCluster: func(cluster *model.Cluster) []model.Fault {
			var faults []model.Fault
			for _, races := range racesByCause(cluster.Races) {
				faults = append(faults, explainReleaseRaces(races))
			}
			for _, member := range cluster.Members {
				for i := range member.After {
					faults = append(faults, unknownName(cluster, member, member.AtAfter(i))...)
				}
				for i := range member.Awaits {
					faults = append(faults, unknownName(cluster, member, member.AtAwaits(i))...)
				}
			}
			return faults
		},
	}
}

// racesByCause groups the races for the same sort of thing of one release, such as its definitions.
func racesByCause(races []model.Race) [][]model.Race {
	type cause struct {
		provider    *model.Member
		kind        model.WaitKind
		severity    model.Severity
		isUnawaited bool
	}
	var groups [][]model.Race
	indexes := map[cause]int{}
	for _, race := range races {
		key := cause{race.To, race.Wait.Kind, severityOfRace(race), race.Unawaited}
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], race)
	}
	return groups
}

func severityOfRace(race model.Race) model.Severity {
	isByHand := race.From.Manual || race.To.Manual
	isRetriedInSync := race.Deferred && race.From.Kind == "Application"
	isRetried := race.Wait.Kind == model.ForAdmission && race.From.Refusal == model.Heals
	if isByHand || isRetriedInSync || isRetried {
		return model.Note
	}
	return model.Warning
}

// explainReleaseRaces words the first race in full. Its fingerprint is that race's, as if there were no others.
func explainReleaseRaces(races []model.Race) model.Fault {
	first := races[0]
	to := first.To
	fault := model.Fault{
		Severity: severityOfRace(first),
		At:       first.From.Object.At(),
		Causes:   []model.Ref{first.From.Ref, {Kind: to.Kind, Namespace: to.Namespace, Name: "after " + to.Name}},
		Objects:  []model.Ref{first.From.Ref, to.Ref, first.Provider.Ref},
	}
	need, symptom, recovery := needOfRace(first)
	fault.Symptom.Cluster = symptom
	if recovery != model.Heals {
		fault.Symptom.Workaround = fmt.Sprintf("once %s is ready, %s", to, waysToRetry[first.From.Kind])
	}
	if first.Wait.Waiter.Object == nil {
		fault.Links = []model.Link{
			link(first.From.Object.At(), "%s is installed into %s, and does not create it", first.From, first.Provider),
			link(to.Object.At(), "%s is part of %s", first.Provider, to),
		}
	} else {
		fault.Objects = append(fault.Objects, first.Wait.Waiter.Object.Ref)
		fault.Links = crossingLinks(first.ReleaseEdge)
	}
	for _, race := range races {
		fault.Remedies = append(fault.Remedies, orderRemedy(race.ReleaseEdge))
	}
	for i, race := range races[1:] {
		otherNeed, _, _ := needOfRace(race)
		fault.Objects = append(fault.Objects, race.From.Ref)
		fault.Links = append(fault.Links, link(race.From.Object.At(), "%s also needs %s", race.From, otherNeed))
		fault.Remedies[i+1].Advice = ""
	}

	why := "nothing makes it wait for that"
	switch {
	case first.Unawaited:
		why = "that release does not wait for its own pods"
		fault.Remedies[0].Advice = fmt.Sprintf("have %s wait for its pods", to)
	case lackOnlyHealthCheck(races):
		why = "Argo CD does not wait between their sync waves"
		fault.Remedies[0].Advice = "add resource.customizations.health.argoproj.io_Application to argocd-cm, " +
			"since a sync wave waits only for Applications that have a health check"
	case len(races) > 1:
		fault.Remedies[0].Advice += fmt.Sprintf(", and do the same for the others; or install %s first", to)
	}
	if first.From.Manual || to.Manual {
		why = "their order is left to whoever deploys them"
	}
	fault.Message = fmt.Sprintf("%s needs %s, but %s: in a new cluster it can fail, %s",
		first.From, need, why, outcomesOfFailure[recovery])
	switch others := len(races) - 1; {
	case others == 1:
		fault.Message += fmt.Sprintf("; so can %s", races[1].From)
	case others > 1:
		fault.Message += fmt.Sprintf("; so can %d more releases", others)
	}
	return fault
}

// lackOnlyHealthCheck reports whether the sync waves of all the races are in the right order already.
func lackOnlyHealthCheck(races []model.Race) bool {
	for _, race := range races {
		later := race.From.Wave
		earlier := race.To.Wave
		if later == nil || earlier == nil || later.ChecksHealth {
			return false
		}
		if later.Group != earlier.Group || later.Number <= earlier.Number {
			return false
		}
	}
	return true
}

// needOfRace says what a release needs, what shows if that comes too late, and what follows.
func needOfRace(race model.Race) (need, symptom string, recovery model.Recovery) {
	from := race.From
	switch race.Wait.Kind {
	case model.ForAdmission:
		need = fmt.Sprintf("the webhook of %s to answer", race.To)
		return need, fmt.Sprintf(`%s fails with "failed calling webhook"`, from), from.Refusal
	case model.ForDefinition:
		kind := race.Wait.Waiter.Object.Kind
		need = fmt.Sprintf("the kind %s, which %s defines", kind, race.To)
		return need, fmt.Sprintf("%s fails, as the cluster does not know the kind %s yet", from, kind), from.UnknownKind
	}
	need = fmt.Sprintf("the namespace %s, which %s creates", race.Provider.Name, race.To)
	return need, fmt.Sprintf(`%s fails with "namespaces %q not found"`, from, race.Provider.Name), from.Refusal
}

func unknownName(cluster *model.Cluster, member *model.Member, at model.Site) []model.Fault {
	order := member.OrderAt(at)
	if order.On != model.NoRelease || member.Kind == "" {
		return nil
	}
	fault := model.Fault{
		At:       at,
		Causes:   []model.Ref{member.Ref, {Name: order.Name}},
		Objects:  []model.Ref{member.Ref},
		Links:    []model.Link{link(at, "%s depends on %s", member, order.Name)},
		Remedies: []model.Remedy{advice("correct the name and its namespace, or drop the entry")},
	}
	fault.Symptom.Cluster = fmt.Sprintf("%s never becomes ready, and its status names %s", member, order.Name)
	format := "%s waits for %s, which is not declared in the files that waitlint could read"
	fault.Severity = model.Note
	switch {
	case order.Absence.Certain() && order.Kind == model.Needs:
		format = "%s needs %s, which its helmfile does not declare, so helmfile installs nothing"
		fault.Severity = model.Error
	case order.Absence.Certain() && order.WasRemoved:
		format = "%s waits for %s, which the repository no longer declares, so that wait never ends"
		fault.Severity = model.Error
	case order.Absence.Certain():
		format = "%s waits for %s, which nothing in its cluster declares, so that wait never ends"
		fault.Severity = model.Error
	case order.Absence == model.Indicated:
		format = "%s waits for %s, which the repository does not declare: unless it is created elsewhere, " +
			"that wait never ends"
		fault.Severity = model.Warning
	}
	fault.Message = fmt.Sprintf(format, member, order.Name)
	if order.Kind == model.Needs {
		fault.Symptom.Cluster = "helmfile sync fails at once, and names the release"
	}

	const suggestion = "if you mean %s, refer to it with its namespace, %q"
	if order.Kind == model.TakesFrom {
		fault.Remedies = []model.Remedy{advice("correct the name and its namespace, or declare %s", order.Name)}
		if meant := order.Nearest; meant.Name != "" {
			fault.Remedies = slices.Insert(fault.Remedies, 0, advice(suggestion, meant, meant.Namespace))
		}
	} else if meant := nearestRelease(cluster, member, order.Name); meant != nil {
		fault.Links = append(fault.Links, link(meant.Object.At(), "there is a %s in the namespace %q", meant, meant.Namespace))
		fault.Remedies = slices.Insert(fault.Remedies, 0, advice(suggestion, meant, meant.Namespace))
	}
	return []model.Fault{fault}
}

// nearestRelease returns a release of that name in another namespace, or one whose name is a letter or two away.
func nearestRelease(cluster *model.Cluster, from *model.Member, name string) *model.Member {
	var nearest *model.Member
	least := 3
	for _, other := range cluster.Members {
		if other == from || other.Kind != from.Kind {
			continue
		}
		distance := levenshtein.ComputeDistance(other.Name, path.Base(name))
		if distance < min(least, len(other.Name)/2) {
			nearest = other
			least = distance
		}
	}
	return nearest
}
