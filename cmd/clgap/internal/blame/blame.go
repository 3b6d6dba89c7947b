// Package blame names the LLVM pass behind a crash, a wrong result, or a worse time or figure, and reduces
// the IR that shows it. It runs a variant's recorded commands again, with passes skipped or stages exchanged.
package blame

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/clgap/clgap/cmd/clgap/internal/explain"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A Case is a variant with a symptom. Close it after use.
type Case struct {
	*explain.Suspect
	symptom
	bad, good *build // good is nil unless the baseline is another build of LLVM
	asked     string // the figure that the user has named
	signature string // of a crash
	scratch   string
	progress  func(doing string)

	probes []Probe
	notes  []string
	others []string
}

// Open returns the question's variant that has the worst symptom. figure, unless empty, is one of Figures.
func Open(ctx context.Context, q explain.Question, figure string, progress func(doing string)) (*Case, error) {
	if figure != "" && !slices.Contains(Figures(), figure) {
		return nil, fmt.Errorf("--figure %q: %s", figure, wording.Remedy(figure, Figures()))
	}
	s, err := q.Suspect(func(rec, baseline *result.Record) float64 {
		return symptomOf(rec, baseline, figure).badness()
	})
	if err != nil {
		return nil, err
	}
	c := &Case{Suspect: s, symptom: symptomOf(s.Record, s.Baseline, figure), asked: figure, progress: progress}
	if c.kind == "" {
		return c, nil
	}
	if c.scratch, err = os.MkdirTemp("", "clgap-blame-"); err == nil {
		c.bad, err = c.unpack(ctx, s.Record)
	}
	if err == nil && s.Baseline != s.Record && s.Baseline.Build.SHA256 != "" &&
		pin.Tools(s.Run, s.Baseline).Kind == string(spec.LLVM) {
		c.good, err = c.unpack(ctx, s.Baseline)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close removes the case's scratch files.
func (c *Case) Close() { _ = os.RemoveAll(c.scratch) }

func (c *Case) note(format string, args ...any) {
	c.notes = append(c.notes, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// reproduce builds the variant as it is, and reports whether it still has its symptom.
func (c *Case) reproduce(ctx context.Context) (bool, error) {
	if c.kind == "" {
		return false, nil
	}
	p, err := c.probe(ctx, c.bad.recipe())
	switch {
	case err != nil:
		return false, err
	case !p[0].Shows:
		outcome := "is " + string(p[0].Status)
		if p[0].Value != nil {
			outcome = c.words(p[0].Value)
		}
		c.note("Built again, it %s. Its tools may have changed, or the outcome is a matter of chance.", outcome)
	case c.kind == crash:
		c.signature = signature(p[0].log)
	}
	return p[0].Shows, nil
}

// Blame looks for the stage and the pass behind the symptom.
func (c *Case) Blame(ctx context.Context) (*Answer, error) {
	a := &Answer{Heading: c.heading()}
	shows, err := c.reproduce(ctx)
	if shows {
		err = c.investigate(ctx, a)
	}
	a.AlsoCuredBy, a.Notes, a.Rows = c.others, c.notes, append([]Probe{}, c.probes...)
	return a, err
}

func (c *Case) investigate(ctx context.Context, a *Answer) (err error) {
	if m := runningPass.FindAllStringSubmatch(c.probes[0].log, -1); m != nil {
		a.CrashedIn = m[len(m)-1][1]
	}
	if a.Stage, err = c.findStage(ctx); err != nil {
		return err
	}
	found, err := c.findPass(ctx)
	switch {
	case err != nil:
		return err
	case found == nil && a.CrashedIn != "":
		a.Pass, a.Confirmed = a.CrashedIn, true
		a.Confirmation = "The stack dump names it, and no other pass leads to it."
		return nil
	case found == nil:
		return nil
	case found.confirmation == "":
		c.note("The bisection ends at %s on %s, but a second look does not confirm that. "+
			"From LLVM 22 on, single passes can be switched off instead.", found.pass, found.unit)
		return nil
	}
	if a.Before, a.After, err = c.dumps(ctx, found); err == nil {
		a.RemarksWith, a.RemarksWithout, err = c.remarks(ctx, found)
	}
	a.Pass, a.Index, a.Unit = found.pass, found.index, found.unit
	a.Confirmed, a.Confirmation, a.Without = true, found.confirmation, found.without
	return err
}
