// Package result defines the record of a run and reads it back from the
// results.jsonl in a run's folder. Every report is made from it.
//
// The JSON names are those of the file. A later release reads what this one
// wrote, and may add fields, and values of the types that have constants.
package result

import (
	"fmt"
	"strings"
	"time"
)

// A Run is a suite's outcome on one device.
type Run struct {
	Version   string     `json:"version"` // of clgap
	Started   time.Time  `json:"started"`
	Suite     string     `json:"suite"`              // the file's path; empty for the embedded suite
	WorkDir   string     `json:"work_dir,omitempty"` // the working folder, from which a relative Suite starts
	Commit    string     `json:"commit,omitempty"`   // of the git checkout that holds the suite, or the working folder
	Shard     *Shard     `json:"shard,omitempty"`    // nil for a whole run
	Device    Device     `json:"device"`
	Compilers []Compiler `json:"compilers"` // the first is the baseline
	Method    Method     `json:"method"`
	Warnings  []string   `json:"warnings,omitempty"`
	// Paths are the files and folders that were built, if the run has no suite's kernels.
	Paths []string `json:"paths,omitempty"`
	// Plan lists the Key of every record that the finished run has, in order.
	Plan []string `json:"plan"`

	// Records are in the order of Plan. An unfinished run lacks some.
	Records []Record `json:"-"`
	// Finished says that the run came to its end, with every record of Plan.
	Finished bool `json:"-"`
	// Pending has the searches of a run that is not finished.
	Pending []Pending `json:"-"`
	// Dir is the folder that Read found the run in, from which a Build's Files start.
	Dir string `json:"-"`
}

// A Shard says which part of a run this is.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Suite digests the variants and sources of the whole run, and is the same on every machine.
	Suite string `json:"suite"`
	// Places holds, for each key of the shard's Plan, its place in the whole run's.
	Places []int `json:"places"`
}

// Device identifies what the kernels ran on.
type Device struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"` // "gpu", "cpu" or "emulator"; "none" in a run that only builds
	Platform string `json:"platform,omitempty"`
	Driver   string `json:"driver,omitempty"` // its version
	Target   string `json:"target,omitempty"` // what LLVM builds for, such as "sm_90"
	// Board and ComputeUnits tell apart GPUs that share a name. Only AMD's
	// drivers name a board, and the runs of early releases have neither.
	Board        string `json:"board,omitempty"`
	ComputeUnits int    `json:"compute_units,omitempty"`
	// PCI is the card's address, such as "0000:c1:00.0". It says where the card is, and not what it is.
	PCI string `json:"pci,omitempty"`
}

// Alike reports whether two devices are the same model, whatever their drivers and addresses.
// A board or a count of compute units that only one of them records is no difference.
func (d Device) Alike(other Device) bool {
	return d.Name == other.Name && d.Kind == other.Kind && d.Target == other.Target &&
		(d.Board == other.Board || d.Board == "" || other.Board == "") &&
		(d.ComputeUnits == other.ComputeUnits || d.ComputeUnits == 0 || other.ComputeUnits == 0)
}

// Model returns the name with what is known of the board, as in "gfx942 (AMD Instinct MI300X, 304 CUs)".
func (d Device) Model() string {
	var facts []string
	if d.Board != "" {
		facts = append(facts, d.Board)
	}
	if d.ComputeUnits > 0 {
		facts = append(facts, fmt.Sprintf("%d CUs", d.ComputeUnits))
	}
	if facts == nil {
		return d.Name
	}
	return d.Name + " (" + strings.Join(facts, ", ") + ")"
}

// Compiler identifies the tools behind one compiler table of the suite.
type Compiler struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"`              // "vendor", "llvm", "comgr", "nvcc" or "binary"
	Target  string `json:"target,omitempty"`  // in a run that only builds, each target has its own tools
	Version string `json:"version"`           // such as "clang 22.1.8"
	Path    string `json:"path,omitempty"`    // the executable or shared library
	Library string `json:"library,omitempty"` // the builtin library
	Format  string `json:"format,omitempty"`  // of the binaries, such as "PTX"
	// Language is "cuda" or "hip" for the tools of those kernels. Each language has its own, and that of
	// OpenCL C is "".
	Language string `json:"language,omitempty"`
	// Assembler is the ptxas that turns PTX into the binaries, unless the driver does that.
	Assembler string `json:"assembler,omitempty"`
	// FloatMode says how it rounds where no flag says otherwise, if that is not what OpenCL C demands.
	FloatMode string `json:"float_mode,omitempty"`
	// FromCommandLine says that --clang or --flags made it from the suite's first LLVM compiler.
	FromCommandLine bool `json:"from_command_line,omitempty"`
	// LibraryFiles maps each file of the builtin library to its SHA-256.
	LibraryFiles map[string]string `json:"library_files,omitempty"`
}

// Method holds the settings of a measurement.
type Method struct {
	Seed      uint64 `json:"seed"`                 // of the random inputs, the order within rounds and a search
	CheckOnly bool   `json:"check_only,omitempty"` // nothing is timed
	ColdCache bool   `json:"cold_cache,omitempty"` // the device's caches are flushed before each launch
	// Warmup is how long a group of variants runs before it is timed.
	Warmup time.Duration `json:"warmup_ns"`
	// After MinRounds, a variant is timed until its interval is within
	// ±Precision (a fraction), or it has held the device for MaxTime.
	MinRounds int           `json:"min_rounds"`
	Precision float64       `json:"precision"`
	MaxTime   time.Duration `json:"max_time_ns"`
	// BehindRounds, unless 0, replaces MinRounds for a variant of a sweep that
	// is plainly behind another, and has held the device for a tenth of MaxTime.
	BehindRounds int `json:"behind_rounds,omitempty"`
	// LeastEffect is the smallest difference (a fraction) that is called faster or slower.
	LeastEffect float64 `json:"least_effect"`
}

// Holds reports whether no output was wrong and no variant outside a sweep
// failed. What a device does not support is no failure, but a finished run
// that is no shard must have some variant that is OK: else it shows nothing.
func (r *Run) Holds() bool {
	someOK := false
	for i := range r.Records {
		switch rec := &r.Records[i]; {
		case rec.Status == OK:
			someOK = true
		case rec.Status == Wrong, !rec.Swept && rec.Status != Unsupported:
			return false
		}
	}
	return someOK || !r.Finished || r.Shard != nil
}
