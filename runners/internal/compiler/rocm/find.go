package rocm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/host"
)

const libraryName = "libamd_comgr.so*"

// Libraries returns the copies of comgr that may work, best first, without
// loading any. Given files or folders, it looks nowhere else.
func Libraries(libraryPath []string) []string {
	var found [][]string
	for _, path := range libraryPath {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, host.Under(path, libraryName), host.Under(path, "lib*/"+libraryName))
		} else if strings.Contains(filepath.Base(path), "comgr") { // the path may also name builtin libraries
			found = append(found, []string{path})
		}
	}
	if len(libraryPath) > 0 {
		return host.Distinct(found...)
	}
	releases := host.Under("/opt", "rocm?*/lib*/"+libraryName)
	slices.SortStableFunc(releases, func(a, b string) int { return slices.Compare(numbers(b), numbers(a)) })
	return host.Distinct(host.Under(os.Getenv("ROCM_PATH"), "lib*/"+libraryName),
		host.Under("/opt/rocm", "lib*/"+libraryName), releases, host.ROCm("lib/"+libraryName),
		host.Toolchains("lib/"+libraryName),
		host.Under("/usr/local", "lib*/"+libraryName), host.Under("/usr", "lib*/"+libraryName),
		host.Under("/usr/lib", "*-linux-gnu/"+libraryName))
}

// numbers returns the runs of digits in s, by which versions sort.
func numbers(s string) (list []int) {
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(field)
		list = append(list, n)
	}
	return list
}

// findHeader returns the opencl-c-base.h of a major version of clang, or "".
func findHeader(library, major string) string {
	pattern := "clang/" + major + "*/include/opencl-c-base.h"
	dir := filepath.Dir(library)
	return cmp.Or(slices.Concat(host.Under(dir, pattern), host.Under(dir, "llvm/lib/"+pattern),
		host.Toolchains("lib/"+pattern), host.Under("/usr", "lib*/"+pattern),
		host.Under("/usr", "lib*/llvm*/lib*/"+pattern))...)
}
