package apply

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/runners/internal/intercept"
	"github.com/clgap/clgap/runners/internal/measure/sampling"
	"github.com/clgap/clgap/suite/result"
)

// A Measurement compares whole runs of the program with the winners and without.
type Measurement struct {
	Rounds int `json:"rounds"`
	// Device is nil if the driver gives no times.
	Device   *Gain    `json:"device"`
	Wall     *Gain    `json:"wall"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Gain is the time with the winners over the time without, with its 95% interval.
type Gain struct {
	WithoutNS float64        `json:"without_ns"` // the median, as is the next
	WithNS    float64        `json:"with_ns"`
	Ratio     float64        `json:"ratio"`
	Low       float64        `json:"ratio_low"`
	High      float64        `json:"ratio_high"`
	Verdict   result.Verdict `json:"verdict"`
}

// The ways in which the program runs in each round.
const (
	alone       = iota // for the wall time that its users know
	stock              // under the interposer, for the device's time
	withWinners        // for both
	ways
)

// measure runs the program once for the user, which also fills the caches, and then in rounds with its output dropped.
func (a *applier) measure(ctx context.Context) (*Report, error) {
	input := filepath.Join(a.program.Machine.Supervisor.Scratch(), "input")
	streams, err := tee(a.Streams, input)
	if err != nil {
		return nil, err
	}
	report, _, err := a.run(ctx, streams, false)
	if err != nil || report.Exit != 0 || report.Replaced == 0 {
		return report, err
	}
	var outcomes [ways][]*intercept.Outcome
	for round := range a.Rounds {
		a.Progress(round, a.Rounds, "timing the program")
		for _, way := range rand.Perm(ways) {
			outcome, err := a.runQuietly(ctx, way, input)
			switch {
			case err != nil || ctx.Err() != nil:
				return nil, cmp.Or(ctx.Err(), err)
			case outcome.Exit != 0:
				return nil, fmt.Errorf("the program exited with %d in round %d; "+
					"--measure needs one that can be run again", outcome.Exit, round+1)
			}
			outcomes[way] = append(outcomes[way], outcome)
		}
	}
	wall := func(o *intercept.Outcome) time.Duration { return o.Wall }
	report.Measurement = &Measurement{
		Rounds: a.Rounds, Wall: gain(outcomes[alone], outcomes[withWinners], wall),
		Device: gain(outcomes[stock], outcomes[withWinners], (*intercept.Outcome).DeviceTime),
	}
	if !slices.EqualFunc(outcomes[stock], outcomes[withWinners], sameLaunches) {
		report.Measurement.Warnings = []string{"The number of launches differs from run to run, as in a program " +
			"that runs for a set time. The times then compare different work: go by the program's own figures."}
	}
	return report, nil
}

func sameLaunches(a, b *intercept.Outcome) bool {
	count := func(o *intercept.Outcome) (launches uint64) {
		for _, k := range o.Kernels {
			launches += k.Tally.Launches.Load()
		}
		return launches
	}
	return count(a) == count(b)
}

// tee returns streams whose input is also copied to a file, for the later runs.
func tee(streams intercept.Streams, path string) (intercept.Streams, error) {
	kept, err := os.Create(path)
	if err != nil {
		return streams, err
	}
	from := streams.Stdin
	// The program gets a file, so that its end does not wait for the end of the input.
	r, w, err := os.Pipe()
	go func() {
		_, _ = io.Copy(io.MultiWriter(kept, w), from) // the program need not read it all
		_, _ = kept.Close(), w.Close()
	}()
	streams.Stdin = r
	return streams, err
}

func (a *applier) runQuietly(ctx context.Context, way int, input string) (*intercept.Outcome, error) {
	f, err := os.Open(input)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	runner := *a
	switch way {
	case alone:
		return a.program.Run(intercept.Options{Streams: intercept.Streams{Stdin: f}})
	case stock:
		runner.winners = nil
	}
	_, outcome, err := runner.run(ctx, intercept.Streams{Stdin: f}, true)
	return outcome, err
}

// leastEffect is the smallest difference that is called faster or slower, as in a run.
const leastEffect = 0.02

func gain(without, with []*intercept.Outcome, of func(*intercept.Outcome) time.Duration) *Gain {
	var before, after []int64
	var logs []float64
	for i := range with {
		before, after = append(before, int64(of(without[i]))), append(after, int64(of(with[i])))
		if before[i] == 0 || after[i] == 0 {
			return nil
		}
		logs = append(logs, math.Log(float64(after[i])/float64(before[i])))
	}
	c := sampling.Ratio(logs, leastEffect)
	return &Gain{stats.Median(before), stats.Median(after), c.Ratio, c.Low, c.High, c.Verdict}
}
