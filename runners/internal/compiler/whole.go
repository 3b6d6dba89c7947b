package compiler

import (
	"context"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// Whole returns a file, which has no launches, as this toolchain will build it with flags. The
// toolchain keeps nothing of it, so there may be any number of files.
func (t *Toolchain) Whole(file *spec.Kernel, flags []string) (*Variant, error) {
	tree, err := source.Snapshot(nil, t.dir, file.Sources, slices.Concat(file.Options, flags))
	if err != nil {
		return nil, err
	}
	tree.ReadAs(file.Language())
	return t.For(file).VariantOf(&spec.Case{Kernel: file}, tree), nil
}

// BuildWhole builds a variant, never from the cache, and returns every kernel of its binary.
func (v *Variant) BuildWhole(ctx context.Context) (*Artifact, []target.Kernel, error) {
	d, request := v.toolchain.destination, v.request
	request.Listings, request.Once = false, true
	out, warnings, err := v.compile(ctx, request)
	if f, whole := device.AsFault(err), v.kernelCase.Kernel.PartOf; f != nil && f.Status == result.BuildFailed &&
		whole != "" {
		err = device.Faultf(result.Unsupported, "it can build only as a part of %s, so see the rows of that file\n%s",
			whole, f.Summary())
	}
	if err != nil {
		a, err := v.unbuilt(out, warnings, err)
		return a, nil, err
	}
	evidence := target.Evidence{Binary: out.Code(), LoadLog: out.Report}
	if evidence.Disassembly, err = d.disassemble(ctx, &out); err != nil {
		return nil, nil, err
	}
	a := v.artifact(out, "", warnings)
	a.Build.CompileNS = int64(out.CPUTime)
	return a, d.Target.Kernels(evidence), nil
}
