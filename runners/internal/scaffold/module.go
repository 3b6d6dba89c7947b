package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// What a guess gives a kernel in CUDA or HIP beyond its arguments.
const (
	guessedShared = 16 << 10
	guessedFill   = 1
)

// readingTarget is the one for which a source in CUDA is read.
const readingTarget = "sm_90"

// parseModule reads sources in CUDA or HIP. Those of the request's patterns that have template arguments
// are instantiated.
func (s Request) parseModule(ctx context.Context, m *compiler.Machine, dir string, table Table) (*parsed, error) {
	u := &parsed{table: table, Unit: new(signature.Unit)}
	tree, err := source.Snapshot(nil, dir, table.Sources, table.Options)
	if u.refusal = err; err != nil {
		return u, ctx.Err()
	}
	info, _, err := target.Named(map[*spec.Language]string{spec.CUDA: readingTarget,
		spec.HIP: trialProcessor}[tree.Language])
	if err != nil {
		return nil, err
	}
	d := m.Destination(info)
	d.Prepare([]*spec.Language{tree.Language}, nil)
	toolchain, err := d.Toolchain(ctx, &spec.CompilerTable{Name: "llvm", Kind: spec.LLVM}, dir)
	if err != nil {
		return nil, fmt.Errorf("init reads %s with clang: %w", tree.Language.Name, err)
	}
	c := &spec.Case{Kernel: &spec.Kernel{Sources: table.Sources, Timeout: spec.Timeout{Build: buildLimit}}}
	for _, pattern := range s.Kernels {
		c.Steps = append(c.Steps, spec.Step{Entry: pattern})
	}
	program, err := toolchain.Declarations(ctx, c, tree)
	if err != nil {
		return nil, err
	}
	for _, pattern := range s.Kernels {
		if k := program.Kernel(pattern); k != nil {
			k.Name = pattern
		}
	}
	text, err := textOf(m, build.Request{Source: tree})
	u.Program, u.hasHostCode = *program, compiler.HasLaunches(tree) || vendorRefuses(ctx, d, dir, c.Kernel, tree)
	u.refusal = refusal(u.Unit, text)
	return u, err
}

// vendorRefuses reports whether the vendor's online compiler is installed, and does not support a source.
func vendorRefuses(ctx context.Context, d *compiler.Destination, dir string, k *spec.Kernel, tree *source.Tree) bool {
	vendor, err := d.Toolchain(ctx, &spec.CompilerTable{Name: "vendor", Kind: spec.Vendor}, dir)
	if err != nil || vendor.Record().Path == "" {
		return false
	}
	defer d.StopWorkers()
	a, _, err := vendor.VariantOf(&spec.Case{Kernel: k}, tree).BuildWhole(ctx)
	return err == nil && a.Fault != nil && a.Fault.Status == result.Unsupported
}

// offlineCompilers returns the compilers' tables for sources that the vendor's online compiler cannot take, or "".
func offlineCompilers(units []*parsed) string {
	switch i := slices.IndexFunc(units, func(u *parsed) bool { return u.hasHostCode }); {
	case i < 0:
		return ""
	case spec.LanguageOf(units[i].table.Sources[0]) == spec.CUDA:
		return "\n# NVRTC does not take the source's host code or headers.\n[compiler.nvcc]\n[compiler.llvm]\n"
	}
	return "\n# hiprtc does not take the source's host code or headers. " +
		"Where ROCm is installed, compare with its clang:\n" +
		"# [compiler.amd]\n# kind = \"llvm\"\n# clang = \"amdclang\"\n[compiler.llvm]\n"
}

// cudaHeaders are included by most sources in CUDA, which as HIP need none of them.
var cudaHeaders = []string{"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cuda_fp16.h",
	"device_launch_parameters.h"}

// openHIP gives the emulator a toolchain for HIP. It tries a source in CUDA as HIP too, with empty headers.
func (e *emulator) openHIP(ctx context.Context, dir string) (err error) {
	if e.headers, err = e.machine.Supervisor.TempDir(); err != nil {
		return err
	}
	for _, name := range cudaHeaders {
		if err := os.WriteFile(filepath.Join(e.headers, name), nil, 0o666); err != nil {
			return err
		}
	}
	d := e.env.Destinations[0]
	d.Prepare([]*spec.Language{spec.HIP}, nil)
	e.hip, _ = d.Toolchain(ctx, &spec.CompilerTable{Name: "llvm", Kind: spec.LLVM}, dir) // without it, nothing is tried
	return ctx.Err()
}

// filled returns the variables that a guess gives a value.
func filled(k *signature.Kernel) []signature.Variable {
	return slices.DeleteFunc(slices.Clone(k.Variables), func(v signature.Variable) bool {
		return !v.IsForHost || len(v.Type.Components) == 0
	})
}

// addModuleParts gives a launch its dynamic shared memory and its variables.
func addModuleParts(step *spec.Step, k *signature.Kernel) {
	if k.HasDynamicShared {
		step.Shared = guessedShared
	}
	for _, v := range filled(k) {
		arg := spec.Arg{Name: symbol.Plain(v.Symbol), Kind: spec.ScalarArg, Value: make([]byte, v.Count*v.Type.Size)}
		for i := range v.Count * len(v.Type.Components) {
			s, offset := v.Type.At(i)
			bits, _ := s.Bits(whole(guessedFill)) // which every type holds
			s.Store(arg.Value[offset:], bits)
		}
		step.Variables = append(step.Variables, arg)
	}
}

// moduleLaunch returns the lines of a table that give a launch in CUDA or HIP its blocks and its shared memory.
func (g *guess) moduleLaunch() string {
	grid, block := slices.Clone(g.global), slices.Concat(g.local, []int{1})[:len(g.global)]
	for i := range grid {
		grid[i].factor /= float64(block[i])
	}
	text := fmt.Sprintf("grid = %s # guess: one thread for each index\nblock = %s # %s\n",
		wording.TOMLList(grid, size.toml), wording.TOMLList(block, strconv.Itoa),
		strings.Replace(cmp.Or(g.localReason, "guess: the kernel asks for no index"), "__local", "__shared__", 1))
	if g.kernel.HasDynamicShared {
		text += fmt.Sprintf("shared = %d # guess: the bytes of its extern __shared__ array\n", guessedShared)
	}
	return text
}

// variables returns the lines of a table that fill its variables.
func (g *guess) variables() (text string) {
	for _, v := range filled(g.kernel) {
		text += fmt.Sprintf("  { name = %s, buffer = %s, count = %d, fill = %d }, # guess: the content\n",
			wording.TOML(symbol.Plain(v.Symbol)), wording.TOML(v.Type.Name), v.Count, guessedFill)
	}
	if text == "" {
		return ""
	}
	return "variables = [\n" + text + "]\n"
}
