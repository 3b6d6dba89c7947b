// Package rtc builds with a vendor's run-time compiler, NVRTC or hiprtc, in a pool of workers. It needs no GPU.
package rtc

import (
	"context"
	_ "embed"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/rtc/library"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// Folder is where a build has clgap's own headers.
const Folder = "clgap-include"

var (
	//go:embed libc.h
	libc string
	//go:embed cmath.h
	cmath string
)

// Headers returns files in Folder that stand in for C's headers, and an empty one for each of builtIn.
func Headers(builtIn ...string) map[string]string {
	files := map[string]string{Folder + "/clgap-libc.h": libc}
	for name := range strings.FieldsSeq("assert float limits math stddef stdint stdio stdlib string") {
		const text = "#include <clgap-libc.h>\n"
		files[Folder+"/"+name+".h"], files[Folder+"/c"+name] = text, text
	}
	files[Folder+"/cmath"] = cmath
	for _, name := range builtIn {
		files[Folder+"/"+name] = ""
	}
	return files
}

// A Compiler is one installed library, for one target.
type Compiler struct {
	library.Job            // its Options are those that every build starts with
	Name, Format, FileName string
	// Headers are files of clgap's own, and Later the options that come after a build's.
	Headers map[string]string
	Later   []string
	// ForHosts matches the first error of a file that only a compiler with a host's side takes. Remedy names one.
	ForHosts *regexp.Regexp
	Remedy   string
}

// A Builder is a Compiler that is ready to build.
type Builder struct {
	Compiler
	supervisor  *proc.Supervisor
	pool        *worker.Pool
	version     string
	fingerprint build.Fingerprint
}

// New returns a builder, after it has built an empty kernel. A library that cannot gives a *device.Fault.
func New(ctx context.Context, supervisor *proc.Supervisor, c Compiler) (*Builder, error) {
	b := &Builder{Compiler: c, supervisor: supervisor}
	b.pool = b.newPool(runtime.NumCPU())
	job := c.Job
	job.Source = "__global__ void probe() {}"
	o, err := b.run(ctx, b.pool, worker.Starting, supervisor.Scratch(), job)
	if b.Close(); device.AsFault(err) != nil {
		return nil, device.Faultf(result.Unsupported, "%s does not work: %s", c.Library, device.AsFault(err).Summary())
	}
	b.version, b.fingerprint = o.Version, build.FingerprintOf(o.Libraries, c.Job, c.Later, c.Headers)
	return b, err
}

func (b *Builder) newPool(size int) *worker.Pool {
	return worker.NewPool(size, func(context.Context) (*worker.Client, error) { return worker.Start(b.supervisor) })
}

// release matches the version in the name of a library's file. hiprtc's function gives another.
var release = regexp.MustCompile(`\.so\.(\d+\.\d+\.\d+)`)

// Info implements build.Builder.
func (b *Builder) Info() result.Compiler {
	version := b.version
	if file, _ := filepath.EvalSymlinks(b.Library); release.MatchString(file) {
		version = release.FindStringSubmatch(file)[1]
	}
	return result.Compiler{Version: b.Name + " " + version, Path: b.Library, Format: b.Format}
}

// Fingerprint implements build.Builder.
func (b *Builder) Fingerprint() build.Fingerprint { return b.fingerprint }

// Close ends the idle workers. A later build starts new ones.
func (b *Builder) Close() { b.pool.Close() }

// Build implements build.Builder.
func (b *Builder) Build(ctx context.Context, q build.Request) (build.Output, error) {
	job, pool := b.Job, b.pool
	job.Options = slices.Concat(job.Options, []string{"-I."}, q.Options(), []string{"-I" + Folder}, b.Later)
	for _, name := range q.Source.Sources {
		job.Source += `#include "` + name + "\"\n"
	}
	if slices.Contains(job.Options, "-mllvm") { // LLVM's options outlive a build
		pool = b.newPool(1)
		defer pool.Close()
	}
	out := build.Output{FileName: b.FileName, OwnSources: b.Headers,
		Commands: [][]string{slices.Concat([]string{job.Prefix + "CompileProgram"}, job.Options, q.Source.Sources)}}
	err := q.InFolder(b.supervisor, func(dir string) error {
		if err := build.WriteFiles(dir, b.Headers); err != nil {
			return err
		}
		o, err := b.run(ctx, pool, worker.Building(b.Name+"'s build", q.Timeout), dir, job)
		out.Binary.Bytes, out.Log = o.Code, o.Log
		return err
	})
	if f := device.AsFault(err); f != nil && f.Status == result.BuildFailed && b.ForHosts.MatchString(f.Diagnostic) {
		return out, device.Faultf(result.Unsupported, "%s takes no host code and no host's headers; %s\n%s",
			b.Name, b.Remedy, f.Diagnostic)
	}
	return out, err
}

// run does a job. LLVM refuses an option by exiting with status 1, which is a failed build and no crash.
func (b *Builder) run(
	ctx context.Context, pool *worker.Pool, stage worker.Stage, dir string, job library.Job,
) (library.Outcome, error) {
	reply, err := pool.Call(ctx, stage, worker.RTC{Dir: dir, Job: job})
	o := reply.RTC
	if f := device.AsFault(err); f != nil && f.Cause == device.ErrorExit {
		o.Log, err = f.Diagnostic, nil
	}
	if err == nil && o.Code == nil {
		err = build.Explain(device.Faultf(result.BuildFailed, "%s failed", b.Name), o.Log)
	}
	return o, err
}
