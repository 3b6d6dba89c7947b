package sample

import (
	"fmt"

	"github.com/clgap/clgap/suite/result"
)

// builds returns a run that only builds, with each kernel under flagSets sets of flags.
// Its records hold times, which no report may show.
func builds(flagSets int, kernels ...string) *result.Run {
	b := New()
	b.Device = result.Device{Name: "no device", Kind: "none", Target: "gfx942,gfx1100,sm_90"}
	targets := []string{"gfx942", "gfx1100", "sm_90"}
	b.Compilers = nil
	for _, target := range targets[:2] {
		b.Compilers = append(b.Compilers,
			result.Compiler{Name: "vendor", Kind: "comgr", Target: target, Version: "comgr 2.8 (LLVM 19.1)",
				Path: "/opt/rocm/lib/libamd_comgr.so"},
			result.Compiler{Name: "llvm", Kind: "llvm", Target: target, Version: "clang 22.1.8",
				Library: "ROCm device libraries"})
	}
	b.Compilers = append(b.Compilers,
		result.Compiler{Name: "vendor", Kind: "vendor", Target: "sm_90", Version: "not available"},
		result.Compiler{Name: "llvm", Kind: "llvm", Target: "sm_90", Version: "clang 22.1.8", Library: "libclc"})
	for k, kernel := range kernels {
		for t, target := range targets {
			finish := func(rec *result.Record, registers int) {
				rec.Target, rec.Check, rec.Build.Resources = target, nil, resources(target, registers)
			}
			base := b.Baseline(kernel, nil, 55200)
			if finish(base, 12+50*k); target == "sm_90" {
				Fail(base, result.Unsupported, "NVIDIA's compiler needs its driver")
			}
			for i := range flagSets {
				var flags []string
				if flagSets > 1 {
					flags = []string{fmt.Sprint("-DUNROLL=", i)}
				}
				rec := b.Variant(2, 0.01, flags...)
				if finish(rec, 12+k*(80-45*t)+9*i); k == 2 && t == 1 {
					Fail(rec, result.BuildFailed, "helper is undefined")
				}
			}
		}
	}
	return b.Run
}

func resources(target string, registers int) *result.Resources {
	n := max(1, registers)
	mix := &result.Instructions{Total: 4*n + 3,
		ByClass: map[result.InstructionClass]int{result.VectorALU: 4 * n, result.GlobalMemory: 2,
			result.ControlFlow: 1},
		ByMnemonic: map[string]int{"add": 4 * n, "load": 2, "end": 1}}
	if target == "sm_90" {
		return &result.Resources{Instructions: mix}
	}
	spills := max(0, n-160)
	return &result.Resources{Registers: new(n), ScalarRegisters: new(18), Spills: new(spills),
		ScratchBytes: new(4 * spills), DynamicStack: spills > 0, LocalBytes: new(0),
		Occupancy: new(min(8, 512/n)), CodeBytes: new(6 * mix.Total), Instructions: mix}
}
