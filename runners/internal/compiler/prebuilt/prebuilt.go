// Package prebuilt takes the place of a compiler for binaries that exist already. It
// chooses among them by their content, and assembles and links those that need it.
package prebuilt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Builder is a set of files, offered to one device.
type Builder struct {
	supervisor *proc.Supervisor
	loader     binfmt.Loader
	target     *target.Target
	clang      *llvm.Clang // nil if none is installed with its linker
	paths      []string
	files      map[string][]byte
	info       result.Compiler
}

// New reads the files. The first of clangs that has a linker is used to assemble them.
func New(
	supervisor *proc.Supervisor, loader binfmt.Loader, t *target.Target, clangs []*llvm.Clang, paths []string,
) (*Builder, error) {
	s := &Builder{supervisor: supervisor, loader: loader, target: t, paths: paths, files: map[string][]byte{},
		info: result.Compiler{Version: "ready-made", LibraryFiles: map[string]string{}}}
	if i := slices.IndexFunc(clangs, func(c *llvm.Clang) bool { return c.Tool("ld.lld") != "" }); i >= 0 {
		s.clang = clangs[i]
	}
	for _, path := range paths {
		data, err := binfmt.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s.files[path], s.info.LibraryFiles[path] = data, digest.Bytes(data)
	}
	return s, nil
}

// Info implements build.Builder.
func (s *Builder) Info() result.Compiler { return s.info }

// Fingerprint implements build.Builder.
func (s *Builder) Fingerprint() build.Fingerprint {
	return build.FingerprintOf(nil, s.paths, s.info.LibraryFiles, s.target.Name, s.loader.Takes(), s.clang)
}

// Build implements build.Builder. It returns every file whose content does not
// rule it out: the first as the binary and the others as its alternatives.
func (s *Builder) Build(ctx context.Context, q build.Request) (build.Output, error) {
	var known, unknown []build.Output
	var reasons []string
	for _, path := range s.paths {
		out, identified, err := s.offer(ctx, q, path)
		switch f := device.AsFault(err); {
		case f != nil:
			f.Detail = fmt.Sprintf("%s: %s", filepath.Base(path), f.Detail)
			if f.Status != result.LoadFailed { // report an error in edited assembly, even if another file works
				return out, f
			}
			reasons = append(reasons, f.Detail)
		case err != nil:
			return build.Output{}, err
		case identified:
			known = append(known, out)
		default:
			unknown = append(unknown, out)
		}
	}
	log := strings.Join(reasons, "\n")
	fit := slices.Concat(known, unknown)
	if len(fit) == 0 {
		return build.Output{}, device.Faultf(result.LoadFailed, "%s", log)
	}
	fit[0].Alternatives, fit[0].Log = fit[1:], strings.TrimSpace(log+"\n"+fit[0].Log)
	return fit[0], nil
}

// offer returns a file as the device would get it, and whether its format is known.
func (s *Builder) offer(ctx context.Context, q build.Request, path string) (build.Output, bool, error) {
	out := build.Output{Origin: path, FileName: "kernel" + cmp.Or(filepath.Ext(path), ".bin"),
		Binary: device.Binary{Bytes: s.files[path], Options: slices.Clone(q.Source.Options)}}
	found, err := binfmt.Identify(out.Binary.Bytes)
	if err == nil && s.target.Finish != nil {
		if err := s.finish(ctx, q, found, &out); err != nil {
			return out, true, err
		}
	}
	if found, err = binfmt.Admit(out.Binary.Bytes, path, s.loader, q.Entries); found == nil || err != nil {
		return out, false, err
	}
	out.Binary.Bytes, _ = found.For(s.loader)
	switch found.Format {
	case binfmt.SPIRV:
		out.Binary.IL = true
	case binfmt.Bitcode:
		out.Binary.Options = slices.Concat(binfmt.SPIROptions, out.Binary.Options)
	}
	return out, true, nil
}

// finish turns out's file into a binary, if it is one that the target must assemble or link first.
func (s *Builder) finish(ctx context.Context, q build.Request, found *binfmt.Description, out *build.Output) error {
	found.Path = out.Origin
	input, commands, err := s.target.Finish(s.clang, found)
	if input == "" {
		return err
	}
	if found.Format == binfmt.Assembly {
		out.Listings = map[string][]byte{input: out.Binary.Bytes}
	}
	return q.InFolder(s.supervisor, func(dir string) (err error) {
		if err := os.WriteFile(filepath.Join(dir, input), out.Binary.Bytes, 0o666); err != nil {
			return err
		}
		for _, command := range commands {
			if err := out.Run(ctx, s.supervisor, dir, command, q.Timeout); err != nil {
				return err
			}
		}
		out.FileName = s.target.FileName
		out.Binary.Bytes, err = os.ReadFile(filepath.Join(dir, out.FileName))
		return err
	})
}
