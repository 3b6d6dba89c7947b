package doctor

import (
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/language"
	"github.com/clgap/clgap/runners/internal/target"
)

// A Part is something that this machine cannot do yet, with the command that adds it.
type Part struct {
	What    string `json:"what"`
	Command string `json:"command"`
}

// missingParts looks for the parts of scripts/setup, and builds nothing.
func missingParts(r *Report, clangs []*llvm.Clang) (missing []Part) {
	check := func(name, what string, isThere bool) {
		if !isThere {
			missing = append(missing, Part{what, "scripts/setup " + name})
		}
	}
	builds := func(processor string, l *spec.Language) bool {
		info, _, _ := target.Named(processor) // every build of clgap knows these
		t, _ := language.Adapt(target.For(info), l)
		return slices.ContainsFunc(clangs, func(c *llvm.Clang) bool {
			recipes, _ := t.Recipes(c, new(spec.CompilerTable))
			return len(recipes) > 0 && (processor != "gfx942" || c.Major >= 17)
		})
	}
	check("cpu", "running on the CPU",
		slices.ContainsFunc(r.Devices, func(d DeviceReport) bool { return d.Kind == string(spec.CPU) }))
	check("amd", "OpenCL C for AMD's GPUs and the emulator", builds("gfx942", spec.OpenCLC))
	check("nvidia", "OpenCL C for NVIDIA's GPUs", builds("sm_90", spec.OpenCLC))
	check("oclgrind", "checks of races and bounds", slices.Contains(r.Checkers, "oclgrind"))
	check("cuda", "CUDA", builds("sm_90", spec.CUDA))
	check("hip", "HIP", builds("gfx942", spec.HIP))
	return missing
}
