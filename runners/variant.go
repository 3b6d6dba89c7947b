package runners

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/target/resources"
	"github.com/clgap/clgap/suite/result"
)

// A Variant is a case as one compiler builds it with some flags. Building,
// checking and timing each fill in their part of its Record.
type Variant struct {
	Record result.Record
	// Files are what is worth keeping of the build, by name.
	Files map[string][]byte
	// Note is a warning for its record, which variants with the same binary do not share.
	Note string
	// Draft asks Build for the binary alone: no listings, and no Preload.
	Draft bool
	// InSweep says that many variants differ from it only in their flags.
	InSweep bool
	// GiveUp, unless 0, is a time so slow that two rounds of it are enough.
	GiveUp time.Duration

	compiler    *Compiler
	signatures  *Signatures // nil if its case needs no check
	kernelCase  *spec.Case
	request     build.Request
	built       build.Output
	disassembly string
	apart       bool       // it is measured even if its binary repeats another's
	screened    *screening // a first check that is not in the record yet
}

// Build is Compile, and Preload unless the variant is a Draft.
func (v *Variant) Build(ctx context.Context) error {
	err := v.Compile(ctx)
	if err == nil && !v.Draft {
		v.Preload(ctx)
	}
	return err
}

// Compile makes the variant's binary, or takes it from the cache. Different
// variants may do so at the same time.
func (v *Variant) Compile(ctx context.Context) error {
	if err := v.vet(ctx); err != nil {
		return v.blame(err)
	}
	v.request.Listings = v.request.Listings && !v.Draft
	v.request.MayShare = v.Draft || v.InSweep
	builder := v.compiler.builder
	if !v.kernelCase.Kernel.Language().TakenBy(v.compiler.table.Kind) {
		builder = build.Absent("the source is LLVM IR, and this compiler takes only OpenCL C")
	}
	out, err := builder.Build(ctx, v.request)
	if f := device.AsFault(err); f != nil {
		target.BlameFeatures(v.compiler.device.info, v.request.Options(), f)
	}
	v.Record.Status, v.Record.Detail = result.OK, ""
	v.Record.Build = result.Build{Commands: out.Commands, Log: out.Log}
	if err != nil {
		return v.blame(err)
	}
	if err := v.adopt(ctx, out); err != nil || !v.request.Listings {
		return err
	}
	// Nothing will load it, so this is the only check of its kernels' names.
	if found, err := binfmt.Identify(out.Code()); err == nil {
		return v.blame(found.Lacks(v.request.Entries))
	}
	return nil
}

// adopt makes a finished build the variant's own.
func (v *Variant) adopt(ctx context.Context, out build.Output) (err error) {
	v.built, v.Files = out, out.Files()
	v.Record.Build = result.Build{Commands: out.Commands, Log: out.Log, SHA256: digest.Bytes(out.Binary.Bytes), Origin: out.Origin,
		Inputs: v.inputs()}
	if d := v.compiler.device; v.request.Listings && target.IsAMDGPU(d.target) {
		if v.disassembly, err = llvm.Disassemble(ctx, d.supervisor, d.cache, d.clangs, out.Code()); err != nil {
			return err
		}
	}
	v.noteResources("")
	return nil
}

// inputs digests what the binary is built from. A driver counts by its versions,
// so that a machine that is set up anew each night has the same one.
func (v *Variant) inputs() string {
	tools := v.compiler.builder.Fingerprint()
	if info := v.compiler.device.info; v.compiler.table.Kind == spec.Vendor && v.compiler.device.hasDriver() {
		tools = digest.Of(info.Name, info.Version, info.DriverVersion, info.PlatformVersion, opencl.Settings())
	}
	return digest.Of(tools, v.request.Source.Digest, v.request.Options())
}

// Preload gets the slow part of a built variant's load done, where it has one.
// Different variants may do so at the same time.
func (v *Variant) Preload(ctx context.Context) {
	if d := v.compiler.device; v.ok() && d.label == "" && d.target.Driver().CompilesAtLoad {
		v.noteResources(d.online.Preload(ctx, v.loadable(), v.request.Timeout))
	}
}

// SourceDigest changes with the text of the variant's sources, and is the same on every machine.
func (v *Variant) SourceDigest() string {
	return digest.Of(v.request.Source.FilesDigest(), v.kernelCase.Kernel.Options)
}

// Sources returns a name for the files that the build's commands read, and a
// function that writes them into a folder. The name is empty if there are none.
func (v *Variant) Sources() (name string, write func(dir string) error) {
	tree := v.request.Source
	if len(tree.Sources) == 0 {
		return "", nil
	}
	return digest.Of(tree.FilesDigest(), v.built.OwnSources)[:12], func(dir string) error {
		for name, text := range v.built.OwnSources {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				return err
			}
		}
		return tree.Write(dir)
	}
}

// Forget frees what a variant holds once it is on record.
func (v *Variant) Forget() {
	v.Record = result.Record{ID: v.Record.ID, Key: v.Record.Key, Compiler: v.Record.Compiler, Params: v.Record.Params, Status: v.Record.Status}
	v.Files, v.built, v.disassembly = nil, build.Output{}, ""
}

// loadable returns the binary with all the options of its load.
func (v *Variant) loadable() device.Binary {
	b := v.built.Binary
	b.Options = slices.Concat(b.Options, v.compiler.device.target.Driver().LoadOptions)
	return b
}

func (v *Variant) ok() bool { return v.Record.Status == result.OK }

// blame puts a fault into the record, and returns any other error.
func (v *Variant) blame(err error) error {
	f := device.AsFault(err)
	if f == nil {
		return err
	}
	v.Record.Status, v.Record.Detail = f.Status, f.Detail
	v.Record.Timing, v.Record.Comparison = nil, nil
	return nil
}

// noteResources records the most that any of the case's timed kernels takes.
func (v *Variant) noteResources(loadLog string) {
	evidence := target.Evidence{Binary: v.built.Code(), Disassembly: v.disassembly, LoadLog: loadLog}
	var most *result.Resources
	for _, entry := range v.request.Entries {
		if !slices.ContainsFunc(v.kernelCase.Steps, func(s spec.Step) bool { return s.Entry == entry && !s.Setup }) {
			continue
		}
		r := v.compiler.device.target.Resources(evidence, entry)
		if resources.Heavier(r, most) {
			most = r
		}
	}
	v.Record.Build.Resources = most
}

// Identity is equal for built variants that the device cannot tell apart.
func (v *Variant) Identity() string {
	return digest.Of(v.Record.Build.SHA256, v.built.Binary.IL, v.built.Binary.Options, v.kernelCase.Steps)
}
