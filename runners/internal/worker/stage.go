package worker

import "time"

// A Stage is a part of a request with a deadline of its own.
type Stage struct {
	What   string // a noun phrase, for the detail of a crash or a timeout
	Limit  time.Duration
	Remedy string // for a timeout
	Builds bool   // the worker's memory is watched
}

// The stages whose length does not depend on a variant.
var (
	Starting     = Stage{What: "the driver's start", Limit: time.Minute}
	Transferring = Stage{What: "the copying and comparing of buffers", Limit: 5 * time.Minute}
)

// Building is the stage in which a driver compiles source or loads a binary.
func Building(what string, limit time.Duration) Stage {
	return Stage{What: what, Limit: limit, Remedy: "if it is only slow, raise timeout.build", Builds: true}
}

// Launching is the stage in which a kernel runs.
func Launching(entry string, limit time.Duration) Stage {
	return Stage{What: "the launch of " + entry, Limit: limit,
		Remedy: "if it is only slow, or the driver generates code at the first launch as PoCL does, " +
			"raise timeout.launch"}
}
