package cuda

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/rtc"
	"github.com/clgap/clgap/runners/internal/compiler/rtc/library"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// virtual is the option for which NVIDIA's compilers write PTX and no machine code.
func (p processor) virtual() string {
	return "-arch=" + strings.Replace(string(p), "sm_", "compute_", 1)
}

var forHosts = regexp.MustCompile(`host functions? (are|is)|JIT mode|considered a host|` +
	`namespace "std" has no member|` +
	`cannot open source file "(\w+|(bits|sys)/.*|(unistd|time|malloc|memory|omp|pthread|ctype|errno|fcntl|` +
	`getopt)\.h)"|` +
	`identifier "(FILE|cuda[A-Z]\w+)" is undefined`)

func (p processor) nvrtc(ctx context.Context, s *proc.Supervisor, table *spec.CompilerTable) (build.Builder, error) {
	toolkit, err := findToolkit(table)
	if err != nil {
		return nil, err
	}
	const name = "libnvrtc.so.[0-9]*"
	libraries := slices.Concat(host.Under(toolkit.Root, "lib*/"+name), host.Under("/usr/lib", "*-linux-gnu/"+name))
	if len(libraries) == 0 {
		return nil, device.Faultf(result.Unsupported, "the CUDA toolkit in %s has no NVRTC", toolkit.Root)
	}
	return rtc.New(ctx, s, rtc.Compiler{
		Job:  library.Job{Library: libraries[0], Prefix: "nvrtc", Product: "PTX", Options: []string{p.virtual()}},
		Name: "NVRTC", Format: "PTX for " + string(p), FileName: ptxFile, Headers: rtc.Headers(),
		Later:    append(cccl(toolkit, "-I"), "-I"+filepath.Join(toolkit.Root, "include")),
		ForHosts: forHosts, Remedy: "NVIDIA's offline compiler does, so put [compiler.nvcc] in its place",
	})
}

// offline is nvcc.
type offline struct {
	supervisor *proc.Supervisor
	command    []string
	info       result.Compiler
}

var nvccVersion = regexp.MustCompile(`, V([\d.]+)`)

func (p processor) nvcc(ctx context.Context, s *proc.Supervisor, table *spec.CompilerTable) (build.Builder, error) {
	toolkit, err := findToolkit(table)
	if err != nil {
		return nil, err
	}
	path := toolkit.Tool("nvcc")
	if path == "" {
		return nil, device.Faultf(result.Unsupported, "the CUDA toolkit in %s has no nvcc", toolkit.Root)
	}
	path, _ = filepath.EvalSymlinks(path) // it finds its own files from where it lies
	var probe build.Output
	err = probe.Run(ctx, s, s.Scratch(), []string{path, "--version"}, time.Minute)
	info := result.Compiler{Version: "nvcc", Path: path, Format: "PTX for " + string(p)}
	if m := nvccVersion.FindStringSubmatch(probe.Log); m != nil {
		info.Version += " " + m[1]
	}
	return offline{s, []string{path, "-x", "cu", "-ptx", p.virtual()}, info}, err
}

func (o offline) Info() result.Compiler { return o.info }

func (o offline) Fingerprint() build.Fingerprint {
	return build.FingerprintOf(o.command[:1], o.command, o.info)
}

func (o offline) Build(ctx context.Context, q build.Request) (build.Output, error) {
	const unit = "clgap-unit.cu"
	// nvcc hands its options to a shell, and takes a comma for the end of one, so macros go into the text.
	text, options := forHost, slices.Clone(o.command)
	for _, option := range q.Options() {
		if source.IsMacro(option) {
			text += source.Directive(option)
		} else {
			options = append(options, option)
		}
	}
	for _, name := range q.Source.Sources {
		text += `#include "` + name + "\"\n"
	}
	out := build.Output{FileName: ptxFile, OwnSources: map[string]string{unit: text}}
	err := q.InFolder(o.supervisor, func(dir string) (err error) {
		if err = build.WriteFiles(dir, out.OwnSources); err == nil {
			err = out.Run(ctx, o.supervisor, dir, append(options, unit, "-o", ptxFile), q.Timeout)
		}
		if err == nil {
			out.Binary.Bytes, err = binfmt.ReadFile(filepath.Join(dir, ptxFile))
		}
		return err
	})
	return out, err
}
