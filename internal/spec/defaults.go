package spec

const (
	// DefaultFolder is where a run keeps its results if the user names no folder.
	DefaultFolder = "clgap-results"
	// JournalFile is the file in a run's folder that holds its records.
	JournalFile = "results.jsonl"
	// DefaultBudget is the number of evaluations of a search with no other limit.
	DefaultBudget = 100
)
