package compiler

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Variant is a case as one toolchain builds it with some flags. It never changes.
type Variant struct {
	toolchain  *Toolchain
	kernelCase *spec.Case
	request    build.Request
	key        string
	general    *source.Tree // the user's own sources, without any assumptions
}

// Variant reads the sources of a case, and returns it as this toolchain will build it with flags.
func (t *Toolchain) Variant(c *spec.Case, flags []string) (*Variant, error) {
	if t = t.For(c.Kernel); kinds[t.table.Kind].prebuilt {
		return t.VariantOf(c, &source.Tree{Options: flags, Digest: digest.Of(flags)}), nil
	}
	tree, err := t.sources(c.Kernel, slices.Concat(c.Kernel.Options, flags))
	if err != nil {
		return nil, err
	}
	built := withParams(tree, c)
	if s := c.Special; s != nil {
		built = built.Wrap(s.Before, s.After)
	}
	v := t.VariantOf(c, withEntries(built, c))
	v.general = tree
	return v, nil
}

// VariantOf is Variant for sources that have been read.
func (t *Toolchain) VariantOf(c *spec.Case, tree *source.Tree) *Variant {
	d, timeout := t.destination, c.Kernel.Timeout
	request := build.Request{Source: tree, Defines: c.Defines, Timeout: timeout.Build, Listings: d.Check == nil}
	if slices.Contains(tree.Sources, paramsFile) {
		request.Defines = nil
	}
	for _, step := range c.Steps {
		if !slices.Contains(request.Entries, step.Entry) {
			request.Entries = append(request.Entries, step.Entry)
		}
	}
	return &Variant{t, c, request, digest.Of(build.Key(t.cached.Fingerprint().Portable, request),
		d.online.Fingerprint().Portable, c.Steps, timeout), tree}
}

// Case returns the case that the variant launches.
func (v *Variant) Case() *spec.Case { return v.kernelCase }

// Language returns the language as which the variant is built and launched.
func (v *Variant) Language() *spec.Language { return v.toolchain.destination.Language }

// Key changes with the sources, the tools, the driver, the launch and the flags.
func (v *Variant) Key() string { return v.key }

// SourceDigest changes with the text of the variant's sources, and is the same on every machine.
func (v *Variant) SourceDigest() string {
	return digest.Of(v.request.Source.FilesDigest(), v.kernelCase.Kernel.Options)
}

// A Purpose says what a build is for. It never changes the binary.
type Purpose struct {
	// Candidate asks for the binary alone, with no listings.
	Candidate bool
	// InSweep says that many variants differ from this one only in their flags.
	InSweep bool
	// Signatures, if set, checks the case before it is built.
	Signatures *Signatures
	// Limit, unless 0, is the time that a search can spare for the build.
	Limit time.Duration
}

// Build makes the variant's binary, or takes it from the cache. A variant that does not build
// gives an artifact with a Fault, and no error. Any number of variants may be built at once.
func (v *Variant) Build(ctx context.Context, p Purpose) (*Artifact, error) {
	v, findings, err := p.Signatures.checkVariant(ctx, v)
	if err != nil || findings.Fault != nil {
		return v.Failed(findings.Fault), err
	}
	d, request := v.toolchain.destination, v.request
	request.Listings, request.MayShare = request.Listings && !p.Candidate, p.Candidate || p.InSweep
	isHurried := p.Limit > 0 && p.Limit < request.Timeout
	if isHurried {
		request.Timeout = p.Limit
	}
	out, warnings, err := v.compile(ctx, request)
	if isHurried && device.Ended(err, result.Timeout) {
		err = device.Faultf(result.Timeout, "its build took too much of the search's time; raise --time to allow it")
	}
	warnings = slices.Concat(findings.Warnings, warnings)
	if err != nil {
		return v.unbuilt(out, warnings, err)
	}
	var disassembly string
	if request.Listings {
		if disassembly, err = d.disassemble(ctx, &out); err != nil {
			return nil, err
		}
	}
	if disassembly != "" && d.Target.Disassemble != nil { // no compiler has listed this code
		out.Listings = maps.Collect(maps.All(out.Listings))
		out.Listings["kernel.sass"] = []byte(disassembly)
	}
	a := v.artifact(out, disassembly, warnings)
	if request.Listings && d.machine.fresh && !request.MayShare {
		a.Build.CompileNS = int64(out.CPUTime)
	}
	if request.Listings { // nothing will load it, so this is the only check of its kernels' names
		if found, err := binfmt.Identify(out.Code()); err == nil {
			a.Fault = device.AsFault(found.Lacks(request.Entries))
		}
	}
	return a, nil
}

