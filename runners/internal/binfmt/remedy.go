package binfmt

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/device"
)

// rebuild returns the command that rebuilds a program for the loader.
func (l Loader) rebuild() string {
	switch {
	case l.AMD.Processor != "":
		return "clgap build SUITE --target " + l.AMD.String()
	case l.Family == device.NVIDIA:
		return fmt.Sprintf("clgap build SUITE --target sm_%d", l.SM)
	case l.Family == device.LegacyAMD:
		return `build it with the driver's compiler (kind = "vendor"), or give the LLVM compiler a wrap command`
	case slices.Contains(l.Formats, SPIRV):
		return wording.Shell(tool("clang", 0), "-target", "spirv64", "-c", "SOURCE.cl", "-o", "kernel.spv")
	case slices.Contains(l.Formats, Bitcode) && l.LLVM > 0:
		return fmt.Sprintf("clang-%d -target spir64 -c -emit-llvm SOURCE.cl -o kernel.bc", l.LLVM)
	case slices.Contains(l.Formats, Bitcode):
		return wording.Shell(tool("clang", 0), "-target", "spir64", "-c", "-emit-llvm", "SOURCE.cl", "-o", "kernel.bc")
	}
	return `build it with the driver's compiler (kind = "vendor")`
}

// tool returns the name under which an LLVM program is on the PATH: that of the
// given release if there is one, else the plain name, else the newest.
func tool(name string, release int) string {
	const oldest, newest = 11, 40
	names := []string{fmt.Sprintf("%s-%d", name, release), name}
	for n := newest; n >= oldest; n-- {
		names = append(names, fmt.Sprintf("%s-%d", name, n))
	}
	for _, candidate := range names {
		if _, err := exec.LookPath(candidate); err == nil {
			return candidate
		}
	}
	return name
}

func (d *Description) input() string {
	if strings.HasPrefix(d.Path, "-") || strings.HasPrefix(d.Path, "@") { // a tool would read it as an option
		return "./" + d.Path
	}
	return cmp.Or(d.Path, "FILE")
}

// output names a file beside the input that does not exist yet.
func (d *Description) output(extension string) string {
	in := d.input()
	stem := strings.TrimSuffix(in, filepath.Ext(in))
	for {
		if _, err := os.Lstat(stem + extension); err != nil && stem+extension != in {
			return stem + extension
		}
		stem += ".mended"
	}
}
