package comgr

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// options are those of a clBuildProgram, sorted as ROCm's runtime sorts them
// (rocclr/compiler/lib/utils/options.cpp in ROCm/clr).
type options struct {
	standard string
	language Language
	level    string
	clang    []string
	llvm     []string // each behind its -mllvm
}

// forwarded are the switches that reach clang as they are.
var forwarded = []string{
	"-cl-single-precision-constant", "-cl-denorms-are-zero", "-cl-strict-aliasing", "-cl-mad-enable",
	"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
	"-cl-fp32-correctly-rounded-divide-sqrt", "-cl-uniform-work-group-size", "-w", "-Werror", "-g",
}

var languages = map[string]Language{"CL1.0": openCL12, "CL1.1": openCL12, "CL1.2": openCL12, "CL2.0": openCL20}

func parseOptions(words []string) (*options, error) {
	o := &options{standard: "CL1.2", language: openCL12, level: "-O3", clang: []string{"-cl-kernel-arg-info"}}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if (word == "-D" || word == "-I") && i+1 < len(words) {
			i++
			word += words[i]
		}
		if err := o.add(word); err != nil {
			return nil, err
		}
	}
	if uniform := "-cl-uniform-work-group-size"; o.standard == "CL1.2" && slices.Contains(words, uniform) {
		return nil, device.Faultf(result.BuildFailed,
			"ROCm's runtime refuses %s in OpenCL C 1.2, whose groups are uniform anyway; leave it out", uniform)
	}
	return o, nil
}

func (o *options) add(word string) error {
	has := func(prefix string) bool { return len(word) > len(prefix) && strings.HasPrefix(word, prefix) }
	switch {
	case has("-D"), has("-I"), slices.Contains(forwarded, word):
		o.clang = append(o.clang, word)
	case word == "-cl-kernel-arg-info":
	case word == "-cl-fast-relaxed-math":
		o.clang = append(o.clang, "-D__FAST_RELAXED_MATH__=1", word, "-cl-unsafe-math-optimizations")
	case word == "-cl-opt-disable":
		o.level = "-O0"
	case has("-O") && len(word) == 3 && strings.ContainsAny(word[2:], "012345sg"):
		o.level = word
	case has("-cl-std="):
		o.standard = word[len("-cl-std="):]
		if o.language = languages[o.standard]; o.language == 0 {
			return device.Faultf(result.BuildFailed,
				"ROCm's runtime refuses %s; use -cl-std=CL1.2 or -cl-std=CL2.0", word).Because(device.LanguageVersion)
		}
	case has("-Wf,"):
		// Commas become spaces, yet clang gets it all as one argument.
		o.clang = append(o.clang, strings.ReplaceAll(word[len("-Wf,"):], ",", " "))
	case has("-Wb,"):
		// Only the first word gets an -mllvm.
		o.llvm = append(append(o.llvm, "-mllvm"), strings.Fields(strings.ReplaceAll(word[len("-Wb,"):], ",", " "))...)
	case has("-fuse-native="):
		o.llvm = append(o.llvm, "-mllvm", "-amdgpu-use-native="+word[len("-fuse-native="):])
	case has("-code-object-version"):
		return device.Faultf(result.BuildFailed,
			"%s would differ from the format in the report; set code_object_version in the compiler's table", word)
	default:
		return device.Faultf(result.BuildFailed,
			"ROCm's runtime does not pass %s on to comgr; "+
				"write -Wf,OPTION for clang, and -Wb,OPTION for -mllvm OPTION", word)
	}
	return nil
}

// libraries returns the options of ADD_DEVICE_LIBRARIES that follow from these.
func (o *options) libraries(flushByDefault bool) (names []string) {
	has := func(option string) bool { return slices.Contains(o.clang, option) }
	if has("-cl-fp32-correctly-rounded-divide-sqrt") {
		names = append(names, "correctly_rounded_sqrt")
	}
	if has("-cl-denorms-are-zero") || flushByDefault {
		names = append(names, "daz_opt")
	}
	if has("-cl-finite-math-only") || has("-cl-fast-relaxed-math") {
		names = append(names, "finite_only")
	}
	if has("-cl-unsafe-math-optimizations") {
		names = append(names, "unsafe_math")
	}
	return names
}
