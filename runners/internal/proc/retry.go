package proc

// A Retry allows a piece of work one second try. It is for failures that may come from outside
// the work, such as a kill, or a worker that earlier work has damaged. The zero value is ready.
type Retry struct{ used bool }

// Allow reports whether to try again after a try whose failure may be transient.
func (r *Retry) Allow(mayBeTransient bool) bool {
	allowed := mayBeTransient && !r.used
	r.used = r.used || allowed
	return allowed
}
