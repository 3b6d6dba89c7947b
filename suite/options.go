package suite

import (
	"errors"
	"runtime"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// Options say where and how a suite runs. The zero value gives the defaults.
type Options struct {
	// Device is an index, part of a name, emu:PROCESSOR or oclgrind; empty means the first GPU, else the CPU.
	Device string
	// Targets, if any, are processors such as gfx942 to build for. The run then
	// launches nothing, and records the listings and resources of each build.
	Targets []string
	// Out is the run's folder; empty means "clgap-results".
	Out string
	// Kernels are patterns, as for path.Match, that choose among the suite's kernels.
	Kernels []string
	// Tags, if any, keep only the kernels that have one of them.
	Tags []string
	// Shards, unless 0, splits the run into that many parts, of which only Shard,
	// counted from 1, is done. Merge joins them.
	Shard, Shards int
	// Jobs is the number of builds at a time; 0 means one for each core.
	Jobs int
	// NoCache builds every variant again, and keeps nothing in the build cache.
	NoCache bool
	// Method is nil for DefaultMethod. To change a setting, start from that.
	Method *result.Method
	// DryRun builds and writes nothing, and looks for the device only if one is
	// named or the suite's sizes depend on it. The run that comes back has only
	// Records: the variants, with no Status. Of a search, they are those that it starts from.
	DryRun bool

	// Progress, if set, is told what the run is doing, by one goroutine at a time.
	Progress func(Progress)
	// Render, if set, is called with all records before the folder is marked as
	// finished, so that a run whose reports could not be written is resumed.
	Render func(*result.Run) error
}

// Progress is the state of a run.
type Progress struct {
	Done, Total int    // records; Total is 0 until the plan is made
	Doing       string // such as "building sgemm"
	// Share is the part of a search's work that seems to be done, since its records come late. It is 0 for a run.
	Share float64
	Note  string // if not empty, news that is worth a line of its own
}

// DefaultMethod returns a new copy of the settings that docs/method.md describes.
func DefaultMethod() *result.Method {
	return &result.Method{
		Seed:        1,
		Warmup:      100 * time.Millisecond,
		MinRounds:   10,
		Precision:   0.005,
		MaxTime:     200 * time.Millisecond,
		LeastEffect: 0.02,

		BehindRounds: 4,
	}
}

// complete fills in the defaults and checks the rest.
func (o *Options) complete() error {
	if o.Out == "" {
		o.Out = spec.DefaultFolder
	}
	if o.Jobs == 0 {
		o.Jobs = runtime.GOMAXPROCS(0)
	}
	if o.Method == nil {
		o.Method = DefaultMethod()
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	switch m := o.Method; {
	case o.Jobs < 0:
		return errors.New("--jobs must be at least 1")
	case o.Shards < 0 || o.Shard > o.Shards || o.Shard < min(1, o.Shards):
		return errors.New("--shard I/N needs an I from 1 to N")
	case m.MinRounds < 3 || m.BehindRounds != 0 && m.BehindRounds < 3:
		return errors.New("--min-rounds must be at least 3: fewer give no useful interval")
	case m.Warmup < 0 || m.MaxTime < 0:
		return errors.New("--warmup and --max-time cannot be negative")
	case !(m.Precision >= 0 && m.Precision < 1 && m.LeastEffect >= 0 && m.LeastEffect < 1):
		return errors.New("--precision and --least-effect must be from 0% to below 100%")
	}
	return nil
}
