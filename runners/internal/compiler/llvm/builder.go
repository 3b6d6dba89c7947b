package llvm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// A Builder is a Recipe that is ready to build.
type Builder struct {
	recipe      Recipe
	supervisor  *proc.Supervisor
	info        result.Compiler
	fingerprint build.Fingerprint
	own         map[string][]byte // clgap's own builtins as bitcode, by file name
	ownSources  map[string]string
	setup       [][]string // the commands that made them
	frontEnds   frontEnds
	cache       cache.Cache
	renaming    sync.Mutex
}

// New prepares a recipe. One that cannot work gives a *device.Fault.
func New(ctx context.Context, supervisor *proc.Supervisor, c cache.Cache, r Recipe) (*Builder, error) {
	t := &Builder{recipe: r, supervisor: supervisor, cache: c,
		own: map[string][]byte{}, ownSources: map[string]string{}}
	t.info = result.Compiler{Version: r.Clang.String(), Path: r.Clang.Path, Library: r.Library, Format: r.Format,
		LibraryFiles: map[string]string{}}
	installed := slices.Clone(r.Inputs)
	for _, b := range r.Builtins {
		if b.Source == "" {
			installed = append(installed, b.Path)
		} else if err := t.buildOwn(ctx, c, b); err != nil {
			return nil, err
		}
	}
	for _, path := range installed {
		sum, err := digest.File(path)
		if err != nil {
			return nil, device.Faultf(result.BuildFailed, "%v", err)
		}
		t.info.LibraryFiles[path] = sum
	}
	linker := r.Link[:min(1, len(r.Link))]
	t.fingerprint = build.FingerprintOf(slices.Concat(r.Clang.files, linker, wrapFiles(r.Wrap)),
		r, r.Clang.identity, t.info.LibraryFiles)
	t.fingerprint.Volatile = r.Clang.Wrapper || len(r.Wrap) > 0 || slices.ContainsFunc(linker, host.IsScript)
	return t, nil
}

// buildOwn compiles builtins of clgap's own to bitcode.
func (t *Builder) buildOwn(ctx context.Context, c cache.Cache, b Builtins) error {
	source := strings.TrimSuffix(b.Path, ".bc") + ".cl"
	command := slices.Concat([]string{t.recipe.Clang.Path, "-x", "cl", "-cl-std=CL1.2"}, t.recipe.Target,
		[]string{"-O2", "-c", "-emit-llvm", source, "-o", b.Path})
	key := digest.Of(host.Stamps(t.recipe.Clang.files...), t.recipe.Clang.identity, command, b.Source)
	var bitcode []byte
	if !c.Get(key, &bitcode) {
		dir, err := t.supervisor.TempDir()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, source), []byte(b.Source), 0o666); err != nil {
			return err
		}
		if err := new(build.Output).Run(ctx, t.supervisor, dir, command, time.Minute); err != nil {
			return err
		}
		if bitcode, err = os.ReadFile(filepath.Join(dir, b.Path)); err != nil {
			return err
		}
		c.Put(key, bitcode)
	}
	t.own[b.Path], t.ownSources[source] = bitcode, b.Source
	t.setup = append(t.setup, command)
	t.info.LibraryFiles[source] = digest.Bytes([]byte(b.Source))
	return nil
}

// Info implements build.Builder.
func (t *Builder) Info() result.Compiler { return t.info }

// Caveats returns those of the recipe.
func (t *Builder) Caveats() []string { return t.recipe.Caveats }

// LLVM implements build.FromLLVM.
func (t *Builder) LLVM() int { return t.recipe.Clang.Major }

// Fingerprint implements build.Builder.
func (t *Builder) Fingerprint() build.Fingerprint { return t.fingerprint }

