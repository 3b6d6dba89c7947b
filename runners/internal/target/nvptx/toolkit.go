package nvptx

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// InstallToolkit says how to get what FindToolkit looks for.
const InstallToolkit = "Install a CUDA toolkit that knows this GPU, or run `scripts/setup cuda` in clgap's " +
	"checkout; CUDA_HOME or library_path names one that is elsewhere."

// A Toolkit is an installation of CUDA.
type Toolkit struct {
	// Root is the folder that clang's --cuda-path takes.
	Root             string
	Libdevice, Ptxas string
}

// FindToolkit returns the toolkit that a compiler table points to, or else the first in the usual places, or nil.
func FindToolkit(want *spec.CompilerTable) *Toolkit {
	prefixes := slices.Concat(want.LibraryPath, []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH")},
		host.Under("/usr/local", "cuda*"), []string{"/opt/cuda", "/usr/lib/cuda"}, host.Toolchains(""))
	for _, prefix := range prefixes {
		// conda has CUDA's headers only in the folder of a host's architecture, and other packages' in the prefix.
		for _, root := range append(host.Under(prefix, "targets/*"), prefix) {
			t := &Toolkit{Root: root, Libdevice: cmp.Or(host.Under(root, "nvvm/libdevice/libdevice.10.bc")...)}
			if t.Ptxas = t.Tool("ptxas"); t.Libdevice != "" && t.Ptxas != "" && host.Under(root, "include") != nil {
				return t
			}
		}
	}
	return nil
}

// Tool returns the path of one of the toolkit's programs, or "".
func (t *Toolkit) Tool(name string) string {
	return cmp.Or(slices.Concat(host.Under(t.Root, "bin/"+name), host.Under(t.Root, "../../bin/"+name))...)
}

// figures matches what ptxas -v prints beside its warnings and errors.
var figures = regexp.MustCompile(`(?m)^(ptxas info |\s+\d+ bytes stack frame).*\n`)

var specificTarget = regexp.MustCompile(`(?m)^\.target\s+(sm_\d+[af])\b`)

// CubinFile is what Assemble writes.
const CubinFile = "kernel.cubin"

// Assemble runs ptxas in dir on PTX, for a processor, and adds its command and its report to out.
func (t *Toolkit) Assemble(
	ctx context.Context, supervisor *proc.Supervisor, dir, processor string, options []string, limit time.Duration,
	out *build.Output,
) error {
	text := bytes.TrimRight(out.Binary.Bytes, "\x00")
	if m := specificTarget.FindSubmatch(text); m != nil {
		processor = string(m[1])
	}
	if err := os.WriteFile(filepath.Join(dir, fileName), text, 0o666); err != nil {
		return err
	}
	defer func(compiling time.Duration) { out.CPUTime = compiling }(out.CPUTime)
	command := slices.Concat([]string{t.Ptxas, "-v", "-arch=" + processor}, options,
		[]string{fileName, "-o", CubinFile})
	return out.RunFiltered(ctx, supervisor, dir, command, limit, figures)
}

// counted is a compiler of OpenCL C whose PTX goes through ptxas only for the registers and
// the spills. On a device, the assembler in the driver reports those.
type counted struct {
	build.Builder
	supervisor *proc.Supervisor
	toolkit    *Toolkit
	processor  string
}

func (t processor) complete(
	s *proc.Supervisor, table *spec.CompilerTable, b build.Builder, launches bool,
) build.Builder {
	if toolkit := FindToolkit(table); toolkit != nil && !launches &&
		(table.Kind == spec.LLVM || table.Kind == spec.Binary) {
		return counted{b, s, toolkit, t.name()}
	}
	return b
}

func (c counted) Fingerprint() build.Fingerprint {
	return c.Builder.Fingerprint().With(c.toolkit.Ptxas)
}

func (c counted) Build(ctx context.Context, q build.Request) (build.Output, error) {
	out, err := c.Builder.Build(ctx, q)
	if err != nil {
		return out, err
	}
	var options []string
	for _, option := range out.Binary.Options {
		if most, ok := strings.CutPrefix(option, "-cl-nv-maxrregcount="); ok {
			options = append(options, "-maxrregcount="+most)
		}
	}
	aside := build.Output{Binary: device.Binary{Bytes: out.Code()}}
	err = q.InFolder(c.supervisor, func(dir string) error {
		return c.toolkit.Assemble(ctx, c.supervisor, dir, c.processor, options, q.Timeout, &aside)
	})
	out.Report, out.Log = aside.Report, wording.Join("\n", out.Log, aside.Log)
	_, err = device.Split(err) // a driver may take what this ptxas does not
	return out, err
}
