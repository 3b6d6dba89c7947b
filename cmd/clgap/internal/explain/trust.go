package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners"
)

// errNotAllowed marks a step that was left out because of what the run's folder or its suite asks to run.
var errNotAllowed = errors.New("clgap does not run that")

// A policy decides what may run. A run's folder, and the suite file that it names, may come from someone else.
type policy struct {
	named     []string // the user's clangs, as absolute paths
	trusted   bool     // any option, command and library is allowed, though still not any clang
	installed []string // nil until they are needed
}

func newPolicy(q Question) (*policy, error) {
	p := &policy{trusted: q.Trust}
	for _, name := range q.Clangs {
		path, err := exec.LookPath(name)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return nil, fmt.Errorf("--clang %s is no executable; give a command or a path", name)
		}
		p.named = append(p.named, path)
	}
	return p, nil
}

var clangName = regexp.MustCompile(`^clang(-\d+)?$`)

// clang returns the clang to run where the folder or the suite asks for wanted: that one, if it is installed or
// the user names it, and else the first that the user names. The path never comes from the folder.
func (p *policy) clang(ctx context.Context, wanted string) (string, error) {
	path, _ := exec.LookPath(wanted) // one that is not there is like no other
	candidates := slices.Clone(p.named)
	if name := filepath.Base(wanted); clangName.MatchString(name) {
		if onPath, err := exec.LookPath(name); err == nil {
			candidates = append(candidates, onPath)
		}
	}
	if known := sameFile(path, candidates); known != "" {
		return known, nil
	}
	if path != "" {
		if err := p.listInstalled(ctx); err != nil {
			return "", err
		}
	}
	if known := sameFile(path, p.installed); known != "" {
		return known, nil
	}
	if len(p.named) > 0 {
		return p.named[0], nil
	}
	return "", fmt.Errorf("%s is no installed clang, and %w; name it, or one to take its place, with --clang",
		wording.Shell(wanted), errNotAllowed)
}

// listInstalled asks the doctor, about an emulator so that no driver is loaded.
func (p *policy) listInstalled(ctx context.Context) error {
	if p.installed != nil {
		return nil
	}
	report, err := runners.Diagnose(ctx, "emu:gfx942", func(string) {})
	if err != nil {
		return fmt.Errorf("cannot list the installed clangs: %w", err)
	}
	p.installed = []string{}
	for _, c := range report.Clangs {
		p.installed = append(p.installed, c.Path)
	}
	return nil
}

// sameFile returns the one of candidates that is the file at path, or "".
func sameFile(path string, candidates []string) string {
	if slices.Contains(candidates, path) {
		return path
	}
	if info, err := os.Stat(path); err == nil {
		for _, candidate := range candidates {
			if other, err := os.Stat(candidate); err == nil && os.SameFile(info, other) {
				return candidate
			}
		}
	}
	return ""
}

// refuse returns the error for something that is not known to be harmless, or nil if the user trusts the folder.
func (p *policy) refuse(who string, what ...string) error {
	if p.trusted || len(what) == 0 {
		return nil
	}
	return fmt.Errorf("%s %s, and %w unasked; if you trust the folder and its suite, add --trust",
		who, wording.Shell(what...), errNotAllowed)
}

// checkCommand allows a clang command that only turns a file in its working folder into IR there.
func (p *policy) checkCommand(command []string) error {
	const who = "a recorded command has"
	if what := refusedArgument(command[1:]); what != nil {
		return p.refuse(who, what...)
	}
	// With another language or another output, clang would start further tools.
	if len(command) < 3 || command[1] != "-x" || !slices.Contains(command, "-emit-llvm") {
		return p.refuse(who, command[1:]...)
	}
	return nil
}

// checkBuild returns a command of a build with an installed tool, if it only compiles or links in its working folder.
func (p *policy) checkBuild(ctx context.Context, command []string, recordedClang string) ([]string, error) {
	const who = "a recorded command has"
	clang, err := p.clang(ctx, recordedClang)
	if err != nil || len(command) < 3 {
		return nil, cmp.Or(ctx.Err(), p.refuse("the run was built with", recordedClang))
	}
	args := command[1:]
	if command[0] != recordedClang {
		linker := pin.Tool(clang, "ld.lld")
		if linker == "" || strings.Join(args, " ") != "-shared --no-undefined kernel.o -o kernel.co" {
			return nil, p.refuse(who, command...)
		}
		return append([]string{linker}, args...), nil
	}
	what := refusedArgument(args)
	if what == nil && (args[0] != "-x" || !slices.Contains(args, "-c") && !slices.Contains(args, "-S")) {
		what = args
	}
	return append([]string{clang}, args...), p.refuse(who, what...)
}

// checkTable allows a compiler table whose tools are installed. A table's clang is checked apart.
func (p *policy) checkTable(t *spec.CompilerTable, launches bool) error {
	who := fmt.Sprintf("the suite's compiler %q has", t.Name)
	switch {
	case len(t.Wrap) > 0:
		return p.refuse(who+" the wrap command", t.Wrap...)
	// LLVM's libraries are bitcode, which is only read.
	case (t.Kind != spec.LLVM || hasPtxas(t)) && len(t.LibraryPath) > 0:
		return p.refuse(who+" the library_path", t.LibraryPath...)
	case t.Kind == spec.Binary && launches: // a binary for a CPU driver is a shared library
		return p.refuse(who+" the prebuilt files", t.Files...)
	case !slices.Contains([]spec.CompilerKind{spec.Vendor, spec.LLVM, spec.Comgr, spec.NVCC, spec.Binary}, t.Kind):
		return p.refuse(who+" the kind", string(t.Kind))
	}
	return p.refuse(who+" the flag", refusedOption(t.Flags)...)
}

// hasPtxas reports whether a table's library_path may name a CUDA toolkit, whose programs would run.
func hasPtxas(t *spec.CompilerTable) bool {
	return slices.ContainsFunc(t.LibraryPath, func(path string) bool {
		return slices.ContainsFunc([]string{"nvvm", "targets"}, func(part string) bool {
			_, err := os.Stat(filepath.Join(path, part))
			return err == nil
		})
	})
}

func (p *policy) checkKernel(k *spec.Kernel) error {
	who := fmt.Sprintf("the suite's kernel %q has", k.Name)
	for _, source := range k.Sources {
		if strings.HasPrefix(filepath.Base(source), "@") {
			return p.refuse(who+" the source", source)
		}
	}
	return p.refuse(who+" the option", refusedOption(k.Options)...)
}

// clang is policy.clang, with a note if another takes the place of the one that is wanted.
func (e *Explanation) clang(ctx context.Context, wanted string) (string, error) {
	chosen, err := e.policy.clang(ctx, wanted)
	if path, _ := exec.LookPath(wanted); err == nil && sameFile(path, []string{chosen}) == "" {
		e.note("%s takes the place of %s, which is not installed", chosen, wanted)
	}
	return chosen, err
}

// admit checks a suite before anything is built from it, and gives its tables the clangs that may run.
func (e *Explanation) admit(ctx context.Context, s *spec.Suite) (err error) {
	for _, k := range s.Kernels {
		if err := e.policy.checkKernel(k); err != nil {
			return err
		}
		for _, source := range k.Sources {
			if err := e.dir.checkPath(source); err != nil && !k.Embedded {
				return err
			}
		}
	}
	for _, t := range s.Compilers {
		if t.Clang != "" {
			if t.Clang, err = e.clang(ctx, t.Clang); err != nil {
				return err
			}
		}
		if err := e.policy.checkTable(t, e.Target == ""); err != nil {
			return err
		}
	}
	return nil
}
