package view

import (
	"fmt"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Headline summarises the run in a few sentences, the most important first.
func (v *View) Headline() []string {
	var sentences []string
	if s := v.Run.Shard; s != nil && s.Count > 1 {
		sentences = append(sentences, fmt.Sprintf("This is only shard %d/%d of a run.", s.Index, s.Count))
	}
	if !v.Finished() {
		sentences = append(append(sentences, v.Progress()), v.pendingAnswer()...)
	}
	if len(v.Run.Pending) > 0 && len(v.Rows) == 0 {
		return sentences
	}
	if sentences = append(sentences, v.sharedAnswer()...); !v.Timed {
		return append(sentences, v.untimedHeadline()...)
	}
	for _, name := range v.Compared() {
		if tuned := v.TunedSet(name); tuned != nil {
			sentences = append(sentences, v.tunedAnswer(tuned)...)
		} else {
			sentences = append(sentences, v.answer(name))
		}
	}
	sentences = append(sentences, v.specializedAnswer()...)
	if len(v.Sets) == 0 {
		sentences = append(sentences, "Nothing was compared with "+v.Baseline+".")
	}
	return append(sentences, v.Tally())
}

func (v *View) untimedHeadline() (sentences []string) {
	if v.BuildOnly {
		for _, name := range v.Compared() {
			if tuned := v.TunedSet(name); tuned != nil {
				sentences = append(sentences, v.tunedBuildAnswer(tuned))
			} else {
				sentences = append(sentences, v.buildAnswer(name))
			}
		}
	}
	sentences = append(sentences, v.Tally(), v.Untimed())
	if v.Omitted != "" {
		sentences = append(sentences, v.Omitted)
	}
	if v.BuildOnly || v.emulated() { // with no driver, a name such as "vendor" does not tell what built
		for _, tool := range v.Tools(identity) {
			sentences = append(sentences, tool.Name+" is "+tool.Text+".")
		}
	}
	return sentences
}

func (v *View) answer(compiler string) string {
	ranked := v.ranked(compiler)
	if len(ranked) == 0 {
		return fmt.Sprintf("No time of %s could be compared with %s.", compiler, v.Baseline)
	}
	m, subject := ranked[0].Mean, compiler
	if n := len(v.setsOf(compiler)); n > 1 {
		subject = fmt.Sprintf("%s, the best of %d flag sets,", ranked[0].Name(), n)
	}
	return v.meanSentence(subject, m) + "."
}

func (v *View) meanSentence(subject string, m *Mean) string {
	relation := map[result.Verdict]string{
		result.Faster:       "is faster than",
		result.Slower:       "is slower than",
		result.Same:         "is as fast as",
		result.Inconclusive: "is inconclusive against",
	}[m.Verdict]
	return fmt.Sprintf("%s %s %s: %s× the time over %s",
		subject, relation, v.Baseline, wording.Ratio(m.Ratio), v.Coverage(m))
}

// Progress says how far an unfinished run got.
func (v *View) Progress() string {
	return fmt.Sprintf("UNFINISHED RUN: only %d of %s done.", len(v.Rows), wording.Count(len(v.Run.Plan), "variant"))
}

// Untimed says why a run that is not Timed has no times.
func (v *View) Untimed() string {
	switch {
	case v.BuildOnly && v.Searched(): // the emulator may have checked a winner
		return "Nothing was timed: these are builds without a device."
	case v.BuildOnly:
		return "Nothing was timed or checked: these are builds without a device."
	case v.emulated():
		return "Nothing was timed: the outputs were checked on an emulator, not on hardware."
	}
	return "Nothing was timed: the run was check-only."
}

// Tally counts the records by status.
func (v *View) Tally() string {
	failed := filter(v.Rows, (*Row).Failed)
	passed := fmt.Sprintf("%d of %s ok", len(v.Rows)-len(failed), wording.Count(len(v.Rows), "variant"))
	return wording.Join("; ", passed, CountStatuses(failed)) + "."
}

// CountStatuses counts rows by status, as in "2 wrong, 1 timeout".
func CountStatuses(rows []*Row) string {
	var parts []string
	for _, g := range GroupBy(rows, func(r *Row) string { return string(r.Status) }) {
		parts = append(parts, fmt.Sprintf("%d %s", len(g.Rows), g.Key))
	}
	return wording.Join(", ", parts...)
}
