// Package version names this build of clgap.
package version

import "runtime/debug"

const module = "github.com/clgap/clgap"

// String returns the module's version, which for a build from a checkout
// names the commit, or "devel" where the build recorded none.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "devel"
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Version != "" && m.Version != "(devel)" {
			return m.Version
		}
	}
	return "devel"
}
