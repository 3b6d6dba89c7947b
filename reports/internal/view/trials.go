package view

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// maxBadTrials is how many kinds of bad trial are shown.
const maxBadTrials = 5

// suspects returns the choices of a bad trial that no good one has. If there are none, they fail together.
func suspects(bad result.Trial, trials []result.Trial) map[string]string {
	choices := maps.Clone(bad.Choices)
	maps.DeleteFunc(choices, func(option, choice string) bool {
		return slices.ContainsFunc(trials,
			func(t result.Trial) bool { return t.Status == result.OK && t.Choices[option] == choice })
	})
	if len(choices) == 0 {
		return maps.Clone(bad.Choices)
	}
	return choices
}

// BadTrials groups the failed trials of some tuned rows by status and first line, the commonest first.
func BadTrials(rows ...*Row) (facts []Fact) {
	type kind struct {
		status result.Status
		line   string
	}
	var kinds []kind
	counts, kernels := map[kind]int{}, map[kind][]string{}
	common := map[kind]map[string]string{} // the suspects that all its trials have
	for _, r := range rows {
		for _, t := range r.Search.Trials {
			if t.Status == result.OK {
				continue
			}
			k := kind{t.Status, wording.Shorten(append(wording.Lines(t.Detail), "")[0], maxDetailWidth/2)}
			own := suspects(t, r.Search.Trials)
			if counts[k]++; counts[k] == 1 {
				kinds, common[k] = append(kinds, k), own
			}
			maps.DeleteFunc(common[k], func(option, choice string) bool { return own[option] != choice })
			if len(rows) > 1 {
				kernels[k] = appendNew(kernels[k], r.Kernel)
			}
		}
	}
	slices.SortStableFunc(kinds, func(a, b kind) int { return counts[b] - counts[a] })
	rest := map[result.Status]int{}
	var statuses []result.Status
	for i, k := range kinds {
		if i < maxBadTrials {
			var settings []string
			for _, option := range slices.Sorted(maps.Keys(common[k])) {
				settings = append(settings, option+"="+common[k][option])
			}
			what := wording.Join(" with ", wording.Join(" in ", string(k.status), some(kernels[k])), some(settings))
			facts = append(facts, Fact{wording.Count(counts[k], "bad trial"), wording.Join(": ", what, k.line)})
		} else {
			rest[k.status] += counts[k]
			statuses = appendNew(statuses, k.status)
		}
	}
	var more []string
	for _, status := range statuses {
		more = append(more, fmt.Sprintf("%d %s", rest[status], status))
	}
	if len(more) > 0 {
		facts = append(facts, Fact{"and more", wording.Join(", ", more...) + "; --format json has every trial"})
	}
	return facts
}
