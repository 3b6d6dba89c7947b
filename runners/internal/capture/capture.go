// Package capture turns the launches of an unchanged program into a suite. While the program runs,
// one launch of each kernel is recorded (recorder.go) into a folder (folder.go). Afterwards each is
// replayed under the driver's own compiler (replay.go), and written as a kernel's table (suite.go).
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/intercept"
)

// A Request says what is captured, and where to.
type Request struct {
	intercept.Streams
	// Command is the program with its arguments.
	Command []string
	Out     string
	// Kernels, if any, are patterns for the names of the __kernel functions to record.
	Kernels []string
	// Launch, unless 0, is the launch of each kernel to record, counted from 1.
	Launch uint64
	// MaxDisk bounds the recorded data and sources.
	MaxDisk limit.Bytes
	// Progress is told of each replay.
	Progress func(done, total int, doing string)
}

// Run runs the program and writes the suite. If a signal ends the program, what it has launched is still written.
func (q *Request) Run(ctx context.Context) (_ *Report, err error) {
	for _, pattern := range q.Kernels {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--kernel %q: %w; write a name, or a pattern such as 'gemm*'", pattern, err)
		}
	}
	program, err := intercept.Open(ctx, q.Command)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, program.Machine.Close()) }()
	out, err := openFolder(q.Out)
	if err != nil {
		return nil, err
	}
	defer out.close()
	r := &recorder{Request: q, out: out, subjects: map[*intercept.Kernel]*subject{}}
	outcome, err := program.Run(intercept.Options{Streams: q.Streams, Observer: r, Timed: true})
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	report, subjects := newReport(outcome), r.ranked(outcome)
	replayer := &replayer{machine: program.Machine, out: out}
	suite := newSuite(q.Command, out)
	for i, s := range subjects {
		q.Progress(i, len(subjects), "replaying "+s.row.Kernel)
		if s.kept != nil {
			c, err := replayer.replay(ctx, s)
			if c != nil {
				err = suite.add(s, c)
			}
			if err != nil {
				return nil, err
			}
		}
		report.add(s.row)
	}
	report.DeviceIndex = replayer.firstIndex
	return report, suite.save(report)
}

// ranked names the kernels that were launched, and returns them with the greatest device time first.
func (r *recorder) ranked(outcome *intercept.Outcome) (subjects []*subject) {
	builds, total := map[string]int{}, outcome.DeviceTime()
	for _, k := range outcome.Kernels {
		s := r.subjects[k]
		s.row = Row{Kernel: k.Entry, Entry: k.Entry, Device: k.Device.Name, Launches: k.Tally.Launches.Load(),
			DeviceNS: k.Tally.Time().Nanoseconds(), Share: float64(k.Tally.Time()) / float64(max(1, total))}
		if builds[k.Entry]++; builds[k.Entry] > 1 {
			s.row.Kernel += fmt.Sprint("-", builds[k.Entry])
		}
		if s.kept == nil {
			s.row.Reason = cmp.Or(s.reason, fmt.Sprintf("it has no launch number %d", r.Launch))
		}
		subjects = append(subjects, s)
	}
	slices.SortStableFunc(subjects, func(a, b *subject) int { return cmp.Compare(b.row.DeviceNS, a.row.DeviceNS) })
	return subjects
}
