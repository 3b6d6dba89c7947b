// Package host finds files on this machine and tells when they have changed.
package host

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Toolchains returns what matches pattern inside each of the toolchains that
// set-up installs under XDG_DATA_HOME.
func Toolchains(pattern string) []string {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil
		}
		data = filepath.Join(home, ".local", "share")
	}
	return Under(filepath.Join(data, "clgap", "toolchains"), "*/"+pattern)
}

// Under returns what matches pattern inside dir, whose own name is no pattern.
// An empty dir has no matches.
func Under(dir, pattern string) []string {
	if dir == "" {
		return nil
	}
	quoted := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(dir)
	matches, _ := filepath.Glob(filepath.Join(quoted, pattern)) // the patterns are constants
	return matches
}

// Distinct returns the paths that exist, without those that resolve to the same file as an earlier one.
func Distinct(paths ...[]string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, path := range slices.Concat(paths...) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && !seen[resolved] {
			seen[resolved] = true
			kept = append(kept, path)
		}
	}
	return kept
}

// Stamps returns, for each file, text that changes whenever it is written or
// replaced. Compilers and drivers are too large to hash on every run. The
// inode's change time is in it, which no tool can set back.
func Stamps(paths ...string) []string {
	stamps := make([]string, len(paths))
	for i, path := range paths {
		var st syscall.Stat_t
		if syscall.Stat(path, &st) == nil {
			stamps[i] = fmt.Sprint(path, st.Size, st.Mtim.Nano(), st.Ctim.Nano())
		}
	}
	return stamps
}

// Versions is Stamps without the change time, which differs between machines with the same packages.
func Versions(paths ...string) []string {
	versions := make([]string, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			versions[i] = fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return versions
}

// IsScript reports whether a program is anything but an ELF executable, and so may run any other.
func IsScript(path string) bool {
	executable, err := elf.Open(path)
	if err == nil {
		_ = executable.Close() // it was only read
	}
	return err != nil
}

// ROCm returns what matches pattern inside each installation of ROCm, that of ROCM_PATH first.
func ROCm(pattern string) []string {
	return slices.Concat(Under(os.Getenv("ROCM_PATH"), pattern), Under("/opt", "rocm*/"+pattern),
		Under("/opt", "rocm*/core*/"+pattern))
}