// Build implements build.Builder.
func (t *Builder) Build(ctx context.Context, q build.Request) (build.Output, error) {
	r := &t.recipe
	out := build.Output{FileName: r.FileName, Commands: slices.Clone(t.setup), OwnSources: t.ownSources,
		Binary: device.Binary{IL: r.IL, Options: slices.Clone(r.LoadOptions)}}
	if r.Clang.IsLLC && q.Language() != spec.LLVMIR {
		return out, device.Faultf(result.Unsupported, "llc takes only LLVM IR; name a clang for %s", q.Language().Name)
	}
	if err := t.refuseForeignIR(q.Source); err != nil {
		return out, err
	}
	if err := t.addInputs(ctx, q, &out); err != nil {
		return out, err
	}
	if q.Declarations {
		return t.declarations(ctx, q, out)
	}
	var options []string
	for _, option := range q.Options() {
		if strings.HasPrefix(option, "-cl-nv-") { // for the assembler inside NVIDIA's driver
			out.Binary.Options = append(out.Binary.Options, option)
		} else {
			options = append(options, option)
		}
	}
	front := t.frontEndOf(q, options)
	err := t.inFolder(q, out.OwnSources, func(dir string) (err error) {
		if err := t.refuseOtherProcessor(ctx, q, dir); err != nil {
			return err
		}
		if err := t.limitDebugInfo(ctx, q, dir, &out); err != nil {
			return err
		}
		compile, err := t.compileUnits(ctx, dir, q, options, &out)
		if err != nil {
			return err
		}
		if front != nil && front.ir.Load() != nil {
			if compile, err = t.resume(front.ir.Load(), dir, options, &out); err != nil {
				return err
			}
		}
		if out.Binary.Bytes, err = t.produce(ctx, dir, compile, q.Timeout, &out); err != nil {
			return err
		}
		t.testSharing(ctx, front, q, options, &out)
		if q.Listings {
			if out.Listings, err = t.list(ctx, dir, compile, q.Timeout); err != nil {
				return err
			}
		}
		return t.wrap(ctx, dir, q.Timeout, &out)
	})
	return out, err
}

// declarations returns the front end's IR, with debug information, in place of a binary.
func (t *Builder) declarations(ctx context.Context, q build.Request, out build.Output) (build.Output, error) {
	const file = "clgap-declarations.ll"
	err := t.inFolder(q, out.OwnSources, func(dir string) (err error) {
		command := append(t.compileCommand(q, q.Options()), "-w", "-O0", "-g", "-fstandalone-debug",
			"-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", file)
		if err = out.Run(ctx, t.supervisor, dir, command, q.Timeout); err == nil {
			out.Binary.Bytes, err = readOutput(dir, file)
		}
		return err
	})
	return out, err
}

// inFolder calls work with a scratch folder that holds the sources, clgap's own builtins and the files of own.
func (t *Builder) inFolder(q build.Request, own map[string]string, work func(dir string) error) error {
	return q.InFolder(t.supervisor, func(dir string) error {
		for name, bitcode := range t.own {
			if err := os.WriteFile(filepath.Join(dir, name), bitcode, 0o666); err != nil {
				return err
			}
		}
		if err := build.WriteFiles(dir, own); err != nil {
			return err
		}
		return work(dir)
	})
}

var notForLLC = regexp.MustCompile(`^-(mllvm$|cl-|[DI])`)

