package explain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// attachListing finds a side's listing among the run's files, or makes one and saves it under the given name.
func (e *Explanation) attachListing(ctx context.Context, s *Side, name string) {
	if s.SHA256 == "" {
		return
	}
	err := e.findListing(ctx, s)
	if err == nil && s.Listing == "" && s.listing != nil {
		path := filepath.Join(e.folder(), name+s.kind)
		if err = e.dir.write(path, s.listing); err == nil {
			s.Listing = e.dir.path(path)
		}
	}
	if err != nil {
		e.note("The listing of %s is missing: %v", s.Compiler, err)
	}
}

func (e *Explanation) findListing(ctx context.Context, s *Side) (err error) {
	isCubin := func(file string) bool { return filepath.Ext(file) == ".cubin" }
	hasCubin := slices.ContainsFunc(s.record.Build.Files, isCubin)
	if e.readListing(s, ".sass") || e.readListing(s, ".s") || !hasCubin && e.readListing(s, ".ptx") {
		return nil
	}
	for _, file := range s.record.Build.Files {
		binary, err := e.dir.read(file)
		if err != nil {
			return err
		}
		listing, kernels, err := runners.Disassemble(ctx, binary)
		if err != nil {
			return err
		}
		if r := kernels[s.record.Build.Entry]; isCubin(file) && r != nil && s.Resources != nil {
			s.listing, s.kind, s.Resources = []byte(listing), ".sass", new(*s.Resources)
			s.Resources.Instructions = r.Instructions
			return nil
		} else if listing != "" && !isCubin(file) {
			s.listing, s.kind = []byte(listing), ".s"
			if r := e.timedKernel(s.Resources, kernels); r != nil {
				s.Resources = r
			}
			return nil
		}
	}
	if !e.readListing(s, ".ptx") && !e.readListing(s, ".ll") && pin.Tools(e.run, s.record).Kind == string(spec.LLVM) {
		s.kind = ".ll"
		s.listing, err = e.ir(ctx, s.record)
	}
	return err
}

// readListing takes a side's listing from the run's file with that extension, if there is one.
func (e *Explanation) readListing(s *Side, extension string) bool {
	for _, file := range s.record.Build.Files {
		if filepath.Ext(file) != extension {
			continue
		}
		if text, err := e.dir.read(file); err == nil {
			s.Listing, s.listing, s.kind = e.dir.path(file), bytes.TrimRight(text, "\x00"), extension
			return true
		}
	}
	return false
}

// timedKernel returns the resources of the kernel that was recorded, out of all kernels of a binary. It matches
// by resource figures and then by name, and returns nil if that leaves several kernels or none.
func (e *Explanation) timedKernel(recorded *result.Resources, kernels map[string]*result.Resources) *result.Resources {
	figures := func(r result.Resources) string {
		r.Instructions = nil
		return digest.Of(r)
	}
	var matches []*result.Resources
	for name, r := range kernels {
		if r == nil || recorded == nil || figures(*r) != figures(*recorded) {
			continue
		}
		if name == e.Kernel {
			return r
		}
		matches = append(matches, r)
	}
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// copySources copies the saved sources, among which a record's commands are run, to the path to.
func (e *Explanation) copySources(rec *result.Record, to string) error {
	if !filepath.IsLocal(rec.Build.Sources) {
		return errors.New("the run kept no sources; run it again")
	}
	return e.dir.copyOut(rec.Build.Sources, to)
}

// irCommands returns a record's clang commands, with the last one, which compiles
// the kernel, changed to write IR to a file.
func (e *Explanation) irCommands(rec *result.Record, file string, extra ...string) ([][]string, error) {
	clang := pin.Tools(e.run, rec).Path
	commands := slices.DeleteFunc(slices.Clone(rec.Build.Commands),
		func(c []string) bool { return len(c) < 3 || c[0] != clang })
	if len(commands) == 0 {
		return nil, errors.New("the record has no clang command")
	}
	commands = inOneStage(commands)
	last := commands[len(commands)-1]
	last = last[:len(last)-2] // without -o FILE
	for len(last) > 1 && slices.Contains([]string{"-S", "-c", "-emit-llvm"}, last[len(last)-1]) {
		last = last[:len(last)-1]
	}
	commands[len(commands)-1] = slices.Concat(last, extra, []string{"-S", "-emit-llvm", "-o", file})
	return commands, nil
}

// inOneStage joins the last two commands if they are a shared front-end run and the back-end run that follows it.
// Options that affect the IR work only in a command that starts from the source.
func inOneStage(commands [][]string) [][]string {
	n := len(commands)
	if n < 2 {
		return commands
	}
	front, rest := commands[n-2], commands[n-1]
	end := slices.Index(front, "-disable-llvm-passes") - 1 // at its -Xclang
	if end < 1 || !slices.Contains(rest, front[len(front)-1]) {
		return commands
	}
	joined := slices.Clone(front[:end])
	for i, arg := range rest[:len(rest)-1] {
		if arg == "-mllvm" {
			joined = append(joined, arg, rest[i+1])
		}
	}
	return append(commands[:n-2], append(joined, rest[len(rest)-2:]...))
}

// ir compiles a record's kept sources to IR.
func (e *Explanation) ir(ctx context.Context, rec *result.Record, extra ...string) ([]byte, error) {
	const file = "clgap-explain.ll"
	commands, err := e.irCommands(rec, file, extra...)
	if err != nil {
		return nil, err
	}
	for _, command := range commands {
		if err := e.policy.checkCommand(command); err != nil {
			return nil, err
		}
	}
	clang, err := e.clang(ctx, commands[0][0])
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "clgap-explain-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := e.copySources(rec, dir); err != nil {
		return nil, err
	}
	for _, command := range commands {
		cmd := exec.CommandContext(ctx, clang, command[1:]...)
		cmd.Dir, cmd.Env = dir, pin.Environment()
		if log, err := cmd.CombinedOutput(); err != nil {
			first, _, _ := strings.Cut(string(log), "\n")
			return nil, fmt.Errorf("clang wrote no IR (%w) %s", err, first)
		}
	}
	return runFolder(dir).read(file)
}
