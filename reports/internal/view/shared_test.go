package view

import (
	"strings"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestASharedSearchSaysIfItsGainIsNotConfirmed(t *testing.T) {
	for ratio, isConfirmed := range map[float64]bool{0.9: true, 0.995: false, 1.1: false} {
		timed := func(binary string, ratio float64) result.Record {
			return result.Record{Status: result.OK, Baseline: "base", Build: result.Build{SHA256: binary},
				Timing:     &result.Timing{MedianNS: ratio},
				Comparison: &result.Comparison{Ratio: ratio, Low: ratio * 0.99, High: ratio * 1.01}}
		}
		tuned := &Row{Record: timed("tuned", ratio), Stock: &Row{Record: timed("stock", 1)}}
		tuned.Search = &result.Search{Objective: result.Time, Shared: &result.Shared{MaxLoss: 0.05},
			Settings: []result.Setting{{Flags: []string{"-O2"}}}}
		answer := strings.Join((&View{Tuned: []*Row{tuned}}).sharedAnswer(), " ")
		if !strings.Contains(answer, "are -O2") || strings.Contains(answer, "does not confirm") == isConfirmed {
			t.Errorf("at %v times stock's time: %s", ratio, answer)
		}
	}
}
