// Package environment finds devices and targets, and connects their compilers to the executor that launches kernels.
package environment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/language"
	"github.com/clgap/clgap/runners/internal/measure"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/suite/result"
)

// An Environment is what one command works with: a device, or any number of targets.
type Environment struct {
	// Destinations are what is built for: the device alone, or each target.
	Destinations []*compiler.Destination
	// Executor launches on the device. It is nil if there are only targets.
	Executor *measure.Executor
	// Warnings say why the device may not be the one that the user wants.
	Warnings []string

	machine *compiler.Machine
}

// Open implements runners.OpenFor.
func Open(ctx context.Context, selector string, targets []string, kernels ...*spec.Kernel) (*Environment, error) {
	m, err := compiler.NewMachine()
	if err != nil {
		return nil, err
	}
	env, byKernel := &Environment{machine: m}, language.Launching(kernels, len(targets) == 0)
	if len(targets) > 0 {
		env.Destinations, err = openTargets(ctx, m, selector, targets)
	} else {
		env, err = openDevice(ctx, m, selector, kernels, byKernel)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	for i := 0; i < len(env.Destinations) && len(kernels) > 0; i++ {
		env.Destinations[i].Prepare(languagesOf(kernels, byKernel), byKernel)
	}
	return env, nil
}

func languagesOf(kernels []*spec.Kernel, byKernel map[string]*spec.Language) (languages []*spec.Language) {
	for _, k := range kernels {
		if !slices.Contains(languages, byKernel[k.Name]) {
			languages = append(languages, byKernel[k.Name])
		}
	}
	return languages
}

// openDevice chooses a device that launches all the kernels. It gives those of LLVM IR the language of its runtime.
func openDevice(
	ctx context.Context, m *compiler.Machine, selector string, kernels []*spec.Kernel,
	byKernel map[string]*spec.Language,
) (*Environment, error) {
	wanted := append(languagesOf(kernels, byKernel), spec.OpenCLC)[0]
	info, warnings, err := choose(ctx, m, selector, wanted)
	if err != nil {
		return nil, err
	}
	r, err := runtime.Of(info.Driver)
	if err != nil {
		return nil, err
	}
	for _, k := range kernels {
		isIR, hasModules := !k.Language().IsSource, slices.ContainsFunc(r.Languages, isCPlusPlus)
		if isIR && (hasModules || !k.Template.NeedsModules()) {
			byKernel[k.Name] = r.Languages[0]
		} else if isIR {
			return nil, fmt.Errorf("%v: kernel %q has shared or variables, which %s cannot give it; "+
				"choose --device cuda, hip or an emulator", k.Pos, k.Name, info.Platform)
		}
		if l := byKernel[k.Name]; !slices.Contains(r.Languages, l) {
			return nil, fmt.Errorf("%v: kernel %q is %s, and %s (%s) does not launch that; a run has one device, "+
				"so choose it with --device, and its kernels with --kernel; --language hip builds CUDA as HIP",
				k.Pos, k.Name, l.Name, info.Name, info.Platform)
		}
	}
	env := OnDevice(m, info)
	env.Warnings = warnings
	return env, nil
}

func isCPlusPlus(l *spec.Language) bool { return l.IsCPlusPlus }

// OnDevice returns the environment of a device that has been found, for the first language of its runtime.
func OnDevice(m *compiler.Machine, info *device.Info) *Environment {
	d, executor := m.Destination(info), measure.NewExecutor(m.Supervisor, info)
	d.Check = executor.Main.Check
	if r, err := runtime.Of(info.Driver); err == nil { // without one, the first launch fails
		d.Prepare(r.Languages[:1], nil)
	}
	return &Environment{Destinations: []*compiler.Destination{d}, Executor: executor, machine: m}
}

// Sizes returns the kind of device whose problem sizes apply. Targets have a GPU's.
func (e *Environment) Sizes() spec.DeviceKind {
	if e.Executor == nil {
		return spec.GPU
	}
	return e.Destinations[0].Info.Kind
}

// Labels returns the label of each destination.
func (e *Environment) Labels() (labels []string) {
	for _, d := range e.Destinations {
		labels = append(labels, d.Label)
	}
	return labels
}

// Describe fills in what a run records of the environment.
func (e *Environment) Describe(run *result.Run) {
	if run.Device = e.Destinations[0].Record(); e.Executor == nil {
		run.Device = result.Device{Name: "no device", Kind: string(spec.None), Target: strings.Join(e.Labels(), ",")}
	}
	run.Warnings = slices.Concat(run.Warnings, e.Warnings, runtime.Warnings())
}

// Emulator returns the selector of a device that executes the first target's binaries, or "".
func (e *Environment) Emulator() string {
	processor, _, _ := strings.Cut(e.Destinations[0].Label, ":")
	for _, selector := range runtime.Selectors() {
		if strings.HasSuffix(selector, ":"+processor) {
			return selector
		}
	}
	return ""
}

// StopWorkers ends the workers that build and launch.
func (e *Environment) StopWorkers() {
	var stopping sync.WaitGroup
	for _, d := range e.Destinations {
		stopping.Go(d.StopWorkers)
	}
	if e.Executor != nil {
		e.Executor.Close()
	}
	stopping.Wait()
}

// Close ends every process that the environment started.
func (e *Environment) Close() error {
	e.StopWorkers()
	return e.machine.Close()
}

// Cache returns where things are kept between runs.
func (e *Environment) Cache() cache.Cache { return e.machine.Cache() }

// ForgetCache makes every build a fresh one. Call it before any.
func (e *Environment) ForgetCache() { e.machine.ForgetCache() }
