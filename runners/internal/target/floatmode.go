package target

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// relaxing maps each OpenCL option that relaxes floating-point rules to the flags
// of clang and LLVM, for any target, that relax the same rules or some of them.
var relaxing = map[string][]string{
	"-cl-fast-relaxed-math": {"-ffast-math", "-Ofast", "-ffp-model=fast", "-ffp-model=aggressive"},
	"-cl-unsafe-math-optimizations": {
		"-funsafe-math-optimizations", "-fassociative-math", "-freciprocal-math", "-fapprox-func", "-mreassociate",
		"-menable-unsafe-fp-math", "-enable-unsafe-fp-math", "-enable-approx-func-fp-math",
		"-fgpu-approx-transcendentals",
	},
	"-cl-finite-math-only": {
		"-ffinite-math-only", "-fno-honor-nans", "-fno-honor-infinities", "-menable-no-nans", "-menable-no-infs",
		"-enable-no-nans-fp-math", "-enable-no-infs-fp-math",
	},
	"-cl-no-signed-zeros": {"-fno-signed-zeros", "-enable-no-signed-zeros-fp-math"},
	"-cl-mad-enable": {
		"-ffp-contract=fast", "-ffp-contract=fast-honor-pragmas", "-fp-contract=fast",
	},
	"-cl-denorms-are-zero": {
		"-fdenormal-fp-math=preserve-sign", "-fdenormal-fp-math-f32=preserve-sign",
		"-fdenormal-fp-math=positive-zero", "-fdenormal-fp-math-f32=positive-zero", "-fgpu-flush-denormals-to-zero",
	},
	"-cl-single-precision-constant": nil,
}

// FloatMode returns the floating-point mode of flags: the OpenCL options, sorted, that they amount to.
func FloatMode(flags []string) []string {
	var options []string
	var forcesWidth, keepsOrder bool
	isExact := slices.Contains(flags, spec.ExactDivideSqrt)
	for _, flag := range flags {
		flag = bare(flag)
		forcesWidth = forcesWidth || strings.HasPrefix(flag, "-force-vector-width=") && flag != "-force-vector-width=0"
		keepsOrder = keepsOrder || flag == "-hints-allow-reordering=false" || flag == "-hints-allow-reordering=0"
		for option, equivalents := range relaxing {
			inBackend := func(b *Backend) bool { return slices.Contains(b.Relaxing[option], flag) }
			if flag == option || slices.Contains(equivalents, flag) || slices.ContainsFunc(backends, inBackend) {
				options = append(options, option)
			}
		}
		if isExact && slices.ContainsFunc(backends, func(b *Backend) bool { return slices.Contains(b.Inexact, flag) }) {
			options = append(options, "-cl-unsafe-math-optimizations")
		}
	}
	if forcesWidth && !keepsOrder { // a forced vector width lets LLVM reorder float sums
		options = append(options, "-cl-unsafe-math-optimizations")
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// bare returns a flag in the spelling of the relaxing table. It drops a value of true or 1.
func bare(flag string) string {
	for _, carrier := range []string{"-Wf,", "-Wb,", "-mllvm=", "-Xclang="} {
		flag = strings.TrimPrefix(flag, carrier)
	}
	flag = strings.Replace(flag, "--", "-", 1)
	if name, _, _ := strings.Cut(flag, "="); strings.HasSuffix(name, "use-native") { // its value lists functions
		return name
	}
	flag, _, _ = strings.Cut(flag, ",") // a denormal mode may name inputs apart from outputs
	return strings.TrimSuffix(strings.TrimSuffix(flag, "=true"), "=1")
}
