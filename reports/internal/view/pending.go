package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// pendingAnswer gives the trials and the best so far of each search of an unfinished run.
func (v *View) pendingAnswer() (sentences []string) {
	for _, p := range v.Run.Pending {
		if slices.ContainsFunc(v.Rows, func(r *Row) bool { return r.concludes(p) }) {
			continue
		}
		figure, noun := objectiveFigure(p.Objective)
		text := func(t *result.Trial) string {
			if p.Objective == result.Time {
				return "roughly " + wording.Time(*t.Value)
			}
			return fmt.Sprintf("%g %s", *t.Value, noun)
		}
		var best *result.Trial
		for i, t := range p.Trials {
			if t.Value != nil && (best == nil || *t.Value != *best.Value &&
				*t.Value > *best.Value == figure.MoreIsBetter) {
				best = &p.Trials[i]
			}
		}
		sentence := p.Name + ": " + wording.Count(len(p.Trials), "trial")
		if best == nil {
			sentences = append(sentences, sentence+", and none has worked.")
			continue
		}
		sentence += fmt.Sprintf("; the best so far, not confirmed, has %s with %s", text(best), settingsOf(best))
		if first := &p.Trials[0]; first != best && first.Value != nil {
			sentence += fmt.Sprintf(", and the first trial had %s", text(first))
		}
		sentences = append(sentences, sentence+".")
	}
	return sentences
}

// concludes reports whether a row is the winner of a search.
func (r *Row) concludes(p result.Pending) bool {
	compiler := r.Compiler
	if r.Specialized {
		compiler += ", " + specializedLabel
	}
	return r.Search != nil && strings.HasPrefix(p.Name, r.Kernel+" ") && strings.HasSuffix(p.Name, "("+compiler+")")
}

func settingsOf(t *result.Trial) string {
	words := append([]string{wording.Params(t.Params)}, choiceNames(t.Choices)...)
	if len(t.Choices) == 0 {
		words = append(words, "stock flags")
	}
	return wording.Join(" ", words...)
}
