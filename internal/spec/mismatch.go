package spec

// A Mismatch says how an output differs from the right answer.
type Mismatch struct {
	Count  int    // components outside the tolerance; 0 if the output passes
	Detail string // the first few of them; empty if the output passes

	// The largest errors among the floating-point components where both values
	// are finite, whether or not they pass. MaxRel is relative to the wanted
	// value or the typical magnitude of the values like it, whichever is larger, so that a sum
	// that cancels to almost nothing does not drown the figure.
	// They are always finite, so that JSON can hold them.
	MaxAbs, MaxRel float64
	MaxULP         uint64
}
