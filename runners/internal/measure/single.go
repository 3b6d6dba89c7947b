package measure

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// Check launches one artifact on data. A *device.Fault says that it did not pass.
func (s *Session) Check(ctx context.Context, a *compiler.Artifact, data []spec.Data) error {
	_, err := s.checkAlone(ctx, &Member{Artifact: a}, data, false)
	return err
}

func (s *Session) checkAlone(ctx context.Context, m *Member, data []spec.Data, capture bool) (worker.Reply, error) {
	l := s.launchers[0]
	l.use(data)
	defer l.release(ctx, m)
	return l.check(ctx, m, capture)
}

// CaptureReference launches a member, and returns data with the member's output as the right answer
// wherever data has none. If the member fails, it returns the fault, which the member's outcome keeps.
func (s *Session) CaptureReference(ctx context.Context, m *Member, data []spec.Data) ([]spec.Data, error) {
	if err := s.pickBinary(ctx, m, data); err != nil {
		return nil, err
	} else if !m.ok() {
		return nil, cmp.Or(m.Artifact.Fault, m.outcome.Fault)
	}
	reply, err := s.checkAlone(ctx, m, data, true)
	if err != nil {
		return nil, cmp.Or(m.recordFault(err), err)
	}
	data = slices.Clone(data)
	for i, answer := range reply.Answers {
		if len(answer) > 0 {
			data[i].Want = answer
		}
	}
	return data, nil
}

func (m *Member) mustPick() bool {
	return m.ok() && m.outcome.Picked == nil && len(m.Artifact.Alternatives) > 0
}

// pickBinary chooses among a member's prebuilt binaries if several suit
// the device. It keeps the first that passes a checked launch.
func (s *Session) pickBinary(ctx context.Context, m *Member, data []spec.Data) error {
	if !m.mustPick() {
		return nil
	}
	failure := device.Fault{Status: result.LoadFailed}
	var reasons []string
	for _, candidate := range append([]*compiler.Artifact{m.Artifact}, m.Artifact.Alternatives...) {
		m.outcome.Picked, m.outcome.Resources = candidate.Preload(ctx), nil
		_, err := s.checkAlone(ctx, m, data, false)
		f, name := device.AsFault(err), filepath.Base(candidate.Build.Origin)
		if f == nil {
			m.outcome.Note = "of the files that suit the device, " + name + " is used"
			for _, reason := range reasons {
				m.outcome.Note += "; passed over " + reason
			}
			return err
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s): %s", name, f.Status, f.Summary()))
		if f.Status != result.LoadFailed && failure.Status != result.Wrong {
			failure.Status, failure.Cause = f.Status, f.Cause
		}
	}
	failure.Detail = "no file passes a checked launch\n" + strings.Join(reasons, "\n")
	return m.recordFault(&failure)
}
