// Package apply runs an unchanged program with the winners of a search (winners.go) in place of the
// driver's own builds. It can also compare their outputs (check.go) or their times (measure.go).
package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/intercept"
	"github.com/clgap/clgap/suite/result"
)

// A Request says which winners are used, and how.
type Request struct {
	intercept.Streams
	// Dir is the search's folder.
	Dir string
	// Command is the program with its arguments.
	Command []string
	// All uses the winners that were not faster too.
	All bool
	// Check runs both builds on each launch, and compares their outputs.
	Check bool
	// Rounds, unless 0, is how often the program is timed with and without the winners.
	Rounds int
	// Progress is told of each round.
	Progress func(done, total int, doing string)
}

// Run runs the program.
func (q *Request) Run(ctx context.Context) (_ *Report, err error) {
	run, winners, err := readWinners(q.Dir, q.All)
	if err != nil {
		return nil, err
	}
	program, err := intercept.Open(ctx, q.Command)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, program.Machine.Close()) }()
	a := &applier{Request: q, program: program, device: run.Device, winners: winners}
	if q.Rounds > 0 {
		return a.measure(ctx)
	}
	report, _, err := a.run(ctx, q.Streams, false)
	return report, err
}

type applier struct {
	*Request
	program *intercept.Program
	device  result.Device
	winners []*winner
}

// run runs the program once with the winners.
func (a *applier) run(ctx context.Context, streams intercept.Streams, timed bool) (*Report, *intercept.Outcome, error) {
	s := &swapper{applier: a, ctx: ctx, timed: timed}
	outcome, err := a.program.Run(intercept.Options{Streams: streams, Observer: s, Timed: timed})
	if err != nil {
		return nil, nil, err
	}
	report := &Report{Exit: outcome.Exit, Rows: []Row{}}
	count, builds := map[string]int{}, map[string]int{}
	for _, k := range outcome.Kernels {
		count[k.Entry]++
	}
	for _, k := range outcome.Kernels {
		row := s.swapOf(k).row()
		if builds[k.Entry]++; row.Kernel == "" && count[k.Entry] > 1 {
			row.Kernel = fmt.Sprintf("%s (build %d)", k.Entry, builds[k.Entry])
		}
		report.add(row)
	}
	return report, outcome, nil
}

// A swapper gives each kernel of one run its winner.
type swapper struct {
	*applier
	ctx   context.Context
	timed bool
	swaps sync.Map // of func() *swap, by kernel
}

// A swap is a kernel of the program with its winner, and any reason why that is not used.
type swap struct {
	*intercept.Kernel
	winner *winner
	// searched is the kernel's build in its winner's version of the language. It is nil if the winner is not used.
	searched *intercept.Build

	mu     sync.Mutex
	reason string
	checks Checks
}

func (s *swapper) swapOf(k *intercept.Kernel) *swap {
	find, _ := s.swaps.LoadOrStore(k, sync.OnceValue(func() *swap {
		sw := &swap{Kernel: k}
		if sw.winner, sw.reason = choose(s.device, s.winners, k); sw.reason != "" {
			return sw
		}
		searched := k.Build.Under(sw.winner.DriverStandard)
		if s.mayHaveState(searched, sw.winner) {
			sw.reason = "its source may have variables that outlive a launch, " +
				"which a second build would not share with the program's own"
		} else if sw.reason = sw.guard(); sw.reason == "" {
			sw.searched = searched
		}
		return sw
	}))
	return find.(func() *swap)()
}

// guard keeps the winner to the launches that it suits, or says why it cannot.
func (sw *swap) guard() (reason string) {
	launch := *sw.winner.launchOf(sw.Entry)
	for _, a := range sw.winner.assumptionsOf(sw.Entry) {
		if err := sw.Tally.Assume(a); err != nil {
			return err.Error()
		}
	}
	if len(sw.winner.Params) > 0 { // other params may mean another geometry
		sw.Tally.Restrict(launch)
	}
	return ""
}

// mayHaveState reports whether a source has program-scope variables, which came with OpenCL C 2.0.
func (s *swapper) mayHaveState(build *intercept.Build, w *winner) bool {
	if !slices.ContainsFunc(w.SourceOptions, func(option string) bool {
		return strings.HasPrefix(option, "-cl-std=") && !strings.HasPrefix(option, "-cl-std=CL1.")
	}) {
		return false
	}
	program, err := build.Signatures(s.ctx, nil)
	return err != nil || program.Broken || program.HasState
}

// Meet implements intercept.Observer.
func (s *swapper) Meet(c *intercept.Conversation, k *intercept.Kernel) {
	if s.timed {
		k.Tally.Timed.Store(1)
	}
	sw := s.swapOf(k)
	if sw.searched == nil {
		return
	}
	if err := c.Load(sw.winner.binary, sw.winner.IL, sw.winner.Options); err != nil {
		sw.mu.Lock()
		defer sw.mu.Unlock()
		sw.reason = "the driver did not load its winner: " + err.Error()
	} else if s.Check {
		k.Tally.ShowFrom.Store(1)
	}
}

func (sw *swap) row() Row {
	row := Row{Entry: sw.Entry, Launches: sw.Tally.Launches.Load(), ReplacedLaunches: sw.Tally.Replaced.Load(),
		Reason: sw.reason}
	w := sw.winner
	if row.Replaced = row.ReplacedLaunches > 0; w == nil {
		return row
	}
	if row.Kernel, row.Compiler, row.Flags = w.Kernel, w.Compiler, w.Flags; w.Comparison != nil {
		row.Ratio = w.Comparison.Ratio
	}
	if row.Assumptions = w.assumptionsOf(sw.Entry); row.Replaced {
		row.Warning = w.warning()
	}
	if sw.checks != (Checks{}) {
		row.Checks = &sw.checks
	}
	switch {
	case row.Reason != "" || row.ReplacedLaunches >= row.Launches || row.Checks != nil && row.Checks.Skipped > 0:
	case len(w.Params) > 0:
		row.Reason = "its winner at " + wording.Params(w.Params) + " serves only launches with " +
			pin.Geometry(*w.launchOf(sw.Entry))
	case row.Assumptions != nil:
		row.Reason = "some launches do not meet its winner's assumptions, which --format json lists"
	default:
		row.Reason = "some launches use shared virtual memory, or the driver refused them with the winner"
	}
	return row
}
