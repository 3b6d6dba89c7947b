package cuda

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/language"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target/nvptx"
	"github.com/clgap/clgap/suite/result"
)

// assembled is a compiler of any kind, with the options in its own words, and with ptxas after it.
type assembled struct {
	build.Builder
	supervisor *proc.Supervisor
	toolkit    *nvptx.Toolkit
	processor  processor
	kind       spec.CompilerKind
}

func (p processor) complete(s *proc.Supervisor, table *spec.CompilerTable, b build.Builder, _ bool) build.Builder {
	if toolkit := nvptx.FindToolkit(table); toolkit != nil {
		return assembled{b, s, toolkit, p, table.Kind}
	}
	return b // llc and prebuilt binaries need none
}

func (a assembled) Info() result.Compiler {
	info := a.Builder.Info()
	if info.Assembler = a.toolkit.Ptxas; a.kind != spec.Binary {
		info.FloatMode = language.FloatMode
	}
	return info
}

func (a assembled) Fingerprint() build.Fingerprint {
	return a.Builder.Fingerprint().With(a.toolkit.Ptxas)
}

var (
	// forClang gives clang's words for NVIDIA's options, so that a kernel's options can serve both.
	forClang = map[string]string{
		"-use_fast_math": language.ClangFloatModes["-cl-fast-relaxed-math"],
		"-ftz=true":      "-fgpu-flush-denormals-to-zero", "-ftz=false": "",
		"-prec-div=false": "-mllvm -nvptx-prec-divf32=1", "-prec-div=true": "",
		"-prec-sqrt=false": "-mllvm -nvptx-prec-sqrtf32=0", "-prec-sqrt=true": "",
		"-fmad=false": "-ffp-contract=off", "-fmad=true": "",
		"-lineinfo": "-gline-tables-only", "-expt-relaxed-constexpr": "",
	}
	// forNVIDIA gives what NVIDIA's compilers have of each floating-point mode. They always optimise device code.
	forNVIDIA = map[string]string{
		"-cl-fast-relaxed-math": "--use_fast_math", "-cl-denorms-are-zero": "--ftz=true",
		"-cl-unsafe-math-optimizations": "--prec-div=false --prec-sqrt=false",
		"-cl-finite-math-only":          "", "-cl-no-signed-zeros": "", "-cl-mad-enable": "", "-O2": "", "-O3": "",
	}

	forPtxas     = regexp.MustCompile(`^(?:-Xptxas|-Xcuda-ptxas|--ptxas-options)(?:=(.*))?$|^-?(-maxrregcount=.*)`)
	architecture = regexp.MustCompile(`^--?(?:arch|gpu-architecture)=(?:sm|compute)_(\d+[af]?)$`)
)

// split returns a request with the options of the compiler, and the options of ptxas.
func (a assembled) split(q build.Request) (_ build.Request, ptxas []string) {
	var own []string
	for rest := q.Source.Options; len(rest) > 0; rest = rest[1:] {
		switch m := forPtxas.FindStringSubmatch(rest[0]); {
		case m == nil:
			own = append(own, a.forArchitecture(rest[0], q.Language())...)
		case m[1]+m[2] == "" && len(rest) > 1:
			rest = rest[1:]
			ptxas = append(ptxas, strings.Split(rest[0], ",")...)
		default:
			ptxas = append(ptxas, strings.Split(m[1]+m[2], ",")...)
		}
	}
	if slices.Contains(own, "--fmad=false") || slices.Contains(own, "-fmad=false") {
		ptxas = append(ptxas, "--fmad=false")
	}
	switch {
	case a.kind == spec.Binary:
		own = nil
	case a.kind != spec.LLVM:
		own = language.Respell(own, forNVIDIA)
	default:
		own = language.Respell(language.Respell(own, language.ClangFloatModes), forClang)
	}
	return q.WithOptions(own), ptxas
}

// forArchitecture respells an option such as -arch=sm_90a, and returns any other as it is.
func (a assembled) forArchitecture(option string, l *spec.Language) []string {
	switch m := architecture.FindStringSubmatch(option); {
	case m == nil:
		return []string{option}
	case a.kind != spec.LLVM:
		return []string{"-arch=compute_" + m[1]}
	case l.IsSource:
		return []string{"--no-offload-arch=all", "--offload-arch=sm_" + m[1]}
	default:
		return []string{"-march=sm_" + m[1]}
	}
}

func (a assembled) Build(ctx context.Context, q build.Request) (build.Output, error) {
	q, options := a.split(q)
	out, err := a.Builder.Build(ctx, q)
	if err != nil || q.Declarations {
		return out, err
	}
	if found, err := binfmt.Identify(out.Binary.Bytes); err != nil || found.Format != binfmt.PTX {
		return out, nil // it is prebuilt, or its load will say what is wrong
	}
	err = q.InFolder(a.supervisor, func(dir string) (err error) {
		if err := a.toolkit.Assemble(ctx, a.supervisor, dir, string(a.processor), options, q.Timeout,
			&out); err != nil {
			return err
		}
		out.Unwrapped = &build.File{Name: ptxFile, Bytes: bytes.TrimRight(out.Binary.Bytes, "\x00")}
		out.FileName = nvptx.CubinFile
		out.Binary.Bytes, err = binfmt.ReadFile(filepath.Join(dir, out.FileName))
		return err
	})
	return out, err
}
