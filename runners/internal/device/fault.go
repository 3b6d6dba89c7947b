package device

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// A Fault ends one variant and goes into its record. Any other error means
// that clgap itself cannot go on.
type Fault struct {
	Status result.Status
	Detail string
	// Cause is what is known of the reason, beyond the status. Code decides by this, and never by Detail.
	Cause Cause
	// Diagnostic is what a tool or a dying worker itself said was wrong, if anything.
	Diagnostic string
	// Contained says that there is no sign of damage outside the variant's own outputs.
	Contained bool
}

// A Cause tells apart faults of one status that call for different handling.
type Cause int

// The causes.
const (
	UnknownCause Cause = iota
	// BadSource means that the compiler refused the source or a flag, and would refuse it again.
	BadSource
	// Machine means that memory or a file was lacking, which may be different next time.
	Machine
	// LanguageVersion means that the compiler lacks the version of the language that was asked for.
	LanguageVersion
	// Mismatch means that an output differs from the right answer.
	Mismatch
	// Race means that two launches of one binary on the same inputs gave different outputs.
	Race
	// ErrorExit means that a worker exited with status 1, which is how LLVM refuses its input.
	ErrorExit
)

// Because sets the fault's cause, and returns the fault.
func (f *Fault) Because(cause Cause) *Fault {
	f.Cause = cause
	return f
}

// IsMismatch reports whether an output differs from the right answer.
func (f *Fault) IsMismatch() bool { return f.Cause == Mismatch }

// AsRace returns a mismatch with the binary's own earlier output as what it is. Such a
// binary is not wrong: there is no one right answer that any compiler could be held to.
func (f *Fault) AsRace() *Fault {
	return &Fault{Status: result.Unsupported, Cause: Race, Contained: f.Contained,
		Detail: "two launches on the same inputs disagree, so the kernel has a race or reads an output before " +
			"writing it (if only the order differs, set check = { unordered = true }): " + f.Detail}
}

// IsRace reports whether the binary disagrees with itself.
func (f *Fault) IsRace() bool { return f.Cause == Race }

// Summary returns the first line of the detail.
func (f *Fault) Summary() string {
	line, _, _ := strings.Cut(f.Detail, "\n")
	return line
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

// NoSuchVariable is the fault of a program that has other variables than the one asked for.
func NoSuchVariable(name string, has []string) *Fault {
	return Faultf(result.LoadFailed, "the program has no __constant__ or __device__ variable %q, only %q; "+
		"correct the name, or remove it from variables", name, has)
}

// TooLargeFor is the fault of a variable that is given more bytes than it has.
func TooLargeFor(name string, given, has int) *Fault {
	return Faultf(result.LaunchFailed, "the variable %s has %d bytes, and the suite gives it %d; give fewer", name,
		has, given)
}

// Ended reports whether err is a Fault with one of the statuses.
func Ended(err error, statuses ...result.Status) bool {
	f := AsFault(err)
	return f != nil && slices.Contains(statuses, f.Status)
}

// Split returns err as its first result if it is a Fault, and otherwise as its second.
func Split(err error) (*Fault, error) {
	if f := AsFault(err); f != nil {
		return f, nil
	}
	return nil, err
}
