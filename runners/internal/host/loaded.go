package host

import (
	"os"
	"slices"
	"strings"
)

// LoadedLibraries returns the shared objects in this process, sorted.
func LoadedLibraries() []string {
	maps, _ := os.ReadFile("/proc/self/maps") // without it, versions alone identify a library
	var paths []string
	for line := range strings.Lines(string(maps)) {
		if i := strings.IndexByte(line, '/'); i >= 0 && strings.Contains(line[i:], ".so") {
			paths = append(paths, strings.TrimSpace(line[i:]))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
