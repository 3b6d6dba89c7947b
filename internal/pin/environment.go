package pin

import (
	"os"
	"slices"
	"strings"
)

// HiddenInputs are variables through which clang would take files or options that no digest sees.
var HiddenInputs = []string{
	"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS", "HIP_DEVICE_LIB_PATH",
	"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
}

// Environment returns the environment in which a build's commands run.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(HiddenInputs, name)
	})
}
