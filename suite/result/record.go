package result

// Status is what became of a variant.
type Status string

// The statuses. Only an OK record has a time.
const (
	OK           Status = "ok"
	Wrong        Status = "wrong"
	BuildFailed  Status = "build_failed"
	LoadFailed   Status = "load_failed"
	LaunchFailed Status = "launch_failed"
	Crashed      Status = "crashed"
	Timeout      Status = "timeout"
	Unsupported  Status = "unsupported"
)

// Verdict places a ratio's interval against the least effect.
type Verdict string

// The verdicts.
const (
	Faster       Verdict = "faster"
	Slower       Verdict = "slower"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
)

// A Record is the outcome of one variant: a kernel at some parameters, built
// by one compiler with some flags.
type Record struct {
	// ID names the variant, and is the same in every run.
	ID string `json:"id"`
	// Key digests everything that the outcome depends on.
	Key    string `json:"key"`
	Kernel string `json:"kernel"`
	// File is the kernel's source, in a run that only builds.
	File     string         `json:"file,omitempty"`
	Params   map[string]any `json:"params"`   // numbers are read back as json.Number
	Compiler string         `json:"compiler"` // the Name of one of the run's Compilers
	// Language is "cuda" or "hip" for a kernel that is built and launched as that, and "" for OpenCL C.
	Language string `json:"language,omitempty"`
	// Target is set in a run that only builds, which can have several.
	Target string   `json:"target,omitempty"`
	Flags  []string `json:"flags"`
	// Relaxed lists the OpenCL options that relax floating-point rules for this variant and for its baseline alike.
	Relaxed []string `json:"relaxed,omitempty"`
	// Baseline is the ID of the variant that this one is compared with. A
	// baseline names itself.
	Baseline string `json:"baseline"`
	// Swept says that the variant is one of several combinations of
	// parameters or flags, where a failure is no surprise.
	Swept bool `json:"swept,omitempty"`

	// Launch digests the launches and the buffers, and is the same on every machine.
	Launch string `json:"launch,omitempty"`
	Work   *Work  `json:"work,omitempty"` // nil where the suite gives none

	Status   Status   `json:"status"`
	Detail   string   `json:"detail"` // the cause and remedy of any other status than OK
	Warnings []string `json:"warnings,omitempty"`

	// Search is set on a variant that a search has tuned. Its flags differ from kernel to kernel.
	Search *Search `json:"search,omitempty"`
	// Specialized says that the search could also assume things of the launches. Assumptions are those that it kept.
	Specialized bool         `json:"specialized,omitempty"`
	Assumptions []Assumption `json:"assumptions,omitempty"`

	Build      Build       `json:"build"`
	Check      *Check      `json:"check,omitempty"`      // nil if no output was compared
	Timing     *Timing     `json:"timing,omitempty"`     // nil unless OK and timed on real hardware
	Comparison *Comparison `json:"comparison,omitempty"` // nil for a baseline, and unless both were timed
}

// Work is what one timed execution gets done. A figure that is not given is 0.
type Work struct {
	Bytes float64 `json:"bytes,omitempty"` // moved to or from global memory
	Flops float64 `json:"flops,omitempty"` // floating-point operations
	Ops   float64 `json:"ops,omitempty"`   // other operations
}

// Build says how a variant's binary was made.
type Build struct {
	// Commands are argument lists, run in order in a folder with the sources.
	Commands [][]string `json:"commands,omitempty"`
	Log      string     `json:"log,omitempty"`
	SHA256   string     `json:"sha256,omitempty"` // of the binary
	Origin   string     `json:"origin,omitempty"` // the prebuilt file that it comes from
	// Inputs digests all that the binary is built from: sources, options and tools.
	Inputs string `json:"inputs,omitempty"`
	// Sources is the folder, relative to the run's, in which Commands give the binary again.
	Sources string `json:"sources,omitempty"`
	// Files are what the run kept of the build, relative to its folder.
	Files []string `json:"files,omitempty"`
	// Entry is the kernel whose Resources these are, with any template's arguments. It is empty for OpenCL C.
	Entry string `json:"entry,omitempty"`
	// CompileNS is the processor time that the compiler took for the whole file. It is 0 if that was not measured.
	CompileNS int64      `json:"compile_ns,omitempty"`
	Resources *Resources `json:"resources,omitempty"` // nil where the toolchain reports none
}

// Check says what a variant's output was compared with, and how far off it was.
type Check struct {
	// Reference is "expect" (the suite's values), "go" (the corpus's Go
	// reference) or "baseline" (the baseline compiler's output). Where the
	// outputs differ in this, it is "expect+baseline".
	Reference string `json:"reference"`
	// Weak says that a useless result, such as no change or all zeros, would pass for every output.
	Weak bool `json:"weak,omitempty"`
	// The largest errors among finite floating-point components.
	MaxAbsError float64 `json:"max_abs_error"`
	MaxRelError float64 `json:"max_rel_error"`
	MaxULPError uint64  `json:"max_ulp_error"`
}

// Timing holds a variant's device times.
type Timing struct {
	MedianNS float64 `json:"median_ns"` // in nanoseconds, as are the rounds
	// RoundsNS holds the time of every timed launch, round by round.
	RoundsNS [][]int64 `json:"rounds_ns"`
	// SharedWith is the ID of a variant with the same binary, whose
	// measurement this one repeats.
	SharedWith string `json:"shared_with,omitempty"`
	// Conditions is nil unless the device is a GPU that reports them.
	Conditions *Conditions `json:"conditions,omitempty"`
}

// Conditions are a GPU's state as the rounds of a timing ended. Zero means not known.
type Conditions struct {
	ClockMHz       int `json:"clock_mhz,omitempty"`
	MemoryClockMHz int `json:"memory_clock_mhz,omitempty"`
	TemperatureC   int `json:"temperature_c,omitempty"`
	// Throttled lists what held the clock down: power_cap, thermal, power_brake or hardware_slowdown.
	Throttled []string `json:"throttled,omitempty"`
}

// Comparison is a variant's time over its baseline's: above 1 is slower.
type Comparison struct {
	Ratio   float64 `json:"ratio"`
	Low     float64 `json:"ratio_low"` // the 95% interval
	High    float64 `json:"ratio_high"`
	Verdict Verdict `json:"verdict"`
	// Identical says that both binaries have the same bytes, so the ratio is exactly 1.
	Identical bool `json:"identical,omitempty"`
	// Baseline holds the baseline's times in the same rounds.
	Baseline Timing `json:"baseline"`
}
