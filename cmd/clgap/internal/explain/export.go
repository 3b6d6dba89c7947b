package explain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// CheckExport refuses a folder that holds anything, so that a caller can fail before the experiments.
func CheckExport(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || len(entries) > 0 {
		return fmt.Errorf("cannot export to %s: it is no new or empty folder; name another", folder)
	}
	return nil
}

// Export writes a folder that shows the stock variant's gap to someone without clgap.
// It returns the notes that it has added to the explanation.
func (e *Explanation) Export(ctx context.Context, folder string) ([]string, error) {
	if err := CheckExport(folder); err != nil {
		return nil, err
	}
	earlier := len(e.Notes)
	if err := e.export(ctx, folder); err != nil {
		return nil, fmt.Errorf("cannot export %q: %w", e.Kernel, err)
	}
	return e.Notes[earlier:], nil
}

var irOptions = map[string][]string{"before.ll": {"-Xclang", "-disable-llvm-passes"}}

func (e *Explanation) export(ctx context.Context, folder string) error {
	rec := e.Stock.record
	if pin.Tools(e.run, rec).Kind != string(spec.LLVM) {
		return fmt.Errorf("%s is no compiler of kind llvm, so no script can repeat its build; "+
			"choose one with --compiler", rec.Compiler)
	}
	files := map[string][]byte{}
	// If the build crashed, clang may write no IR either. The export is still useful without it.
	for _, name := range []string{"before.ll", "after.ll"} {
		switch ir, err := e.ir(ctx, rec, irOptions[name]...); {
		case err == nil:
			files[name] = ir
		case errors.Is(err, errNotAllowed):
			e.note("There is no IR, and reproduce.sh runs what the folder records, so read it first: %v", err)
		case rec.Build.SHA256 != "":
			return err
		default:
			e.note("There is no %s: %v", name, err)
		}
	}
	for name, s := range map[string]Side{"baseline": e.Baseline, "llvm": e.Stock} {
		if s.listing != nil {
			files[name+s.kind] = s.listing
		}
	}
	files["reproduce.sh"] = []byte(e.script())
	files["README.md"] = []byte(e.readme(files))
	sources := filepath.Join(folder, "sources")
	if err := e.copySources(rec, sources); err != nil {
		return errors.Join(err, os.RemoveAll(sources))
	}
	for name, content := range files {
		mode := fs.FileMode(0o666)
		if name == "reproduce.sh" {
			mode = 0o777
		}
		if err := os.WriteFile(filepath.Join(folder, name), content, mode); err != nil {
			return err
		}
	}
	return nil
}

func (e *Explanation) script() string {
	rec := e.Stock.record
	clang := pin.Tools(e.run, rec).Path
	lines := []string{
		"#!/bin/sh",
		"# Builds the kernel in build/, and fails unless the binary is the recorded one.",
		"# To try another clang, give its name or absolute path as the argument.",
		"set -eu",
		"unset " + strings.Join(pin.HiddenInputs, " "),
		"clang=" + wording.Shell(clang),
		`clang=${1:-$clang}`,
		`cd "$(dirname "$0")"`,
		"rm -rf build",
		"cp -R sources build",
		"cd build",
	}
	for _, command := range rec.Build.Commands {
		if len(command) > 0 && command[0] == clang {
			lines = append(lines, `"$clang" `+wording.Shell(command[1:]...))
		} else {
			lines = append(lines, wording.Shell(command...))
		}
	}
	if binary := e.binaryName(); binary != "" {
		lines = append(lines, "sha256sum "+wording.Shell(binary),
			"echo "+wording.Shell(rec.Build.SHA256+"  "+binary)+" | sha256sum -c -")
	}
	return strings.Join(lines, "\n") + "\n"
}

// binaryName is the name that the build gives its binary, or "" if it made none.
func (e *Explanation) binaryName() string {
	build := e.Stock.record.Build
	if build.SHA256 == "" {
		return ""
	}
	for _, file := range build.Files {
		if content, err := e.dir.read(file); err == nil && digest.Bytes(content) == build.SHA256 {
			return filepath.Base(file)
		}
	}
	if args := slices.Concat(build.Commands...); len(args) > 0 {
		return args[len(args)-1]
	}
	return ""
}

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
		if s.SHA256 != "" {
			add("  binary", s.SHA256)
		}
		for _, path := range slices.Sorted(maps.Keys(tools.LibraryFiles)) {
			add("  library", tools.LibraryFiles[path]+"  "+path)
		}
	}
	add("recorded", e.run.Started.UTC().Format("2006-01-02"), "clgap "+e.run.Version)
	var list []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		list = append(list, "- `"+name+"`: "+contents[strings.TrimSuffix(name, filepath.Ext(name))])
	}
	return "# An OpenCL kernel, built by LLVM and by a baseline compiler\n\n" + block(e.findings()) +
		"\n## Set-up\n\nHashes are SHA-256.\n\n" + block(aligned(setup)) + "\n## Files\n\n" +
		"- `sources/`: the kernel, its headers, and any builtins that clgap adds\n" + printable(list)
}

var contents = map[string]string{
	"before":   "the IR before optimisation, with the builtins linked",
	"after":    "the IR after optimisation",
	"baseline": "the baseline compiler's listing",
	"llvm":     "LLVM's listing",
	"reproduce": "builds LLVM's binary again without clgap, and checks its hash; " +
		"it needs the compiler and libraries at the paths above",
}
