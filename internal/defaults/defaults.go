// Package defaults holds the names and values that package suite uses unasked, and that others must know too.
package defaults

const (
	// Out is the folder of a run that names none.
	Out = "clgap-results"
	// Journal is the file in a run's folder that holds its records.
	Journal = "results.jsonl"
	// Budget is the number of evaluations of a search with no other limit.
	Budget = 100
)
