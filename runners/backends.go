package runners

import (
	"github.com/clgap/clgap/runners/internal/worker"

	// Each language, each runtime and each target registers itself. This is the only list of them.
	_ "github.com/clgap/clgap/runners/internal/language/cuda"
	_ "github.com/clgap/clgap/runners/internal/language/hip"
	_ "github.com/clgap/clgap/runners/internal/runtime/cuda"
	_ "github.com/clgap/clgap/runners/internal/runtime/emulator"
	_ "github.com/clgap/clgap/runners/internal/runtime/hip"
	_ "github.com/clgap/clgap/runners/internal/runtime/oclgrind"
	_ "github.com/clgap/clgap/runners/internal/runtime/opencl"
	_ "github.com/clgap/clgap/runners/internal/target/amdgpu"
	_ "github.com/clgap/clgap/runners/internal/target/nvptx"
	_ "github.com/clgap/clgap/runners/internal/target/spir"
)

// init turns this process into a worker if it was started as one. All
// back ends are registered by now, and main needs no code for it.
func init() { worker.Serve() }
