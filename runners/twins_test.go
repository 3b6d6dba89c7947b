package runners

import (
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

func builtAs(id, binary string) *Variant {
	return &Variant{kernelCase: &spec.Case{}, Record: result.Record{ID: id, Status: result.OK, Build: result.Build{SHA256: binary}}}
}

func TestTwinsGetTheirOriginalsOutcomeInLaterParts(t *testing.T) {
	var all twins
	baseline, other, early := builtAs("baseline", "a"), builtAs("other", "b"), builtAs("early", "b")
	for _, v := range []*Variant{baseline, other, early} {
		if isTwin, isDone := all.add(v); isTwin != (v == early) || isDone {
			t.Fatalf("%s: twin %t, done %t", v.Record.ID, isTwin, isDone)
		}
	}
	baseline.Record.Timing = &result.Timing{MedianNS: 100}
	other.Record.Timing, other.Record.Comparison = &result.Timing{MedianNS: 200}, &result.Comparison{Ratio: 2}
	all.share(baseline, true)
	if got := all.share(other, false); len(got) != 1 || got[0] != early || other.Record.Timing.SharedWith != "" {
		t.Fatalf("the twins are %v, and the original has %+v", got, other.Record.Timing)
	}
	all.endPart()
	other.Forget()

	late := func(binary string) result.Record {
		v := builtAs("late", binary)
		if _, isDone := all.add(v); !isDone {
			t.Fatalf("the binary %s would be measured again", binary)
		}
		return v.Record
	}
	if r := late("b"); r.Timing.MedianNS != 200 || r.Timing.SharedWith != "other" || r.Comparison.Ratio != 2 || r.Comparison.Identical {
		t.Errorf("the twin of a variant has %+v and %+v", r.Timing, r.Comparison)
	}
	if r := late("a"); r.Timing.SharedWith != "baseline" || r.Comparison.Ratio != 1 || !r.Comparison.Identical {
		t.Errorf("the twin of the baseline has %+v and %+v", r.Timing, r.Comparison)
	}
	baseline.Record.Status, baseline.Record.Timing = result.Crashed, nil
	all.share(baseline, true)
	if r := late("a"); r.Status != result.Crashed || r.Timing != nil || r.Comparison != nil {
		t.Errorf("the twin of a baseline that has failed since is %+v", r)
	}
}
