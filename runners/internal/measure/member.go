package measure

import (
	"cmp"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// A Member is an artifact that takes part in a measurement. It holds
// that measurement's state, so make a new one for each measurement.
type Member struct {
	// ID names it in the outcomes of its duplicates.
	ID       string
	Artifact *compiler.Artifact
	// GiveUp, unless 0, is the time above which the member gets only two rounds.
	GiveUp time.Duration
	// Swept says that it is one of many, so that it needs less precision if it is plainly behind another.
	Swept bool
	// Apart says to measure the member even if another has the same binary.
	Apart bool

	outcome  Outcome
	precheck *precheck // a first check that is not in the outcome yet
	retry    proc.Retry
}

// An Outcome is what launching an artifact showed. It is empty for one that did not build.
type Outcome struct {
	Fault *device.Fault // nil if it passed
	// Picked is the one of several prebuilt binaries that was launched, and Note says why.
	Picked *compiler.Artifact
	Note   string
	// Resources is set if the driver's load reported more than the build did.
	Resources  *result.Resources
	Check      *result.Check
	Timing     *result.Timing
	Comparison *result.Comparison
	Warnings   []string
}

// artifact returns the binary that is launched.
func (m *Member) artifact() *compiler.Artifact { return cmp.Or(m.outcome.Picked, m.Artifact) }

func (m *Member) kernelCase() *spec.Case { return m.Artifact.Variant.Case() }

func (m *Member) ok() bool { return m.Artifact.Fault == nil && m.outcome.Fault == nil }

// recordFault puts a fault into the outcome, and returns any other error.
func (m *Member) recordFault(err error) error {
	f, err := device.Split(err)
	if f != nil {
		m.outcome.Fault, m.outcome.Timing, m.outcome.Comparison = f, nil, nil
	}
	return err
}

func (m *Member) warnOfRetry(first error) {
	m.outcome.Warnings = append(m.outcome.Warnings,
		"it passed in a fresh worker, after a first try that ended so: "+first.Error())
}
