package binfmt

import (
	"cmp"
	"fmt"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

// checkROCm applies the rules of ROCm's runtime. Problems that need a new build are reported first,
// so that assembling or linking is suggested only if that is enough.
func (d *Description) checkROCm(l Loader) LoadCheck {
	o := d.amd
	target := d.checkTarget(l)
	switch {
	case o.OS != codeobject.HSA:
		return refuse(l.rebuild(), "it is built for the OS %s, and ROCm loads only amdgcn-amd-amdhsa", o.OS)
	case target.Refusal != nil:
		if d.Format != CodeObject {
			target.Refusal.Reason += "; besides, it is " + d.Format.Words()
		}
		return target
	case o.Version > l.NewestVersion:
		return refuse(l.rebuild(),
			"it is code object v%d, and the runtime knows none beyond v%d", o.Version, l.NewestVersion)
	case len(d.Undefined) > 0:
		v := d.refuseUndefined(l)
		if d.Format == Unlinked {
			v.Refusal.Reason += "; besides, it is " + d.Format.Words()
		}
		return v
	case d.Format == Assembly && !o.HasMetadata:
		return refuse(d.assemble(l), "it is assembly text, and ROCm loads only linked code objects; "+
			"it needs an .amdgpu_metadata block too, where ROCm looks for kernels")
	case d.Format == Assembly:
		return refuse(d.assemble(l), "it is assembly text, and ROCm loads only linked code objects")
	case !o.HasMetadata:
		return refuse("add an .amdgpu_metadata block to its assembly, as `clang -S` writes one, "+
			"then assemble and link it",
			"it is %s with no metadata note, where ROCm looks for kernels", d.Format.Words())
	case d.Format == Unlinked:
		return refuse(wording.Shell(tool("ld.lld", 0), "-shared", "--no-undefined", d.input(), "-o", d.output(".co")),
			"it is an unlinked object (ET_REL), and ROCm loads only linked code objects (ET_DYN)")
	case target.Doubt != "":
		return target
	case o.Version > l.KnownVersion:
		return doubt("it is code object v%d, which only a recent enough ROCm knows "+
			"(v5: ROCm 5.5, v6: ROCm 6.4)", o.Version)
	}
	return LoadCheck{}
}

func (d *Description) checkTarget(l Loader) LoadCheck {
	have, want := d.amd.Target, l.AMD
	switch {
	case have.Processor == "": // assembly that leaves it to -mcpu
		return LoadCheck{}
	case want.Processor == "":
		return doubt("the device's name is no target id")
	case have.Covers(want):
	case !want.Known() && (have.Generic() || !have.Known()):
		return doubt("clgap does not know whether %s runs code for %s", want.Processor, have.Processor)
	case !have.Known() && d.Format != Assembly && d.amd.Version >= 6:
		return doubt("%s may be a generic processor that is newer than clgap", have.Processor)
	default:
		return refuse(l.rebuild(), "it is built for the processor %s, not for %s", have.Processor, want.Processor)
	}
	var v LoadCheck
	for _, f := range []struct {
		name       string
		have, want codeobject.Setting
	}{{"xnack", have.XNACK, want.XNACK}, {"sramecc", have.SRAMECC, want.SRAMECC}} {
		switch {
		case f.have == codeobject.Any, f.have == f.want:
		case f.want == codeobject.Any:
			v = doubt("it needs %s%s, and %s does not say which mode the device is in", f.name, f.have, want)
		default:
			return refuse(l.rebuild(),
				"it is built for %s%s, and the device runs with %s%s", f.name, f.have, f.name, f.want)
		}
	}
	return v
}

// assemble returns the command that assembles and links the file. The assembler
// must be given the same target and version that the text names.
func (d *Description) assemble(l Loader) string {
	o := d.amd
	release := llvmMajor(d.Producer)
	if release == 0 && (o.Version == 2 || o.Version == 3) {
		release = 15 // later ones drop these versions
	}
	processor := cmp.Or(o.Target.String(), l.AMD.String())
	args := []string{tool("clang", release), "-target", "amdgcn-amd-amdhsa", "-mcpu=" + processor}
	if o.Version > 0 {
		args = append(args, fmt.Sprintf("-mcode-object-version=%d", o.Version))
	}
	return wording.Shell(append(args, "-x", "assembler", d.input(), "-o", d.output(".co"))...)
}
