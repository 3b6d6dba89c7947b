package llvm

import (
	"context"
	"regexp"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
)

// LLVM marks PTX that has DWARF sections as "debug", and NVIDIA's assembler then switches its optimiser off.
// clang avoids that for CUDA sources. These functions do so for OpenCL C and for IR.

var (
	debugOption  = regexp.MustCompile(`^-g([1-3]|line-tables-only|dwarf.*|gdb.*)?$`)
	emissionKind = regexp.MustCompile(`\bemissionKind: (FullDebug|LineTablesOnly)\b`)
)

// linesOption returns what must follow a build's options to leave only line directives of the debug information.
func (r *Recipe) linesOption(q build.Request, options []string) []string {
	if r.LinesOnly && q.Language() == spec.OpenCLC && slices.ContainsFunc(options, debugOption.MatchString) {
		return []string{"-gline-directives-only"}
	}
	return nil
}

// limitDebugInfo replaces IR that asks for more than line directives, in dir and among out's own sources.
func (t *Builder) limitDebugInfo(ctx context.Context, q build.Request, dir string, out *build.Output) error {
	if !t.recipe.LinesOnly || q.Language() != spec.LLVMIR {
		return nil
	}
	text, err := t.textOf(ctx, q, dir)
	if _, err = device.Split(err); !emissionKind.Match(text) { // after a fault, the build itself says what is wrong
		return err
	}
	text = emissionKind.ReplaceAll(text, []byte("emissionKind: DebugDirectivesOnly"))
	out.OwnSources[q.Source.Sources[0]] = string(text)
	return build.WriteFiles(dir, out.OwnSources)
}
