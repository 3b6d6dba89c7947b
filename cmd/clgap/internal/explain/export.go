package explain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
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

func (e *Explanation) export(ctx context.Context, folder string) error {
	rec := e.Stock.record
	if pin.Tools(e.run, rec).Kind != string(spec.LLVM) {
		return fmt.Errorf("%s is no compiler of kind llvm, so no script can repeat its build; "+
			"choose one with --compiler", rec.Compiler)
	}
	files := map[string][]byte{}
	for name, s := range map[string]Side{"baseline": e.Baseline, "llvm": e.Stock} {
		if name == "baseline" && s.ID == e.Stock.ID {
			continue
		}
		if s.listing != nil && s.kind != ".ll" {
			files[name+s.kind] = s.listing
		}
		if err := e.addIR(ctx, files, name, s.record); err != nil {
			return err
		}
	}
	files["hashes.txt"] = []byte(e.hashes())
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
	return e.linkOldNames(folder, files)
}

// addIR adds a side's IR before and after optimisation, if LLVM built it.
func (e *Explanation) addIR(ctx context.Context, files map[string][]byte, side string, rec *result.Record) error {
	if pin.Tools(e.run, rec).Kind != string(spec.LLVM) {
		return nil
	}
	for _, name := range []string{side + ".unoptimized.ll", side + ".optimized.ll"} {
		var options []string
		if strings.Contains(name, "unoptimized") {
			options = []string{"-Xclang", "-disable-llvm-passes"}
		}
		switch ir, err := e.ir(ctx, rec, options...); {
		case err == nil:
			files[name] = ir
		case errors.Is(err, errNotAllowed):
			e.note("There is no IR, and reproduce.sh runs what the folder records, so read it first: %v", err)
		case ctx.Err() != nil, rec == e.Stock.record && rec.Build.SHA256 != "":
			return err
		default: // the export is still useful after a crash, and without the baseline's IR
			e.note("There is no %s: %v", name, err)
		}
	}
	return nil
}

// linkOldNames adds the names under which scripts know some files, unless one would read as a compiler's name.
func (e *Explanation) linkOldNames(folder string, files map[string][]byte) (err error) {
	for _, s := range e.sides() {
		if s.Compiler == "before" || s.Compiler == "after" {
			return nil
		}
	}
	links := map[string]string{"before.ll": "llvm.unoptimized.ll", "after.ll": "llvm.optimized.ll"}
	for name, s := range map[string]Side{"baseline": e.Baseline, "llvm": e.Stock} {
		if s.kind == ".ll" {
			links[name+".ll"] = name + ".optimized.ll"
		}
	}
	for old, name := range links {
		if files[name] != nil {
			err = errors.Join(err, os.Symlink(name, filepath.Join(folder, old)))
		}
	}
	return err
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
