package target

import (
	_ "embed"
	"slices"

	"github.com/clgap/clgap/runners/internal/compiler/llvm"
)

var (
	//go:embed nvptx_instructions.cl
	nvptxInstructions string
	//go:embed nvptx_sequences.cl
	nvptxSequences string
	//go:embed nvptx_overloads.cl
	nvptxOverloads string
	//go:embed nvptx_native.cl
	nvptxNative string
)

// NVPTXSequences returns the OpenCL C of the native libraries' own algorithms, without the
// instructions that they rest on, so that a model of those can take their place.
func NVPTXSequences() string { return nvptxSequences }

// nativeBuiltins returns what the native libraries link ahead of libclc.
func nativeBuiltins(libdevice bool) []llvm.Builtins {
	table := nvptxOverloads + nvptxNative
	if libdevice {
		table = "#define LIBDEVICE\n" + table
	}
	return []llvm.Builtins{
		{Path: "clgap-native-vectors.bc", Source: "#define VECTORS\n" + table},
		{Path: "clgap-native.bc", Source: nvptxInstructions + nvptxSequences + table},
	}
}

// exactSqrt takes sqrt away from a native library, whose own is approximate, if the options ask for that.
func exactSqrt(options []string) []string {
	if slices.Contains(options, "-cl-fp32-correctly-rounded-divide-sqrt") {
		return []string{"-Dsqrt(x)=__builtin_elementwise_sqrt(x)"}
	}
	return nil
}
