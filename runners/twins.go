package runners

import "github.com/clgap/clgap/suite/result"

// twins gives variants with identical binaries the outcome of the first of them,
// which alone is measured. The zero value is ready.
type twins struct {
	byIdentity map[string]*original
	byVariant  map[*Variant]*original // of the present part
}

// An original is the first variant with some binary.
type original struct {
	outcome    *result.Record // nil until it is known
	isBaseline bool
	twins      []*Variant // of the present part
}

// add reports whether v repeats an earlier binary, and whether its record has that one's outcome already.
func (t *twins) add(v *Variant) (isTwin, isDone bool) {
	if t.byIdentity == nil {
		t.byIdentity, t.byVariant = map[string]*original{}, map[*Variant]*original{}
	}
	identity := v.Identity()
	first := t.byIdentity[identity]
	switch {
	case first == nil || v.apart:
		t.byVariant[v] = new(original)
		t.byIdentity[identity] = t.byVariant[v]
		return false, false
	case first.outcome == nil:
		first.twins = append(first.twins, v)
		return true, false
	}
	first.copyTo(&v.Record)
	return true, true
}

// share gives v's twins its outcome, and returns them.
func (t *twins) share(v *Variant, isBaseline bool) []*Variant {
	first, r := t.byVariant[v], &v.Record
	first.isBaseline = isBaseline
	first.outcome = &result.Record{ID: r.ID, Status: r.Status, Detail: r.Detail, Warnings: r.Warnings,
		Build: result.Build{Resources: r.Build.Resources}, Check: r.Check, Timing: r.Timing, Comparison: r.Comparison}
	for _, twin := range first.twins {
		first.copyTo(&twin.Record)
	}
	return first.twins
}

// endPart lets go of all variants but the baseline, which may yet fail.
func (t *twins) endPart() {
	for v, first := range t.byVariant {
		if first.twins = nil; !first.isBaseline {
			delete(t.byVariant, v)
		}
	}
}

func (o *original) copyTo(r *result.Record) {
	from := o.outcome
	r.Status, r.Detail, r.Warnings = from.Status, from.Detail, from.Warnings
	r.Build.Resources, r.Check, r.Timing, r.Comparison = from.Build.Resources, from.Check, nil, from.Comparison
	if from.Timing == nil {
		return
	}
	shared := *from.Timing
	shared.SharedWith = from.ID
	r.Timing = &shared
	if o.isBaseline {
		r.Comparison = &result.Comparison{Ratio: 1, Low: 1, High: 1, Verdict: result.Same, Identical: true, Baseline: *from.Timing}
	}
}