func (v *Variant) compile(ctx context.Context, request build.Request) (_ build.Output, warnings []string, _ error) {
	if language := request.Language(); !language.TakenBy(v.toolchain.table.Kind) {
		return build.Output{}, nil, device.Faultf(result.Unsupported,
			"the source is %s, which this compiler does not take", language.Name)
	}
	return v.toolchain.buildAsVendor(ctx, request)
}

// unbuilt returns the artifact of a build that ended in a fault. It passes any other error on.
func (v *Variant) unbuilt(out build.Output, warnings []string, err error) (*Artifact, error) {
	f := device.AsFault(err)
	if f == nil {
		return nil, err
	}
	v.toolchain.destination.markUnsupported(v.request, f)
	return &Artifact{Variant: v, Fault: f, Warnings: warnings, output: build.Output{OwnSources: out.OwnSources},
		Build: result.Build{Commands: out.Commands, Log: out.Log, Inputs: v.inputs()}}, nil
}

// Failed returns the artifact of a variant that is known to fail, and is not built.
func (v *Variant) Failed(f *device.Fault) *Artifact { return &Artifact{Variant: v, Fault: f} }

func (v *Variant) artifact(out build.Output, disassembly string, warnings []string) *Artifact {
	a := &Artifact{Variant: v, Warnings: warnings, output: out, Build: result.Build{
		Commands: out.Commands, Log: out.Log, SHA256: digest.Bytes(out.Binary.Bytes), Origin: out.Origin,
		Inputs: v.inputs(),
	}}
	a.Build.Resources, a.Build.Entry = v.resources(
		target.Evidence{Binary: out.Code(), Disassembly: disassembly, LoadLog: out.Report})
	for _, other := range out.Alternatives {
		a.Alternatives = append(a.Alternatives, v.artifact(other, "", warnings))
	}
	return a
}

// inputs digests what the binary is built from. A driver is identified by its versions and
// not by its files, so that a machine that is reinstalled each night keeps the same digest.
func (v *Variant) inputs() string {
	t, d := v.toolchain, v.toolchain.destination
	tools := t.cached.Fingerprint().Portable
	if t.tools == d.online {
		tools = digest.Of(d.Info.Name, d.Info.Version, d.Info.DriverVersion, d.Info.PlatformVersion, runtime.Settings())
	}
	return digest.Of(tools, v.request.Source.Digest, v.request.Options())
}

// resources returns the resources of the case's timed kernel that uses the most and, unless it is OpenCL C, its name.
func (v *Variant) resources(e target.Evidence) (most *result.Resources, name string) {
	read := v.toolchain.destination.Target.Resources
	var symbols []string
	if v.kernelCase.Kernel.Language() != spec.OpenCLC { // whose symbols are its names
		if found, err := binfmt.Identify(e.Binary); err == nil {
			symbols = found.KernelNames()
		}
	}
	for _, entry := range v.request.Entries {
		isTimed := func(s spec.Step) bool { return s.Entry == entry && !s.Setup }
		if read == nil || !slices.ContainsFunc(v.kernelCase.Steps, isTimed) {
			continue
		}
		var own string
		if i := symbol.Find(symbols, entry); i >= 0 {
			entry, own = symbols[i], symbol.Names(symbols)[i]
		}
		if r := read(e, entry); target.Heavier(r, most) {
			most, name = r, own
		}
	}
	return most, name
}
