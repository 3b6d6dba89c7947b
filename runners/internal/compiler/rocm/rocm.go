// Package rocm builds as ROCm's clBuildProgram does, with AMD's comgr in a pool
// of workers. It needs neither a GPU nor the runtime.
package rocm

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/rocm/comgr"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// A Builder is one copy of comgr, set up for one target.
type Builder struct {
	supervisor  *proc.Supervisor
	library     string
	runtime     comgr.Runtime
	llvm        string // its version and origin, in words
	llvmMajor   int
	fingerprint build.Fingerprint
	pool        *worker.Pool
}

// New returns a builder for a comgr library, after it has built a small kernel for
// targetID. A library that cannot gives a *device.Fault with status Unsupported. A
// codeObject of 0 means the runtime's default version. No worker stays running.
func New(ctx context.Context, supervisor *proc.Supervisor, library, targetID string, codeObject int) (*Builder, error) {
	library, err := filepath.Abs(library)
	if err != nil {
		return nil, err
	}
	c := &Builder{supervisor: supervisor, library: library,
		runtime: comgr.Runtime{TargetID: targetID, CodeObject: codeObject}}
	c.pool = c.newPool(goruntime.NumCPU())
	defer c.Close()
	err = c.probe(ctx)
	if f := device.AsFault(err); f != nil {
		return nil, device.Faultf(result.Unsupported, "%s cannot build for %s: %s", library, targetID, f.Detail)
	} else if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Builder) newPool(size int) *worker.Pool {
	return worker.NewPool(size, func(context.Context) (*worker.Client, error) { return worker.Start(c.supervisor) })
}

var probing = worker.Stage{What: "comgr's first build", Limit: 2 * time.Minute}

// probe finds the library's version and LLVM, and whether it needs a header in place of its precompiled one.
func (c *Builder) probe(ctx context.Context) error {
	job := comgr.Preprocess(c.runtime.TargetID, "__VERSION__")
	reply, err := c.run(ctx, c.pool, probing, c.supervisor.Scratch(), job)
	if err != nil {
		return build.Explain(err, reply.Log)
	}
	var major string
	c.llvm, major = describeLLVM(string(reply.Comgr.Files[comgr.Preprocessed]))
	c.llvmMajor, _ = strconv.Atoi(major) // 0 if it is not known
	c.runtime.Version = reply.Comgr.Version
	if c.runtime.CodeObject == 0 {
		c.runtime.CodeObject = c.runtime.Version.CodeObject()
	}
	err = c.tryKernel(ctx)
	// conda writes its prefix into the precompiled header, which ruins it.
	if f := device.AsFault(err); f != nil && precompiledHeader.MatchString(f.Diagnostic) {
		if c.runtime.Header = findHeader(c.library, major); c.runtime.Header == "" {
			return device.Faultf(result.Unsupported,
				"its precompiled header is damaged, and the opencl-c-base.h of clang %s "+
					"was not found; install clang-%s", major, major)
		}
		err = c.tryKernel(ctx)
	}
	c.fingerprint = build.FingerprintOf(append(reply.Comgr.Libraries, c.library, c.runtime.Header),
		c.runtime, runtime.Settings())
	return err
}

var precompiledHeader = regexp.MustCompile(`(?i)\b(PCH|AST file|precompiled)\b|\.pch\b`)

// trialKernel uses a macro from the header, since a damaged header fails only when clang needs its text.
const trialKernel = "kernel void k(global float *x) { x[get_global_id(0)] = sqrt(x[0]) * M_PI_F; }"

func (c *Builder) tryKernel(ctx context.Context) error {
	job, err := c.runtime.Build(trialKernel, nil, false)
	if err != nil {
		return err
	}
	reply, err := c.run(ctx, c.pool, probing, c.supervisor.Scratch(), job)
	return build.Explain(err, reply.Log)
}

var (
	clangVersion = regexp.MustCompile(`"([^"]*)Clang ((\d+)[^ "]*)([^"]*)"`)
	amdFork      = regexp.MustCompile(`\bAMD\b|(?i:ROCm|RadeonOpenCompute)/|\broc-\d`)
)

// describeLLVM reads the expansion of __VERSION__.
func describeLLVM(text string) (words, major string) {
	m := clangVersion.FindStringSubmatch(text)
	switch {
	case m == nil:
		return "LLVM of unknown version", ""
	case amdFork.MatchString(m[0]):
		return "LLVM " + m[2] + ", AMD's fork", m[3]
	}
	return "LLVM " + m[2] + ", upstream", m[3]
}

// Info implements build.Builder.
func (c *Builder) Info() result.Compiler {
	return result.Compiler{
		Version: fmt.Sprintf("comgr %v (%s)", c.runtime.Version, c.llvm),
		Path:    c.library,
		Library: "ROCm device libraries inside comgr",
		Format:  fmt.Sprintf("code object v%d", c.runtime.CodeObject),
	}
}

// LLVM implements build.FromLLVM.
func (c *Builder) LLVM() int { return c.llvmMajor }

// Fingerprint implements build.Builder.
func (c *Builder) Fingerprint() build.Fingerprint { return c.fingerprint }

// Close ends the idle workers. A later build starts new ones.
func (c *Builder) Close() { c.pool.Close() }

// Build implements build.Builder.
func (c *Builder) Build(ctx context.Context, r build.Request) (build.Output, error) {
	out := build.Output{FileName: comgr.Executable}
	if r.Source.IsLinked() {
		return out, device.Faultf(result.Unsupported, "clgap does not have comgr link several sources; "+
			"remove link = true if they compile as one")
	}
	text, options := r.Source.ForDriver(r.Options())
	rocm := c.runtime
	rocm.AllBuiltins = r.Mentions("amd_")
	job, err := rocm.Build(text, options, r.Listings)
	if err != nil {
		return out, err
	}
	out.Commands = job.Commands()
	pool := c.pool
	if slices.ContainsFunc(options, setsLLVMOption) {
		pool = c.newPool(1)
		defer pool.Close()
	}
	err = r.InFolder(c.supervisor, func(dir string) error {
		reply, err := c.run(ctx, pool, worker.Building("comgr's build", r.Timeout), dir, job)
		out.Binary.Bytes, out.Log = reply.Comgr.Files[comgr.Executable], r.Source.NameSource(reply.Log)
		if delete(reply.Comgr.Files, comgr.Executable); len(reply.Comgr.Files) > 0 {
			out.Listings = reply.Comgr.Files
		}
		return err
	})
	return out, build.Explain(err, out.Log)
}

// setsLLVMOption reports whether a build needs a worker to itself: LLVM's
// options are global, and comgr does not reset all of them between builds.
func setsLLVMOption(option string) bool {
	return strings.HasPrefix(option, "-Wb,") || strings.HasPrefix(option, "-Wf,") ||
		strings.HasPrefix(option, "-fuse-native")
}

// run does a job. LLVM refuses an option or a program by exiting with status 1. That
// counts as a failed build and not as a crash, and the worker's output becomes the log.
func (c *Builder) run(
	ctx context.Context, pool *worker.Pool, stage worker.Stage, dir string, job *comgr.Job,
) (worker.Reply, error) {
	reply, err := pool.Call(ctx, stage, worker.Comgr{Library: c.library, Dir: dir, Job: job})
	if f := device.AsFault(err); f != nil && f.Cause == device.ErrorExit {
		return worker.Reply{Log: f.Diagnostic}, device.Faultf(result.BuildFailed, "comgr's LLVM exited with status 1")
	}
	return reply, err
}
