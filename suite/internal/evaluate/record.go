package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// A Result is a variant's record, with the artifact and the files that belong to it.
type Result struct {
	Variant  *Variant
	Artifact *runners.Artifact
	Record   result.Record
	Files    map[string][]byte
}

// assemble joins what is planned, what was built and what was measured. It is the only
// function that makes a record of them. w is nil if nothing was launched.
func assemble(v *Variant, a *runners.Artifact, o runners.Outcome, w *Workload) Result {
	a = cmp.Or(o.Picked, a)
	rec := v.Planned
	rec.Status, rec.Build, rec.Timing, rec.Comparison = result.OK, a.Build, o.Timing, o.Comparison
	rec.Language = a.Variant.Language().InRecords()
	rec.Build.Resources = cmp.Or(o.Resources, a.Build.Resources)
	if rec.Warnings = slices.Concat(a.Warnings, o.Warnings, rec.Warnings); o.Note != "" {
		rec.Warnings = append(rec.Warnings, o.Note)
	}
	fault := cmp.Or(a.Fault, o.Fault)
	switch {
	case fault != nil:
		if rec.Status, rec.Detail = fault.Status, fault.Detail; fault.IsMismatch() {
			rec.Detail += w.otherParams(v)
		}
	case w != nil && !w.HasAnswers(): // it passed only because there is no right answer to compare with
		rec.Status, rec.Detail = result.Unsupported, w.unknown
		rec.Timing, rec.Comparison, o.Check = nil, nil, nil
	}
	if o.Check != nil {
		rec.Check = new(*o.Check)
		rec.Check.Reference, rec.Warnings = w.reference, append(rec.Warnings, w.doubts...)
		rec.Check.Weak = w.weak
	}
	files := a.Files()
	if w != nil && rec.Status == result.OK && rec.Target == "" && !v.Candidate {
		files[LaunchFile] = launchFile(a.Variant.Case())
	}
	return Result{Variant: v, Artifact: a, Record: rec, Files: files}
}

// otherParams returns a line for the detail of a mismatch if the right answer was taken at other params than v's.
func (w *Workload) otherParams(v *Variant) string {
	if w.source == nil || maps.Equal(v.Planned.Params, w.source.Planned.Params) {
		return ""
	}
	from := &w.source.Planned
	var at []string
	for _, name := range slices.Sorted(maps.Keys(from.Params)) {
		at = append(at, fmt.Sprintf("%s=%v", name, from.Params[name]))
	}
	return fmt.Sprintf(
		"\nThe right answer is %s's output at %s. A value that changes the answer needs a kernel table of its own.",
		from.Compiler, strings.Join(at, " "))
}
