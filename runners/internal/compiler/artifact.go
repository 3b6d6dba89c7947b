package compiler

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// An Artifact is the result of building a variant. It never changes.
type Artifact struct {
	Variant *Variant
	// Fault says why there is nothing to launch. It is nil if the build succeeded.
	Fault    *device.Fault
	Build    result.Build
	Warnings []string
	// Alternatives are other prebuilt binaries that may suit the device, best first. Only a launch can tell.
	Alternatives []*Artifact

	output build.Output
}

// Identity is equal for artifacts that the device cannot tell apart.
func (a *Artifact) Identity() string {
	return digest.Of(a.Build.SHA256, a.output.Binary.IL, a.output.Binary.Options, a.Variant.kernelCase.Steps)
}

// Took returns how long the build lasted, also if that was in an earlier run.
func (a *Artifact) Took() time.Duration { return a.output.Took }

// Files returns what is worth keeping of the build, by name, in a new map.
func (a *Artifact) Files() map[string][]byte {
	if a.Build.SHA256 == "" {
		return map[string][]byte{}
	}
	return a.output.Files()
}

// Sources returns a name for the files that the build's commands read, and a
// function that writes them into a folder. The name is empty if there are none.
func (a *Artifact) Sources() (name string, write func(dir string) error) {
	tree := a.Variant.request.Source
	if len(tree.Sources) == 0 {
		return "", nil
	}
	return digest.Of(tree.FilesDigest(), a.output.OwnSources)[:12], func(dir string) error {
		if err := tree.Write(dir); err != nil {
			return err
		}
		return build.WriteFiles(dir, a.output.OwnSources)
	}
}

// Describe returns what a program must know to use the binary in place of its own build.
func (a *Artifact) Describe(ctx context.Context) (*result.Load, error) {
	v := a.Variant
	k, tree := v.kernelCase.Kernel, v.general
	own, err := v.toolchain.sources(k, k.Options)
	if err != nil {
		return nil, err
	}
	// A param that only the launch uses is a macro too, and one that no program would define.
	params := slices.DeleteFunc(slices.Clone(v.request.Defines), func(define string) bool {
		name, _, _ := strings.Cut(define[len("-D"):], "=")
		return !v.request.Mentions(name) && !strings.Contains(strings.Join(tree.Options, " "), name)
	})
	load := &result.Load{
		File: a.output.FileName, IL: a.output.Binary.IL, Options: append([]string{}, a.output.Binary.Options...),
		Source:        tree.Identity(),
		SourceOptions: source.Canonical(slices.Concat(own.Options, source.Macros(tree.Options), params)),
	}
	seen := map[string]bool{}
	steps := v.kernelCase.Steps
	if special := v.kernelCase.Special; special != nil {
		steps = special.Steps
	}
	for _, step := range steps {
		launch := result.Launch{Entry: step.Entry, Global: step.Global, Local: step.Local, Offset: step.Offset}
		for i, arg := range step.Args {
			if arg.Kind == spec.BufferArg || arg.Kind == spec.ImageArg {
				launch.Memory = append(launch.Memory, i)
			}
		}
		if key := digest.Of(launch); !step.Setup && !seen[key] {
			load.Launches, seen[key] = append(load.Launches, launch), true
		}
	}
	if d := v.toolchain.destination; d.hasDriver() && (source.NamesStandard(own.Options) || tree.AsksForStandard()) {
		load.DriverStandard, err = d.DriverStandard(ctx)
	}
	return load, err
}

// Quote adds the text of the source lines that a message names.
func (a *Artifact) Quote(message string) string { return a.Variant.request.Source.Quote(message) }

// Preload fills the cache of a driver that compiles at load time, and returns the artifact with
// the resources that the driver reports. Any number of artifacts may be preloaded at once.
func (a *Artifact) Preload(ctx context.Context) *Artifact {
	d := a.Variant.toolchain.destination
	if a.Fault != nil || d.Check == nil || !d.Target.CompilesAtLoad {
		return a
	}
	loaded := *a
	loaded.Build.Resources = a.resourcesAfter(d.online.Preload(ctx, a.binary(), a.Variant.request.Timeout))
	return &loaded
}

// Load checks that the binary suits the device, and passes it to load, which returns the driver's log.
// Load returns the resources if only that log reports them, or a fault that says why the load failed.
func (a *Artifact) Load(load func(device.Binary) (log string, _ error)) (*result.Resources, error) {
	loader := a.Variant.toolchain.destination.Loader
	found, err := binfmt.Admit(a.output.Binary.Bytes, a.output.FileName, loader, a.Variant.request.Entries)
	if err != nil {
		return nil, err
	}
	log, err := load(a.binary())
	if f := device.AsFault(build.Explain(err, log)); f != nil {
		a.Variant.toolchain.destination.markUnsupported(a.Variant.request, f)
		if f.Status == result.LoadFailed {
			f.Detail += "\n" + found.WhyNotLoaded(loader)
		}
	}
	if r := a.Build.Resources; err == nil && log != "" && (r == nil || r.Registers == nil) {
		return a.resourcesAfter(log), nil
	}
	return nil, err
}

// binary returns the binary with all the options of its load.
func (a *Artifact) binary() device.Binary {
	b := a.output.Binary
	b.Options = slices.Concat(b.Options, a.Variant.toolchain.destination.Target.LoadOptions)
	return b
}

func (a *Artifact) resourcesAfter(loadLog string) *result.Resources {
	r, _ := a.Variant.resources(target.Evidence{Binary: a.output.Code(), LoadLog: loadLog})
	return r
}
