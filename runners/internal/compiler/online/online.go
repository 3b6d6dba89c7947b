// Package online builds with a driver's own compiler, in a pool of workers.
package online

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// maxWorkers bounds the pool: on a GPU, each worker's context takes device memory.
const maxWorkers = 12

// A Builder is the online compiler of one device.
type Builder struct {
	supervisor  *proc.Supervisor
	dev         *device.Info
	fileName    string
	fingerprint build.Fingerprint
	pool        *worker.Pool
	preloaded   sync.Map // of func() string, by binary
}

// New returns dev's compiler, whose binaries are kept under fileName. It starts no worker yet.
func New(supervisor *proc.Supervisor, dev *device.Info, fileName string) *Builder {
	place := 0 // two offline devices may differ only in their index
	if dev.Kind == spec.None {
		place = dev.Index
	}
	return &Builder{
		supervisor: supervisor, dev: dev, fileName: fileName,
		fingerprint: build.FingerprintOf(dev.Libraries, dev.Name, dev.Version, dev.DriverVersion, dev.PlatformVersion,
			dev.Extensions, dev.Board, dev.ComputeUnits, runtime.Settings(), place),
		pool: worker.NewPool(min(maxWorkers, dev.Contexts()), func(ctx context.Context) (*worker.Client, error) {
			return worker.StartOn(ctx, supervisor, dev, runtime.Environment(supervisor.Scratch(), true)...)
		}),
	}
}

// Info implements build.Builder.
func (c *Builder) Info() result.Compiler {
	version := strings.TrimPrefix(c.dev.DriverVersion, c.dev.Platform+" ")
	return result.Compiler{Version: c.dev.Platform + " " + version, Path: c.dev.Driver.Library}
}

// Fingerprint implements build.Builder. It identifies the whole driver, not only its compiler.
func (c *Builder) Fingerprint() build.Fingerprint { return c.fingerprint }

// Close ends the idle workers. A later build starts new ones.
func (c *Builder) Close() { c.pool.Close() }

// Build implements build.Builder.
func (c *Builder) Build(ctx context.Context, r build.Request) (build.Output, error) {
	var texts, options []string
	for _, unit := range r.Source.Units() {
		var text string
		text, options = unit.ForDriver(r.Options())
		// NVIDIA's cache keys on this text alone, and ignores the headers.
		texts = append(texts, text+"// "+r.Source.Digest+"\n")
	}
	out := build.Output{FileName: c.fileName, Commands: [][]string{append([]string{"clBuildProgram"}, options...)}}
	// Some drivers finish compiling when they load the binary, under the options given then.
	out.Binary.Options = slices.DeleteFunc(slices.Clone(options), func(o string) bool {
		return strings.HasPrefix(o, "-I") || strings.HasPrefix(o, "-D") || strings.HasPrefix(o, "-U")
	})
	err := r.InFolder(c.supervisor, func(dir string) error {
		reply, err := c.pool.Call(ctx, worker.Building("the driver's build", r.Timeout),
			worker.Compile{Dir: dir, Sources: texts, Options: options})
		out.Binary.Bytes, out.Log = reply.Binary, r.Source.NameSource(reply.Log)
		if reply.Object || len(texts) > 1 {
			out.Commands = [][]string{append([]string{"clCompileProgram"}, options...), {"clLinkProgram"}}
		}
		return err
	})
	return out, build.Explain(err, out.Log)
}

// Preload loads a binary in a pool worker and returns the driver's log. A driver that compiles at load time
// caches the code, so that the later load for the launch is quick. Only that later load reports failures.
func (c *Builder) Preload(ctx context.Context, b device.Binary, limit time.Duration) string {
	load, _ := c.preloaded.LoadOrStore(digest.Of(digest.Bytes(b.Bytes), b.Options), sync.OnceValue(func() string {
		reply, _ := c.pool.Call(ctx, worker.Building("the loading of the binary", limit), worker.Preload{Binary: b})
		return reply.Log
	}))
	return load.(func() string)()
}
