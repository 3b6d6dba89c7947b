package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
)

// readme describes an export that has these files.
func (e *Explanation) readme(files map[string][]byte) string {
	// Text from the run goes into indented blocks, where Markdown does not interpret it.
	block := func(lines []string) string {
		for i := range lines {
			lines[i] = "    " + lines[i]
		}
		return printable(lines)
	}
	var setup [][2]string
	add := func(label string, values ...string) {
		setup = append(setup, [2]string{label, wording.Join(", ", values...)})
	}
	if e.Target != "" {
		add("target", e.Target)
	} else {
		add("device", e.Device.Name, e.Device.Target)
		add("driver", e.Device.Platform, e.Device.Driver)
	}
	for _, s := range e.sides() {
		tools := pin.Tools(e.run, s.record)
		add(s.Compiler, tools.Version, tools.Path, tools.Library, tools.Format, wording.Shell(s.Flags...))
		if s.MedianNS > 0 {
			add("  median time", fmt.Sprintf("%.0f ns", s.MedianNS))
		}
	}
	add("recorded", e.run.Started.UTC().Format("2006-01-02"), "clgap "+e.run.Version)
	list := [][2]string{{"sources/", "the kernel, its headers, and any builtins that clgap adds"}}
	owners := map[string]string{"baseline": e.Baseline.Compiler, "llvm": e.Stock.Compiler}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content := contents[name]
		if side, kind, _ := strings.Cut(name, "."); owners[side] != "" {
			content = "from " + owners[side] + ": " + cmp.Or(contents[kind], "the listing")
		}
		list = append(list, [2]string{name, content})
	}
	return "# An OpenCL kernel, built by LLVM and by a baseline compiler\n\n" + block(e.findings()) +
		"\n## Set-up\n\n" + block(aligned(setup)) + "\n## Files\n\n" + block(aligned(list))
}

var contents = map[string]string{
	"unoptimized.ll": "the IR before optimisation, with the builtins linked",
	"optimized.ll":   "the IR after optimisation",
	"hashes.txt":     "the SHA-256 of both binaries and of the libraries' files",
	"reproduce.sh":   "builds LLVM's binary again without clgap, with the compiler above, and checks its hash",
}

// hashes lists the SHA-256 of each side's binary, and of each file of their libraries.
func (e *Explanation) hashes() string {
	var lines []string
	for _, s := range e.sides() {
		if s.SHA256 != "" {
			lines = append(lines, s.SHA256+"  the binary of "+s.Compiler)
		}
		files := pin.Tools(e.run, s.record).LibraryFiles
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if line := files[path] + "  " + path; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return printable(lines)
}
