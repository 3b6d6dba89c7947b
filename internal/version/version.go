// Package version names this build of clgap.
package version

import (
	"runtime/debug"
	"strings"
)

const module = "github.com/clgap/clgap"

// String returns the module's version and its commit, or "devel" where the build recorded none.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "devel"
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Version != "" && m.Version != "(devel)" {
			return withCommit(m.Version, info, m == &info.Main)
		}
	}
	return "devel"
}

// withCommit adds the commit to a tag. The version of an untagged commit names it already.
func withCommit(version string, info *debug.BuildInfo, isMain bool) string {
	for _, s := range info.Settings {
		commit := s.Value[:min(len(s.Value), 12)]
		if isMain && s.Key == "vcs.revision" && !strings.Contains(version, commit) {
			return version + " (" + commit + ")"
		}
	}
	return version
}
