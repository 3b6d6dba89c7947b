package measure

import "github.com/clgap/clgap/suite/result"

// duplicates gives members with identical binaries the outcome of the first of them,
// which alone is measured. The zero value is ready.
type duplicates struct {
	byIdentity map[string]*original
	byMember   map[*Member]*original // of the present part
}

// An original is the first member with some binary.
type original struct {
	id         string
	outcome    *Outcome // nil until it is known
	isBaseline bool
	waiting    []*Member // its duplicates in the present part
}

// add reports whether m repeats an earlier binary, and whether it has that one's outcome already.
func (d *duplicates) add(m *Member, identity string) (isDuplicate, isDone bool) {
	if d.byIdentity == nil {
		d.byIdentity, d.byMember = map[string]*original{}, map[*Member]*original{}
	}
	first := d.byIdentity[identity]
	switch {
	case first == nil || m.Apart:
		d.byMember[m] = &original{id: m.ID}
		d.byIdentity[identity] = d.byMember[m]
		return false, false
	case first.outcome == nil:
		first.waiting = append(first.waiting, m)
		return true, false
	}
	first.copyTo(m)
	return true, true
}

// share gives m's duplicates its outcome, and returns them.
func (d *duplicates) share(m *Member, isBaseline bool) []*Member {
	first := d.byMember[m]
	first.isBaseline, first.outcome = isBaseline, new(m.outcome)
	for _, duplicate := range first.waiting {
		first.copyTo(duplicate)
	}
	return first.waiting
}

// endPart forgets all members but the baseline, which may still fail.
func (d *duplicates) endPart() {
	for m, first := range d.byMember {
		if first.waiting = nil; !first.isBaseline {
			delete(d.byMember, m)
		}
	}
}

func (o *original) copyTo(m *Member) {
	shared := *o.outcome
	shared.Picked, shared.Note = m.outcome.Picked, m.outcome.Note
	if timing := o.outcome.Timing; timing != nil {
		shared.Timing = new(*timing)
		shared.Timing.SharedWith = o.id
		if o.isBaseline {
			shared.Comparison = &result.Comparison{
				Ratio: 1, Low: 1, High: 1, Verdict: result.Same, Identical: true, Baseline: *timing,
			}
		}
	}
	m.outcome = shared
}
