// Package hip builds HIP for AMD's GPUs, with clang and with hiprtc.
package hip

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/rtc"
	"github.com/clgap/clgap/runners/internal/compiler/rtc/library"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/language"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/target/amdgpu"
	"github.com/clgap/clgap/suite/result"
)

//go:embed hip.toml
var options []byte

const install = "Install ROCm's HIP runtime, or run `scripts/setup hip` in clgap's checkout; " +
	"ROCM_PATH or library_path names one that is elsewhere."

var _ = language.Register(language.Language{
	Language:  spec.HIP,
	Adapt:     adapt,
	Elsewhere: "HIP is built only for AMD's GPUs; for NVIDIA's, build its source as CUDA with --language cuda",
	Claims: func(triple string, needsModules bool) bool {
		return needsModules && strings.HasPrefix(triple, "amdgcn")
	},
})

// A processor is the target of OpenCL C for a processor, whose recipes HIP extends.
type processor struct{ *target.Target }

func adapt(base *target.Target) *target.Target {
	if !strings.HasPrefix(base.Name, "gfx") {
		return nil
	}
	t, p := base.Copy(), processor{base}
	t.Catalogue.Text = slices.Concat(t.Catalogue.Text, options)
	t.Recipes, t.Install = p.recipes, base.Install+" "+install
	t.Vendors = map[spec.CompilerKind]target.Finder{spec.Vendor: p.hiprtc}
	t.Complete = func(_ *proc.Supervisor, _ *spec.CompilerTable, b build.Builder, _ bool) build.Builder {
		return respelt{b}
	}
	return t
}

// respelt is a compiler that gets a floating-point mode in clang's words. hiprtc is a clang too.
type respelt struct{ build.Builder }

func (r respelt) Info() result.Compiler {
	info := r.Builder.Info()
	info.FloatMode = language.FloatMode
	return info
}

func (r respelt) Build(ctx context.Context, q build.Request) (build.Output, error) {
	if q.Language().IsCPlusPlus {
		q = q.WithOptions(language.Respell(q.Source.Options, language.ClangFloatModes))
	}
	return r.Builder.Build(ctx, q)
}

// find returns the first copy of a file of a HIP installation, or "".
func find(table *spec.CompilerTable, pattern string) string {
	var found []string
	for _, prefix := range table.LibraryPath {
		found = append(found, host.Under(prefix, pattern)...)
	}
	return cmp.Or(slices.Concat(found, host.ROCm(pattern), host.Toolchains(pattern), host.Under("/usr", pattern),
		host.Under("/usr", strings.Replace(pattern, "lib*/", "lib/*-linux-gnu/", 1)))...)
}

var forHosts = regexp.MustCompile(`'(\w+|(bits|sys)/.*|stddef\.h|stdarg\.h)' file not found|/c\+\+/|` +
	`clgap-include|hiprtc_runtime\.h|` +
	`(undeclared identifier|unknown type name|no member named) '?(hip[A-Z]|__hipPush|FILE|exit|stderr|rand)`)

func (p processor) hiprtc(ctx context.Context, s *proc.Supervisor, table *spec.CompilerTable) (build.Builder, error) {
	path := find(table, "lib*/libhiprtc.so.[0-9]*")
	if path == "" {
		return nil, device.Faultf(result.Unsupported, "hiprtc was not found")
	}
	return rtc.New(ctx, s, rtc.Compiler{
		Job: library.Job{Library: path, Prefix: "hiprtc", Product: "Code",
			Options: []string{"--offload-arch=" + p.Name, standard}},
		Name: "hiprtc", Format: "code object", FileName: p.FileName, Headers: standIns(),
		ForHosts: forHosts,
		Remedy:   `AMD's offline compiler does, so put one of kind llvm with clang = "amdclang" in its place`,
	})
}

// standard is the default of clang and of hipcc. That of hiprtc is older.
const standard = "-std=c++17"

func (p processor) recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	if want.Library != "" && want.Library != "rocm" {
		return nil, errors.New("HIP always has the ROCm device libraries; remove the key library")
	}
	h, err := findHeaders(want)
	if err != nil {
		return nil, err
	}
	withROCm := *want
	withROCm.Library = "rocm"
	recipes, err := p.Recipes(clang, &withROCm)
	for i := range recipes {
		r, libraries := &recipes[i], recipes[i].Extra
		// Target starts with the triple and the processor.
		r.Offload = slices.Concat([]string{"--cuda-device-only", "--offload-arch=" + p.Name, "--no-gpu-bundle-output",
			"-fhip-emit-relocatable", "-fuse-cuid=none", standard,
			"-mllvm", "-amdgpu-internalize-symbols"}, r.Target[3:])
		r.Headers, r.Inputs = h.files, slices.Concat(r.Inputs, h.inputs)
		r.Extra = func(q build.Request) []string {
			if !q.Language().IsCPlusPlus {
				return libraries(q)
			}
			return slices.Concat(h.options(q), waveSize(clang, p.Name, q), libraries(q))
		}
	}
	return recipes, err
}

// waveSize defines the macro that HIP's headers before version 7 need, and that clang 22 no longer has.
func waveSize(clang *llvm.Clang, processor string, q build.Request) []string {
	if clang.Major < 22 {
		return nil
	}
	return []string{fmt.Sprint("-D__AMDGCN_WAVEFRONT_SIZE=", amdgpu.WaveSize(processor, q.Options()))}
}
