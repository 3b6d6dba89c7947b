package spec

// An Assumption is something that a specialised build takes for granted of each launch of one
// __kernel function. result.Assumption documents the fields.
type Assumption struct {
	Kind, Entry string
	Args        []int
	Names       []string
	Value       string
	Sizes       []int
	Text        string
}

// The kinds of assumption.
const (
	NoOverlap  = "no_overlap"
	Aligned    = "aligned"
	Pinned     = "value"
	LocalSize  = "local"
	Regrouped  = "regrouped"
	GlobalSize = "global"
	NoOffset   = "no_offset"
	SmallIDs   = "small_ids"
)

// Alignment is the multiple of bytes at which an Aligned buffer starts.
const Alignment = 16

// MostID is the bound of SmallIDs.
const MostID = 1<<31 - 1

// AssumedArgs is how many of a function's first arguments an assumption can name.
const AssumedArgs = 64

// A Specialization is the assumptions of a case, with the text that gives them to a compiler.
type Specialization struct {
	Assumptions []Assumption
	// Steps are the launches as the program has them, before any is regrouped.
	Steps []Step
	// Before and After go around the kernel's sources.
	Before, After string
}
