// Package runners builds variants and runs them on a device. Drivers and compilers run in
// child processes with deadlines, so whatever a variant does becomes a Fault in its
// artifact or its outcome; an error means that clgap cannot go on.
//
// It serves package suite and the command line. The names declared here are stable,
// but the fields and methods of the aliased types are internal, and may change.
package runners

import (
	"context"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/measure"
)

// The values that a variant goes through, and what makes them.
type (
	// An Environment is a device, or any number of targets.
	Environment = environment.Environment
	// A Toolchain is a compiler that works for one of them. It makes Variants.
	Toolchain = compiler.Toolchain
	// A Variant is a case as one toolchain builds it with some flags.
	Variant = compiler.Variant
	// A Purpose says what a build is for.
	Purpose = compiler.Purpose
	// Signatures checks cases against what their kernels declare.
	Signatures = compiler.Signatures
	// An Artifact is the result of building a variant.
	Artifact = compiler.Artifact
	// A Session checks and times Members on the device.
	Session = measure.Session
	// A Member is an artifact that takes part in a measurement.
	Member = measure.Member
	// An Outcome is what launching it showed.
	Outcome = measure.Outcome
	// A Fault is why a variant failed.
	Fault = device.Fault
)

// ErrUnparsed marks the error of Signatures.Layouts for a source that clang cannot parse.
var ErrUnparsed = compiler.ErrUnparsed

// Open returns the targets, if any is named, and otherwise the device that selector names: an index,
// part of a name, or one of Selectors. An empty selector means the first GPU, else the CPU.
func Open(ctx context.Context, selector string, targets []string) (*Environment, error) {
	return environment.Open(ctx, selector, targets)
}

// OpenFor is Open for some kernels, which may be in other languages than OpenCL C. The device is one that
// launches them.
func OpenFor(ctx context.Context, selector string, targets []string, kernels []*spec.Kernel) (*Environment, error) {
	return environment.Open(ctx, selector, targets, kernels...)
}

// DigestSources returns a name that changes with every source of a suite, and
// with every header that one of its variants might include. It needs no compiler.
func DigestSources(s *spec.Suite) (string, error) { return compiler.DigestSources(s) }
