// Package defaults holds the values that package suite falls back on and the command line shows in its help.
package defaults

const (
	// Out is the folder of a run that names none.
	Out = "clgap-results"
	// Budget is the number of evaluations of a search with no other limit.
	Budget = 100
)
