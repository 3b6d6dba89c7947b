// Package runtime is the registry of the ways to execute a binary. Each runtime
// is a folder below this one, and registers itself when it is imported.
package runtime

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

// A Runtime finds devices and opens them. Only Name and Open are required.
type Runtime struct {
	// Name is the value of device.Driver.Runtime for its devices.
	Name string
	// Languages are those whose binaries it launches; none means OpenCL C. LLVM IR is launched as the first.
	Languages []*spec.Language
	// Open makes a device ready for work. It runs in a worker.
	Open func(device.Info) (device.Handle, error)

	// Drivers lists the libraries that may be installed, without loading any.
	Drivers func() []device.Driver
	// List loads a driver and describes its devices, or its offline ones. It runs in a worker.
	List func(driver device.Driver, offline bool) ([]device.Info, error)
	// Missing is the error message for when the drivers have no device. It says what to install.
	Missing string

	// If Prefix is set, the runtime's devices are left out of the usual list. They are used only if
	// --device is Prefix or starts with Prefix and a colon, or if only its drivers launch the kernels' language.
	Prefix string
	// Selectors lists those values of --device.
	Selectors func() []string
	// Describe returns the device that such a selector names, if that needs no driver.
	Describe func(selector string) (*device.Info, error)

	// Environment returns variables for every worker, and BuildEnvironment more of them
	// for a worker that compiles. scratch is a folder that is removed when the run ends.
	Environment, BuildEnvironment func(scratch string) []string
	// Settings returns the user's variables that change what a driver builds or how it runs.
	Settings func() []string
	// Warnings returns warnings about those variables, for a run's record.
	Warnings func() []string
}

var registered []*Runtime

// Register adds a runtime. Call it while the package is initialised, so that workers have it too.
func Register(r Runtime) *Runtime {
	if r.Languages == nil {
		r.Languages = []*spec.Language{spec.OpenCLC}
	}
	registered = append(registered, &r)
	return &r
}

// All returns the registered runtimes.
func All() []*Runtime { return registered }

// Of returns the runtime of a driver.
func Of(driver device.Driver) (*Runtime, error) {
	i := slices.IndexFunc(registered, func(r *Runtime) bool { return r.Name == driver.Runtime })
	if i < 0 {
		return nil, fmt.Errorf("this program has no runtime %q", driver.Runtime)
	}
	return registered[i], nil
}

// Selectors returns the values of --device for all devices that are used only on request.
func Selectors() []string { return gather(func(r *Runtime) func() []string { return r.Selectors }) }

// Settings returns the Settings of all runtimes.
func Settings() []string { return gather(func(r *Runtime) func() []string { return r.Settings }) }

// Warnings returns the Warnings of all runtimes.
func Warnings() []string { return gather(func(r *Runtime) func() []string { return r.Warnings }) }

func gather(field func(*Runtime) func() []string) (all []string) {
	for _, r := range registered {
		if list := field(r); list != nil {
			all = append(all, list()...)
		}
	}
	return all
}

// Environment returns the variables that the runtimes want in a worker. builds says that it will compile.
func Environment(scratch string, builds bool) (variables []string) {
	for _, r := range registered {
		if r.Environment != nil {
			variables = append(variables, r.Environment(scratch)...)
		}
		if r.BuildEnvironment != nil && builds {
			variables = append(variables, r.BuildEnvironment(scratch)...)
		}
	}
	return variables
}
