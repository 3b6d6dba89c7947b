package explain

import (
	"regexp"
	"slices"
	"strings"
)

// This file lists the compiler options that explain takes from a run's folder and its suite. Each only steers how
// code is generated. None names a program, a plugin, a file of further options, or a file to write. No value starts
// with @, which would make clang read options from that file.

func oneOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + strings.Join(patterns, "|") + `)$`)
}

const (
	wordPattern  = `\w[\w.:+-]*`
	macroPattern = `[A-Za-z_].*`
	pathPattern  = `[^@-].*` // of something that is only read
)

var (
	// plainOption matches the options that stand alone.
	plainOption = oneOf(
		`-[DU]`+macroPattern, `-(I|isystem|iquote|idirafter)[^@-].*`,
		`-O([0-4szg]|fast)?`, `-g([0-3]|line-(tables|directives)-only)?`,
		`-w`, `-W[a-z][\w=+-]*`, `-R[a-z-]+(=[\w.*|-]+)?`,
		`-cl-[a-z0-9-]+(=[\w.,+-]+)?`, `-nogpulib`, `-nogpuinc`, `-nostdinc`, `-pedantic`,
		`-m(cpu|arch|code-object-version|printf-kind)=`+wordPattern,
		`--cuda-feature=\+\w+`, `--rocm-device-lib-path=/.*`,
		`--hip-path=/.*`, `--cuda-device-only`, `--no-gpu-bundle-output`, `-fhip-emit-relocatable`, `-fuse-cuid=none`,
		`--(no-)?offload-arch=`+wordPattern, `--?std=(c|gnu)\+\+\w+`, `-fgpu-approx-transcendentals`,
		`--?(use_fast_math|extra-device-vectorization|(ftz|fmad|prec-div|prec-sqrt|maxrregcount|arch)=\w+)`,
		`-Xptxas=(-O\d|--register-usage-level=\d+|-dlcm=c[ags])`,
		`-m(no-)?(wavefrontsize(32|64)|cumode|tgsplit|xnack|sram-?ecc|amdgpu-[a-z-]+|unsafe-fp-atomics)`,
		`-f(no-)?(unroll-loops|(slp-|tree-)?vectorize|inline(-functions|-hint-functions)?|gnu89-inline|builtin(-\w+)?`+
			`|(fast|associative|reciprocal|trapping|rounding)-math|unsafe-math-optimizations|finite-math-only`+
			`|approx-func|honor-(nans|infinities)|signed-zeros|math-errno|strict-(aliasing|overflow)|wrapv`+
			`|jump-tables|asm|gnu-keywords|convergent-functions|global-isel|discard-value-names|(un)?signed-char`+
			`|gpu-flush-denormals-to-zero|cuda-short-ptr|use-native|omit-frame-pointer|loop-interchange)`,
		`-f(fp-contract|fp-model|denormal-fp-math(-f32)?|visibility|error-limit)=[\w,-]+`,
	)
	// llvmOption matches the families of LLVM's options that tune its passes.
	llvmOption = oneOf(`--?(amdgpu|nvptx|nvvm|unroll|inline|inlinehint|enable|disable|opt-disable|force|slp|` +
		`vectorize|loop` +
		`|instcombine|phi-node|two-entry|global-isel|rotation|pre-RA|misched|hints|licm|gvn|lsr|sroa|simplifycfg` +
		`|structurizecfg|jump-threading|machine|regalloc|sgpr|vgpr|scalarize|pragma-unroll|fp-contract|interleave` +
		`|spirv-ext)[\w-]*(=[\w:,+=-]*)?`)
	// frontEndOption matches what may follow -Xclang, beside plain options.
	frontEndOption = oneOf(`-disable-llvm-(passes|optzns)`, `-disable-O0-optnone`, `-emit-llvm-uselists`,
		`-(no-)?opaque-pointers`, `-finclude-default-header`, `-fdeclare-opencl-builtins`,
		`-mlink-builtin-bitcode-postopt`, `-mreassociate`, `-menable-[a-z-]+`)

	// valueOf has the options whose value is the next argument.
	valueOf = map[string]*regexp.Regexp{
		"-D": oneOf(macroPattern), "-U": oneOf(macroPattern), "-I": oneOf(pathPattern), "-include": oneOf(pathPattern),
		"-isystem": oneOf(pathPattern), "-iquote": oneOf(pathPattern), "-idirafter": oneOf(pathPattern),
		"-target": oneOf(`(amdgcn|nvptx|spir)[\w.-]*`), "-x": oneOf("cl", "ir", "cuda", "hip"), "-mllvm": llvmOption,
	}
	// frontEndValueOf has those that are written as -Xclang OPTION -Xclang VALUE.
	frontEndValueOf = map[string]*regexp.Regexp{
		"-mlink-builtin-bitcode": oneOf(pathPattern), "-mlink-bitcode-file": oneOf(pathPattern),
		"-target-feature": oneOf(`[+-]` + wordPattern),
	}
)

// allowedOption returns how many of args, which is not empty, make up an allowed option. It is 0 for any other.
func allowedOption(args []string) int {
	matches := func(pattern *regexp.Regexp, i int) bool {
		return pattern != nil && i < len(args) && pattern.MatchString(args[i])
	}
	first := args[0]
	carrier, carried, _ := strings.Cut(first, ",") // AMD's compiler takes -Wf, for -Xclang and -Wb, for -mllvm
	switch {
	case matches(valueOf[first], 1), first == "-Xclang" && (matches(frontEndOption, 1) || matches(plainOption, 1)):
		return 2
	case first == "-Xclang" && len(args) >= 4 && args[2] == first && matches(frontEndValueOf[args[1]], 3):
		return 4
	case valueOf[first] != nil:
		return 0
	case plainOption.MatchString(first),
		strings.HasPrefix(first, "-mllvm=") && llvmOption.MatchString(strings.TrimPrefix(first, "-mllvm=")),
		carrier == "-Wf" && !strings.Contains(carried, ",") && plainOption.MatchString(carried),
		carrier == "-Wb" && !strings.Contains(carried, ",") && llvmOption.MatchString(carried):
		return 1
	}
	return 0
}

// refusedOption returns the first of options that is not allowed, with its value, or nil if all are.
func refusedOption(options []string) []string { return refused(options, allowedOption) }

// refusedArgument is refusedOption for the arguments of a whole command, which also name its input and its output.
func refusedArgument(args []string) []string {
	// To go further than PTX, clang would run the assembler of the toolkit that the command names.
	endsAtPTX := slices.Contains(args, "--cuda-device-only") && slices.Contains(args, "-S") &&
		!slices.Contains(args, "-c")
	return refused(args, func(args []string) int {
		switch first := args[0]; {
		case first == "-c", first == "-S", first == "-emit-llvm", isPlainFile(first),
			endsAtPTX && strings.HasPrefix(first, "--cuda-path=/"):
			return 1
		case first == "-o" && len(args) > 1 && isPlainFile(args[1]):
			return 2
		}
		return allowedOption(args)
	})
}

func refused(args []string, allowed func([]string) int) []string {
	for len(args) > 0 {
		n := allowed(args)
		if n == 0 {
			if len(args) > 1 && (valueOf[args[0]] != nil || args[0] == "-Xclang" || args[0] == "-o") {
				return args[:2]
			}
			return args[:1]
		}
		args = args[n:]
	}
	return nil
}

// isPlainFile reports whether name is a file below the working folder. clang hands
// a file's base name to its front end as an argument, so that may not start with @ either.
func isPlainFile(name string) bool {
	return leadsDown(name) && name[0] != '-' && !strings.Contains("/"+name, "/@")
}
