package result

// An Objective is what a search makes as good as it can.
type Objective string

// The objectives. All but Time need no device.
const (
	Time      Objective = "time"
	Registers Objective = "registers"
	Spills    Objective = "spills"
	CodeSize  Objective = "size"
	Occupancy Objective = "occupancy" // the only one that is better when higher
)

// A Search tells how a tuned variant was found. The figures in its record come
// from a separate measurement afterwards, so a lucky trial does not bias them.
type Search struct {
	Strategy  string    `json:"strategy"` // "model", "random" or "exhaustive"
	Objective Objective `json:"objective"`
	// Options are the dimensions that were searched, and Points their combinations before constraints.
	Options []string `json:"options"`
	Points  float64  `json:"points"`
	// Dropped are the options that left the binary unchanged.
	Dropped []string `json:"dropped,omitempty"`
	// Trials are the evaluations, in order. No two have the same binary and launch.
	Trials []Trial `json:"trials"`
	// Confirmations counts the measurements after the trials: of finalists, and of the winner less a flag.
	Confirmations int `json:"confirmations"`
	// Library is the value of the suite key library that the winner needs, or empty for the stock one.
	Library string `json:"library,omitempty"`
	// Settings are the winner's choices that differ from stock, the largest Share first.
	Settings []Setting `json:"settings"`
	// Emulated is the status of a device-less winner on the emulator, or empty if it has not run there.
	Emulated Status `json:"emulated,omitempty"`
	// Present compares the winner with stock at the params in use today. It is nil unless the winner has others.
	Present *Present `json:"present,omitempty"`
	// Shared is nil unless all kernels have the same winner.
	Shared *Shared `json:"shared,omitempty"`
	// Load says how a program uses the winner. It is nil if nothing was built, and in the runs of early releases.
	Load *Load `json:"load,omitempty"`
}

// Shared says which part a kernel had in a search for one set of options.
type Shared struct {
	// HeldOut says that the search never saw the kernel.
	HeldOut bool `json:"held_out"`
	// MaxLoss is the fraction by which a kernel that was searched could get worse than stock.
	MaxLoss float64 `json:"max_loss"`
}

// A Present is a winner's objective over that of stock at other params, with a 95% interval for a time.
type Present struct {
	Params map[string]any `json:"params"`
	Ratio  float64        `json:"ratio"`
	Low    float64        `json:"ratio_low"`
	High   float64        `json:"ratio_high"`
}

// A Load says which binary a winner is, which build of a program it can stand in for, and how it was launched.
type Load struct {
	// File is the binary's name among the Build's Files.
	File string `json:"file"`
	// IL says that it goes to clCreateProgramWithIL, and not to clCreateProgramWithBinary.
	IL bool `json:"il"`
	// Options are for the clBuildProgram that follows.
	Options []string `json:"options"`
	// Source digests the text of the sources and their headers, wherever they lie.
	Source string `json:"source"`
	// SourceOptions are the kernel's own options, with the macros of its params and its flags.
	SourceOptions []string `json:"source_options"`
	// DriverStandard is the -cl-std option that a program's build implies if it has none. It is set where that matters.
	DriverStandard string `json:"driver_standard,omitempty"`
	// Launches has each timed launch once.
	Launches []Launch `json:"launches"`
}

// A Launch is a __kernel function with its geometry.
type Launch struct {
	Entry  string `json:"entry"`
	Global []int  `json:"global"`
	Local  []int  `json:"local"`  // nil if the driver chooses
	Offset []int  `json:"offset"` // nil if there is none
	// Memory lists the arguments that are buffers or images, counted from 0.
	Memory []int `json:"memory,omitempty"`
}

// A Trial is one evaluation of a search.
type Trial struct {
	// Choices holds the label of each option that is not at its first choice.
	Choices map[string]string `json:"choices"`
	Params  map[string]any    `json:"params,omitempty"`
	Status  Status            `json:"status"`
	Detail  string            `json:"detail,omitempty"`
	// Value is the objective's figure, nil for a trial that failed or was ruled
	// out. A time is a rough one, in nanoseconds.
	Value *float64 `json:"value,omitempty"`
}

// A Pending is the search of one kernel in an unfinished run.
type Pending struct {
	// Name is for people. Key changes with all that the trials depend on.
	Name      string    `json:"name"`
	Key       string    `json:"key"`
	Objective Objective `json:"objective"`
	// Trials are those so far. The first is of the stock variant.
	Trials []Trial `json:"-"`
}

// A Setting is one choice of a winner, with what it is worth.
type Setting struct {
	Option  string   `json:"option"` // one of the search's Options
	Choice  string   `json:"choice"` // its label
	Flags   []string `json:"flags,omitempty"`
	Library string   `json:"library,omitempty"`
	// Without is how many times worse the winner is when it lacks this setting
	// alone, with a 95% interval for a time. It is 0 if that variant fails.
	Without     float64 `json:"without"`
	WithoutLow  float64 `json:"without_low,omitempty"`
	WithoutHigh float64 `json:"without_high,omitempty"`
	// Unmeasured says that the time was up before Without was measured.
	Unmeasured bool `json:"unmeasured,omitempty"`
	// Share is its part of the sum of the logarithms of all settings' Without.
	Share float64 `json:"share"`
}
