package nvptx

import (
	_ "embed"
	"slices"

	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
)

var (
	//go:embed instructions.cl
	instructionsSource string
	//go:embed sequences.cl
	sequencesSource string
	//go:embed overloads.cl
	overloadsSource string
	//go:embed native.cl
	nativeSource string
)

// Sequences returns the OpenCL C of the native libraries' algorithms, without the
// PTX instructions that they use, so that a test can supply a model of those.
func Sequences() string { return sequencesSource }

// nativeBuiltins returns what the native libraries link ahead of libclc.
func nativeBuiltins(libdevice bool) []llvm.Builtins {
	table := overloadsSource + nativeSource
	if libdevice {
		table = "#define LIBDEVICE\n" + table
	}
	return []llvm.Builtins{
		{Path: "clgap-native-vectors.bc", Source: "#define VECTORS\n" + table},
		{Path: "clgap-native.bc", Source: instructionsSource + sequencesSource + table},
	}
}

// exactSqrt replaces a native library's approximate sqrt with an exact one, if the options ask for that.
func exactSqrt(q build.Request) []string {
	if slices.Contains(q.Options(), "-cl-fp32-correctly-rounded-divide-sqrt") {
		return []string{"-Dsqrt(x)=__builtin_elementwise_sqrt(x)"}
	}
	return nil
}
