package spec

import "time"

const (
	// DefaultFolder is where a run keeps its results if the user names no folder.
	DefaultFolder = "clgap-results"
	// JournalFile is the file in a run's folder that holds its records.
	JournalFile = "results.jsonl"
	// DefaultBudget is the number of evaluations of a search with no other limit.
	DefaultBudget = 100
	// DefaultBuildTimeout and DefaultLaunchTimeout are the deadlines of a kernel that sets none.
	DefaultBuildTimeout, DefaultLaunchTimeout = 2 * time.Minute, 10 * time.Second
)
