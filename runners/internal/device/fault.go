package device

import (
	"errors"
	"fmt"

	"github.com/clgap/clgap/suite/result"
)

// A Fault ends one variant and goes into its record. Any other error means
// that clgap itself cannot go on.
type Fault struct {
	Status result.Status
	Detail string
	// Contained says that nothing points to damage outside the variant's own outputs.
	Contained bool
}

func (f *Fault) Error() string { return f.Detail }

// Faultf returns a Fault with a formatted detail.
func Faultf(status result.Status, format string, args ...any) *Fault {
	return &Fault{Status: status, Detail: fmt.Sprintf(format, args...)}
}

// AsFault returns the Fault in err, or nil.
func AsFault(err error) *Fault {
	f, _ := errors.AsType[*Fault](err)
	return f
}

// NoSuchKernel is the fault of a program that has other kernels than the one asked for.
func NoSuchKernel(name string, has []string) *Fault {
	return Faultf(result.LoadFailed, "the program has no kernel %q, only %q; set entry to one of them", name, has)
}
