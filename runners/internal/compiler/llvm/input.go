package llvm

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

var (
	inlineWord = regexp.MustCompile(`(\w*)\s*\b(?:__)?inline(?:__)?\b\s*(\w*)`)
	tripleLine = regexp.MustCompile(`(?m)^target triple\s*=\s*"([^"]*)"`)
	kernelLine = regexp.MustCompile(`(?m)^define [^@]*\b(\w+_kernel) `)
	// workItemFunction matches the mangled names of get_global_id and the like, in text and in bitcode.
	workItemFunction = regexp.MustCompile(`_Z\d+get_(global|local|group)_idj`)
)

// hasBareInline reports whether the sources use inline without static, and never extern inline. C99
// emits no definition for such a function, so a call that is not inlined fails to link, though drivers
// accept it. -fgnu89-inline emits the definition, but drops that of an extern inline function.
func hasBareInline(tree *source.Tree) (bare bool) {
	for text := range tree.Contents() {
		for _, m := range inlineWord.FindAllSubmatch(text, -1) {
			beside := []string{string(m[1]), string(m[2])}
			if slices.Contains(beside, "extern") {
				return false
			}
			bare = bare || !slices.Contains(beside, "static")
		}
	}
	return bare
}

// assumes reports whether the sources name an extension and never test for it,
// so that switching it on cannot make them take another path.
func assumes(tree *source.Tree, extension string) (named bool) {
	for text := range tree.Contents() {
		if !bytes.Contains(text, []byte(extension)) {
			continue
		}
		if named = true; regexp.MustCompile(`#\s*(if|elif).*` + extension).Match(text) {
			return false
		}
	}
	return named
}

// refuseForeignIR gives a fault for IR that was made for another architecture.
// clang would take it, with the other's calling conventions and address spaces.
func (t *Builder) refuseForeignIR(tree *source.Tree) error {
	if tree.Language != spec.LLVMIR {
		return nil
	}
	triple := Triple(tree.Content(tree.Sources[0]))
	ours := strings.TrimPrefix(t.recipe.Target[slices.Index(t.recipe.Target, "-target")+1], "-mtriple=")
	if triple != "" && architecture(triple) != architecture(ours) {
		return device.Faultf(result.Unsupported, "%s is IR for %s, and this device needs %s; "+
			"have the front end write that", tree.Sources[0], triple, architecture(ours))
	}
	return nil
}

// Triple returns the target triple of IR, as text or as bitcode. Where that has none, as Triton's
// for NVIDIA's GPUs has not, it returns the one that the kernels' calling convention implies, or "".
func Triple(ir []byte) string {
	if m := tripleLine.FindSubmatch(ir); m != nil && len(m[1]) > 0 {
		return string(m[1])
	}
	var convention string
	if m := kernelLine.FindSubmatch(ir); m != nil {
		convention = string(m[1])
	} else if d, err := binfmt.Identify(ir); err == nil && d.Format == binfmt.Bitcode {
		if convention = d.Convention; d.Target != "" {
			return d.Target
		}
	}
	switch {
	case convention == "amdgpu_kernel":
		return "amdgcn-amd-amdhsa"
	case convention != "ptx_kernel":
		return ""
	case workItemFunction.Match(ir):
		return "nvptx64-nvidia-nvcl"
	}
	return "nvptx64-nvidia-cuda"
}

// architecture returns the first part of a triple. SPIR and SPIR-V share their IR.
func architecture(triple string) string {
	name, _, _ := strings.Cut(triple, "-")
	return strings.Replace(name, "spirv", "spir", 1)
}

var targetCPU = regexp.MustCompile(`(?m)^(?:attributes|define) .*"target-cpu"="([^"]+)"`)

// refuseOtherProcessor gives a fault for IR that names another processor. That name wins
// over -mcpu, so the binary would claim one processor and hold the other's code.
func (t *Builder) refuseOtherProcessor(ctx context.Context, q build.Request, dir string) error {
	if t.recipe.Processor == "" || q.Language() != spec.LLVMIR {
		return nil
	}
	text, err := t.textOf(ctx, q, dir)
	if device.AsFault(err) != nil {
		return nil // the build itself will say what is wrong
	}
	for _, m := range targetCPU.FindAllSubmatch(text, -1) {
		if string(m[1]) != t.recipe.Processor {
			return device.Faultf(result.Unsupported, `%s is IR for %s (its "target-cpu"), and this build is for %s; `+
				"have the front end write it for that", q.Source.Sources[0], m[1], t.recipe.Processor)
		}
	}
	return err
}

// textOf returns a request's IR as text. With an llc that has no llvm-dis, bitcode is returned as it is.
func (t *Builder) textOf(ctx context.Context, q build.Request, dir string) ([]byte, error) {
	const converted = "clgap-converted"
	name, clang := q.Source.Sources[0], t.recipe.Clang
	switch content := q.Source.Content(name); {
	case utf8.Valid(content):
		return content, nil
	case !clang.IsLLC:
		return t.convert(ctx, dir, name, "-S")
	case clang.Tool("llvm-dis") == "":
		return content, nil
	}
	command := []string{clang.Tool("llvm-dis"), name, "-o", converted}
	if err := new(build.Output).Run(ctx, t.supervisor, dir, command, q.Timeout); err != nil {
		return nil, err
	}
	return readOutput(dir, converted)
}
