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

// choiceNames names each of some choices, as in "unroll=full", in the order of their options.
func choiceNames(choices map[string]string) (names []string) {
	for _, option := range slices.Sorted(maps.Keys(choices)) {
		names = append(names, SettingName(result.Setting{Option: option, Choice: choices[option]}))
	}
	return names
}

// passedChoices returns the names of the choices that some good trial has.
func passedChoices(trials []result.Trial) map[string]bool {
	passed := map[string]bool{}
	for _, t := range trials {
		if t.Status == result.OK {
			for _, name := range choiceNames(t.Choices) {
				passed[name] = true
			}
		}
	}
	return passed
}

// suspects names the choices of a bad trial that have not passed. If there are none, they fail together.
func suspects(bad result.Trial, passed map[string]bool) []string {
	all := choiceNames(bad.Choices)
	if names := filter(all, func(name string) bool { return !passed[name] }); len(names) > 0 {
		return names
	}
	return all
}

// BadTrials groups the failed trials of some tuned rows by status and first line, the commonest first.
func BadTrials(rows ...*Row) (facts []Fact) {
	type kind struct {
		status result.Status
		line   string
	}
	var kinds []kind
	counts, kernels := map[kind]int{}, map[kind][]string{}
	common := map[kind][]string{} // the suspects that all its trials have
	for _, r := range rows {
		passed := passedChoices(r.Search.Trials)
		for _, t := range r.Search.Trials {
			if t.Status == result.OK {
				continue
			}
			k := kind{t.Status, wording.Shorten(append(wording.Lines(t.Detail), "")[0], maxDetailWidth/2)}
			own := suspects(t, passed)
			if counts[k]++; counts[k] == 1 {
				kinds, common[k] = append(kinds, k), own
			}
			common[k] = filter(common[k], func(name string) bool { return slices.Contains(own, name) })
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
			what := wording.Join(" with ", wording.Join(" in ", string(k.status), some(kernels[k])), some(common[k]))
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
