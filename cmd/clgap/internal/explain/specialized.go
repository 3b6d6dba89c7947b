package explain

import (
	"fmt"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/suite/result"
)

// Specialized is what assumptions about a kernel's launches have gained.
type Specialized struct {
	// Sides are the searched compiler, and then the baseline's under the same assumptions.
	Sides       []Side              `json:"sides"`
	Assumptions []result.Assumption `json:"assumptions"`
	// Edits would give the assumptions to any compiler.
	Edits []string `json:"edits"`
}

func (e *Explanation) findSpecialized() {
	for i := range e.run.Records {
		rec := &e.run.Records[i]
		if rec.Assumptions == nil || rec.Baseline != e.Baseline.ID || rec.Status != result.OK {
			continue
		}
		if e.Specialized == nil {
			e.Specialized = &Specialized{Assumptions: rec.Assumptions, Edits: pin.Edits(rec)}
		}
		e.Specialized.Sides = append(e.Specialized.Sides, sideOf(rec))
	}
}

// assumed returns the lines that say what the assumptions gain, and how to keep that.
func (e *Explanation) assumed() []string {
	if e.Specialized == nil {
		return nil
	}
	var gains []string
	for _, s := range e.Specialized.Sides {
		if s.Ratio > 0 {
			gains = append(gains, fmt.Sprintf("%s takes %s the time of %s without them.",
				s.Compiler, interval(s.Ratio, s.Low, s.High), e.Baseline.Compiler))
		}
	}
	return append(section("Under assumptions about its launches", gains),
		section("To make that permanent, if it holds for all of the program's launches", e.Specialized.Edits)...)
}
