package host

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ebitengine/purego"
)

// LoadedLibraries returns the shared objects in this process, sorted.
func LoadedLibraries() []string {
	mappings, _ := os.ReadFile("/proc/self/maps") // without it, versions alone identify a library
	var paths []string
	for line := range strings.Lines(string(mappings)) {
		if i := strings.IndexByte(line, '/'); i >= 0 && strings.Contains(line[i:], ".so") {
			paths = append(paths, strings.TrimSpace(line[i:]))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Bind loads a library, and sets each pointer to a function to the library's symbol of its key, after a prefix.
func Bind(library, prefix string, functions map[string]any) error {
	so, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		address, err := purego.Dlsym(so, prefix+name)
		if err != nil {
			return fmt.Errorf("it has no function %s%s; install a newer version", prefix, name)
		}
		purego.RegisterFunc(functions[name], address)
	}
	return nil
}
