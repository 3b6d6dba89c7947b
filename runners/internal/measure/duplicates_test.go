package measure

import (
	"testing"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

func TestDuplicatesGetTheirOriginalsOutcomeInLaterParts(t *testing.T) {
	var all duplicates
	baseline, other, early := &Member{ID: "baseline"}, &Member{ID: "other"}, &Member{ID: "early"}
	for i, m := range []*Member{baseline, other, early} {
		if isDuplicate, isDone := all.add(m, "abb"[i:i+1]); isDuplicate != (m == early) || isDone {
			t.Fatalf("%s: duplicate %t, done %t", m.ID, isDuplicate, isDone)
		}
	}
	baseline.outcome.Timing = &result.Timing{MedianNS: 100}
	other.outcome = Outcome{Timing: &result.Timing{MedianNS: 200}, Comparison: &result.Comparison{Ratio: 2}}
	all.share(baseline, true)
	if got := all.share(other, false); len(got) != 1 || got[0] != early || other.outcome.Timing.SharedWith != "" {
		t.Fatalf("the duplicates are %v, and the original has %+v", got, other.outcome.Timing)
	}
	all.endPart()

	late := func(binary string) Outcome {
		m := &Member{ID: "late"}
		if _, isDone := all.add(m, binary); !isDone {
			t.Fatalf("the binary %s would be measured again", binary)
		}
		return m.outcome
	}
	o := late("b")
	if o.Timing.MedianNS != 200 || o.Timing.SharedWith != "other" || o.Comparison.Ratio != 2 || o.Comparison.Identical {
		t.Errorf("the duplicate of a variant has %+v and %+v", o.Timing, o.Comparison)
	}
	if o := late("a"); o.Timing.SharedWith != "baseline" || o.Comparison.Ratio != 1 || !o.Comparison.Identical {
		t.Errorf("the duplicate of the baseline has %+v and %+v", o.Timing, o.Comparison)
	}
	_ = baseline.recordFault(&device.Fault{Status: result.Crashed}) // it is a fault
	all.share(baseline, true)
	if o := late("a"); o.Fault.Status != result.Crashed || o.Timing != nil || o.Comparison != nil {
		t.Errorf("the duplicate of a baseline that has failed since has %+v", o)
	}
}
