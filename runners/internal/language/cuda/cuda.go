// Package cuda builds CUDA for NVIDIA's GPUs. Every compiler writes PTX, which one ptxas then assembles.
package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/ptx"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/rtc"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/language"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/target/nvptx"
	"github.com/clgap/clgap/suite/result"
)

const (
	triple  = "nvptx64-nvidia-cuda"
	ptxFile = "kernel.ptx"
)

//go:embed cuda.toml
var options []byte

var _ = language.Register(language.Language{
	Language:  spec.CUDA,
	Adapt:     adapt,
	Elsewhere: "CUDA is built only for NVIDIA's GPUs; for AMD's, build its source as HIP with --language hip",
	Claims: func(irTriple string, needsModules bool) bool {
		return strings.HasPrefix(irTriple, "nvptx64") &&
			(needsModules || strings.HasSuffix(irTriple, "-cuda") && nvptx.FindToolkit(new(spec.CompilerTable)) != nil)
	},
})

// A processor is a name such as sm_90.
type processor string

func adapt(base *target.Target) *target.Target {
	if !strings.HasPrefix(base.Name, "sm_") {
		return nil
	}
	t, p := base.Copy(), processor(base.Name)
	t.LoadOptions, t.CompilesAtLoad, t.SplitsLaunches = nil, false, false
	t.Catalogue.Text = slices.Concat(t.Catalogue.Text, options)
	t.Recipes, t.Complete, t.Install = p.recipes, p.complete, nvptx.InstallToolkit
	t.ForLLC = func(llc *llvm.Clang) (llvm.Recipe, error) {
		r, err := base.ForLLC(llc)
		r.Target[0] = "-mtriple=" + triple
		return r, err
	}
	t.Vendors = map[spec.CompilerKind]target.Finder{spec.Vendor: p.nvrtc, spec.NVCC: p.nvcc}
	return t
}

func findToolkit(table *spec.CompilerTable) (*nvptx.Toolkit, error) {
	if toolkit := nvptx.FindToolkit(table); toolkit != nil {
		return toolkit, nil
	}
	return nil, device.Faultf(result.Unsupported, "no CUDA toolkit was found")
}

// cccl returns the options that find CUB, Thrust and libcu++, which CUDA 13 keeps apart from its other headers.
func cccl(toolkit *nvptx.Toolkit, option string) (options []string) {
	for _, dir := range host.Under(toolkit.Root, "include/cccl") {
		options = append(options, option+dir)
	}
	return options
}

//go:embed host.h
var forHost string

const hostHeader = rtc.Folder + "/clgap-host.h"

// ownHeaders has two empty ones that clang includes and some toolkits lack. A toolkit's own copy comes first.
var ownHeaders = map[string]string{
	hostHeader: forHost, rtc.Folder + "/curand_mtgp32_kernel.h": "", rtc.Folder + "/texture_fetch_functions.h": "",
}

func (p processor) recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	toolkit, err := findToolkit(want)
	if err != nil {
		return nil, err
	}
	if want.Library != "" {
		return nil, errors.New("CUDA always has libdevice; remove the key library")
	}
	name, version, err := nvptx.Newest(string(p), clang)
	if err != nil {
		return nil, err
	}
	return []llvm.Recipe{{
		Clang: clang, Library: "libdevice", Format: "PTX for " + name, FileName: ptxFile, LinesOnly: true,
		Target: []string{"-target", triple, "-march=" + name, fmt.Sprint("--cuda-feature=+ptx", max(version, 80)),
			"-Wno-linker-warnings"},
		Offload: slices.Concat([]string{"--cuda-device-only", "--offload-arch=" + name, "--cuda-path=" + toolkit.Root,
			"-fuse-cuid=none", "-Wno-unknown-cuda-version", "-idirafter" + rtc.Folder, "-include", hostHeader},
			cccl(toolkit, "-isystem")),
		Headers: func(build.Request) map[string]string { return ownHeaders },
		Inputs:  append(host.Under(toolkit.Root, "include/cuda.h"), toolkit.Libdevice),
		Extra: func(q build.Request) []string {
			if !q.Language().IsSource { // clang's driver links it only for a source
				return llvm.LinkBuiltins(toolkit.Libdevice)
			}
			return exactSqrt(clang, q.Options())
		},
		Emit: []string{"-S"}, Listings: map[string][]string{"kernel.ll": target.IRListing},
		Vet: func(text []byte, _ string) error {
			if lacking := symbol.Names(ptx.Undefined(text)); len(lacking) > 0 {
				return device.Faultf(result.Unsupported,
					"%s is not defined in this file, and clgap links no device code; "+
						"list the file that has it in the kernel's source", lacking[0]).Because(device.BadSource)
			}
			return nil
		},
	}}, nil
}

// exactSqrt makes sqrtf round correctly, as it does under NVIDIA's compilers, unless an option allows otherwise.
func exactSqrt(clang *llvm.Clang, options []string) []string {
	switch {
	case slices.ContainsFunc(target.FloatMode(append(options, spec.ExactDivideSqrt)), func(mode string) bool {
		return mode == "-cl-fast-relaxed-math" || mode == "-cl-unsafe-math-optimizations"
	}):
		return nil
	case clang.Major < 21:
		return []string{"-D__nv_sqrtf=__nv_fsqrt_rn"}
	}
	return []string{"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"}
}
