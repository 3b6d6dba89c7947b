package blame

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
)

// A Heading says which variant a question is about, and what is wrong with it.
type Heading struct {
	Kernel   string `json:"kernel"`
	File     string `json:"file,omitempty"`
	Variant  string `json:"variant"`
	Compiler string `json:"compiler"`
	Target   string `json:"target,omitempty"`
	// Symptom is crash, wrong, time or figure. It is empty if nothing is wrong.
	Symptom string `json:"symptom"`
	Figure  string `json:"figure,omitempty"`
	Text    string `json:"text"`
}

func (c *Case) heading() Heading {
	rec := c.Record
	h := Heading{Kernel: rec.Kernel, File: rec.File, Variant: rec.ID, Compiler: rec.Compiler, Target: rec.Target,
		Symptom: c.kind, Figure: c.figure.name}
	problem := "is neither wrong nor worse than its baseline"
	switch c.kind {
	case "":
		if c.asked != "" {
			problem = "has no " + c.asked + " on record that is worse than its baseline's"
		}
	case crash:
		problem = fmt.Sprintf("does not compile (%s): %s", rec.Status, cmp.Or(wording.Lines(rec.Detail)...))
	case wrong:
		problem = fmt.Sprintf("ends as %s: %s", rec.Status, cmp.Or(wording.Lines(rec.Detail)...))
	case slower:
		problem = c.words(c.value(rec))
	case worse:
		problem = fmt.Sprintf("%s, where %s has %.0f", c.words(c.value(rec)), c.Baseline.Compiler, *c.value(c.Baseline))
	}
	h.Text = fmt.Sprintf("Built by %s for %s, the kernel %s %s.", rec.Compiler, cmp.Or(rec.Target, c.Run.Device.Name),
		wording.Join(" ", pin.Name(rec), wording.Params(rec.Params)), strings.TrimRight(problem, ".?"))
	return h
}

// words says that a build has a time or a figure.
func (c *Case) words(value *float64) string {
	switch {
	case c.kind == slower:
		return "takes " + wording.Ratio(*value) + "× the time of " + c.Baseline.Compiler
	case c.figure.name == occupancy:
		return fmt.Sprintf("has an occupancy of %.0f", *value)
	}
	return "has " + wording.Count(int(*value), strings.TrimSuffix(strings.ReplaceAll(c.figure.name, "_", " "), "s"))
}

// An Answer is the result of blame. docs/blame.md describes its JSON.
type Answer struct {
	Heading
	Stage        string   `json:"stage,omitempty"`
	Pass         string   `json:"pass"`
	Index        int      `json:"index,omitempty"`
	Unit         string   `json:"unit,omitempty"`
	Confirmed    bool     `json:"confirmed"`
	Confirmation string   `json:"confirmation,omitempty"`
	Without      []string `json:"without,omitempty"`
	CrashedIn    string   `json:"crashed_in,omitempty"`
	AlsoCuredBy  []string `json:"also_cured_by,omitempty"`

	Before         string   `json:"before,omitempty"`
	After          string   `json:"after,omitempty"`
	RemarksWith    []string `json:"remarks_with,omitempty"`
	RemarksWithout []string `json:"remarks_without,omitempty"`
	Notes          []string `json:"notes,omitempty"`
	Rows           []Probe  `json:"rows"`
}

// Holds reports whether a pass is named.
func (a *Answer) Holds() bool { return a.Confirmed }

// findings returns the answer in sentences.
func (a *Answer) findings() []string {
	sentences := []string{a.Text}
	say := func(is bool, format string, args ...any) {
		if is {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	say(a.Stage != "", "The difference between the two compilers is in the %s.", a.Stage)
	say(a.Pass != "", "The pass %s is to blame. %s", a.Pass, a.Confirmation)
	say(a.Index > 0, "It is number %d of -opt-bisect-limit, where it runs on %s.", a.Index, a.Unit)
	say(a.Pass == "" && a.Symptom != "", "No single pass is to blame.")
	say(a.CrashedIn != "" && a.CrashedIn != a.Pass, "The crash itself happens in %s.", a.CrashedIn)
	say(len(a.AlsoCuredBy) > 0, "Switching off one of these also cures it: %s.", strings.Join(a.AlsoCuredBy, ", "))
	return append(sentences, a.Notes...)
}

// Page returns the answer for people.
func (a *Answer) Page() grid.Page {
	p := grid.Page{Closing: a.findings()}
	if a.After != "" {
		p.Quote("The IR before and after that pass",
			string(diff.Diff("before", []byte(a.Before), "after", []byte(a.After))))
	} else {
		p.Quote("The IR before that pass", a.Before)
	}
	p.Quote("Remarks only with that pass", strings.Join(a.RemarksWith, "\n"))
	p.Quote("Remarks only without it", strings.Join(a.RemarksWithout, "\n"))
	return p
}
