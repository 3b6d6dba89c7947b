// Package need lets a test ask for a toolchain or a device. Where it is
// missing, the test fails in CI and is skipped elsewhere, with the reason.
package need

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
)

// T is the part of testing.TB that this package uses.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// InCI reports whether everything that scripts/setup installs must be there.
func InCI() bool { return os.Getenv("CI") != "" && os.Getenv("CI") != "false" }

// Missing ends a test that cannot go on without what.
func Missing(t T, what string) {
	t.Helper()
	if InCI() {
		t.Fatalf("%s is missing, and CI must have it; run scripts/setup", what)
	}
	t.Skipf("%s is missing; scripts/setup installs it where the system offers it", what)
}

// Program returns the path of a command.
func Program(t T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// File returns the first match of a pattern; what names it in words.
func File(t T, what, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(pattern)
	if len(matches) == 0 {
		Missing(t, what)
	}
	return matches[0]
}

// CPUDevice returns the .icd file of the system's PoCL.
func CPUDevice(t T) string {
	t.Helper()
	return File(t, "PoCL", "/etc/OpenCL/vendors/pocl*.icd")
}

// Toolchain returns the folder of a conda-forge package that scripts/setup installs.
func Toolchain(t T, name string) string {
	t.Helper()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return File(t, "conda-forge's "+name, filepath.Join(data, "clgap", "toolchains", name))
}