// compileCommand returns the clang command, without the arguments that select its output.
func (t *Builder) compileCommand(q build.Request, options []string) []string {
	r, sources := &t.recipe, q.Source.Sources
	if r.Clang.IsLLC { // it takes LLVM's options as they are, and none for a front end
		options = slices.DeleteFunc(slices.Clone(options), func(o string) bool { return notForLLC.MatchString(o) })
		return slices.Concat([]string{r.Clang.Path}, r.Target, options, sources)
	}
	command := slices.Concat([]string{r.Clang.Path}, q.Language().ClangArgs)
	if q.Language() == spec.OpenCLC && hasBareInline(q.Source) {
		command = append(command, "-fgnu89-inline")
	}
	if q.Language() == spec.OpenCLC && r.Clang.Major >= 22 { // which refuses what drivers only warn of
		command = append(command, "-Wno-error=incompatible-pointer-types")
	}
	if q.Language().IsCPlusPlus {
		command = append(command, r.Offload...)
	} else {
		command = append(command, r.Target...)
	}
	for _, extension := range r.Unlisted {
		if assumes(q.Source, extension) {
			command = append(command, "-Xclang", "-cl-ext=+"+extension)
		}
	}
	for _, b := range r.Builtins {
		command = append(command, LinkBuiltins(b.Path)...)
	}
	if r.Extra != nil {
		command = append(command, r.Extra(q)...)
	}
	if q.Prelude != "" {
		command = append(command, "-include", preludeFile)
	}
	command = slices.Concat(command, options, r.linesOption(q, options))
	for _, earlier := range sources[:len(sources)-1] {
		command = append(command, "-include", earlier)
	}
	return append(command, sources[len(sources)-1])
}

// compileUnits compiles each unit but the last to bitcode. It returns the
// command that compiles the last, and links the others in before it optimises.
func (t *Builder) compileUnits(
	ctx context.Context, dir string, q build.Request, options []string, out *build.Output,
) (compile []string, _ error) {
	var links []string
	units := q.Source.Units()
	for i, unit := range units {
		q.Source = unit
		if compile = t.compileCommand(q, options); i == len(units)-1 {
			break
		}
		name := fmt.Sprintf("clgap-unit-%d.bc", i+1)
		compile = append(compile, "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", name)
		if err := out.Run(ctx, t.supervisor, dir, compile, q.Timeout); err != nil {
			return nil, err
		}
		links = append(links, "-Xclang", "-mlink-bitcode-file", "-Xclang", name)
	}
	return slices.Insert(compile, 1, links...), nil
}

// LinkBuiltins returns the arguments with which clang links what a kernel needs of a bitcode file.
func LinkBuiltins(path string) []string {
	return []string{"-Xclang", "-mlink-builtin-bitcode", "-Xclang", path}
}

// produce compiles and links in dir, and returns the binary.
func (t *Builder) produce(
	ctx context.Context, dir string, compile []string, limit time.Duration, out *build.Output,
) ([]byte, error) {
	r := &t.recipe
	compiled := r.FileName
	if len(r.Link) > 0 {
		compiled = "kernel.o"
	}
	compile = slices.Concat(compile, r.Emit, []string{"-o", compiled})
	if err := out.Run(ctx, t.supervisor, dir, compile, limit); err != nil {
		return nil, err
	}
	if len(r.Link) > 0 {
		defer func(compiling time.Duration) { out.CPUTime = compiling }(out.CPUTime)
		link := slices.Concat(r.Link, []string{compiled, "-o", r.FileName})
		if err := out.Run(ctx, t.supervisor, dir, link, limit); err != nil {
			if device.AsFault(err) != nil && r.Vet != nil {
				if reason := r.Vet(nil, out.Log); reason != nil {
					return nil, reason
				}
			}
			return nil, err
		}
	}
	binary, err := readOutput(dir, r.FileName)
	if device.AsFault(err) != nil {
		return nil, err
	}
	if err != nil || len(binary) == 0 {
		return nil, device.Faultf(result.BuildFailed,
			"%s wrote no binary; remove the flag that changes its output", r.Clang)
	}
	if r.Vet != nil {
		if err := r.Vet(binary, out.Log); err != nil {
			return nil, err
		}
	}
	return binary, nil
}

// list compiles once more for each listing. The binary is not made from
// a listing, so it is the same whether or not listings are asked for.
func (t *Builder) list(
	ctx context.Context, dir string, compile []string, limit time.Duration,
) (map[string][]byte, error) {
	listings := map[string][]byte{}
	for name, emit := range t.recipe.Listings {
		err := new(build.Output).Run(ctx, t.supervisor, dir, slices.Concat(compile, emit, []string{"-o", name}), limit)
		if err == nil {
			listings[name], err = readOutput(dir, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return listings, nil
}
