package spec

import "time"

const (
	// DefaultFolder is where a run keeps its results if the user names no folder.
	DefaultFolder = "clgap-results"
	// JournalFile is the file in a run's folder that holds its records.
	JournalFile = "results.jsonl"
	// ComparisonFile is the JSON that `clgap compare --out` writes.
	ComparisonFile = "compare.json"
	// DefaultBudget is the number of evaluations of a search with no other limit.
	DefaultBudget = 100
	// DefaultBuildTimeout is the deadline of a build, for a kernel that sets none.
	DefaultBuildTimeout = 2 * time.Minute
	// DefaultLaunchTimeout is that of a launch.
	DefaultLaunchTimeout = 10 * time.Second
)

// The files by which a capture's folder is known.
const (
	CaptureSuite   = "suite.toml"
	CaptureSummary = "capture.json"
)
