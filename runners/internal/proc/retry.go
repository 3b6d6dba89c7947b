package proc

// A Retry grants a piece of work one second try. Whatever fails for a reason
// that may lie outside it, such as a kill or a worker that earlier work harmed,
// gets that one try and no more. The zero value is ready.
type Retry struct{ used bool }

// Allow reports whether to try again after a try whose failure may be transient.
func (r *Retry) Allow(mayBeTransient bool) bool {
	allowed := mayBeTransient && !r.used
	r.used = r.used || allowed
	return allowed
}
