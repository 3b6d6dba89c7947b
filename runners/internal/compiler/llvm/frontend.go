package llvm

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
)

// Builds that differ only in their -mllvm options can share the output of clang's front end, which takes about half
// of a small kernel's build time. Sharing starts once one of the builds has given the same bytes with and without it.
const (
	frontEndFile = "clgap-front-end.bc"
	// worthSharing is the number of builds from which that test is likely to save more time than it costs.
	worthSharing = 8
	maxFrontEnds = 64
)

var (
	// separable matches the options that have the same effect in a two-stage build. Floating-point
	// options do not: clang passes them to its back end only when it compiles source.
	separable = regexp.MustCompile(
		`^(-[DUIW].+|-w|-O[1-3sz]|-cl-std=.+|-f(no-)?(unroll-loops|slp-vectorize|vectorize))$`)
	// readEarly are LLVM's options that shape the IR as the front end writes it.
	readEarly = regexp.MustCompile(`short-ptr|use-constant|code-object-version`)
)

// A frontEnd is a run of clang's front end that several builds can share.
type frontEnd struct {
	options []string
	builds  atomic.Int32
	tested  atomic.Bool
	ir      atomic.Pointer[build.Output] // nil until the test has passed
}

type frontEnds struct {
	mu    sync.Mutex
	byKey map[string]*frontEnd
}

// frontEndOf returns the front end of a build, or nil if it can share none.
func (t *Builder) frontEndOf(q build.Request, options []string) *frontEnd {
	if !q.MayShare || !t.recipe.Staged || q.Language() != spec.OpenCLC || q.Source.IsLinked() || q.Mentions("printf") {
		return nil
	}
	var early []string
	for i := 0; i < len(options); i++ {
		if separable.MatchString(options[i]) {
			early = append(early, options[i])
		} else if i++; options[i-1] != "-mllvm" || i == len(options) || readEarly.MatchString(options[i]) {
			return nil
		}
	}
	key, all := digest.Of(q.Source.FilesDigest(), q.Source.Sources, q.Prelude, early), &t.frontEnds
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey[key] == nil {
		if all.byKey == nil || len(all.byKey) == maxFrontEnds {
			all.byKey = map[string]*frontEnd{}
		}
		all.byKey[key] = &frontEnd{options: early}
	}
	all.byKey[key].builds.Add(1)
	return all.byKey[key]
}

// resume puts a front end's IR into dir and its command and log into out, and
// returns the compile command that goes on from there.
func (t *Builder) resume(ir *build.Output, dir string, options []string, out *build.Output) ([]string, error) {
	out.Commands, out.Log = append(out.Commands, ir.Commands...), ir.Log
	command := slices.Concat([]string{t.recipe.Clang.Path}, spec.LLVMIR.ClangArgs, t.recipe.Target,
		[]string{"-nogpulib"}, options, []string{frontEndFile})
	return command, os.WriteFile(filepath.Join(dir, frontEndFile), ir.Binary.Bytes, 0o666)
}

// testSharing repeats a one-stage build, which gave binary, in two stages.
// If the bytes agree, later builds start from the first stage's IR.
func (t *Builder) testSharing(
	ctx context.Context, f *frontEnd, q build.Request, options []string, whole *build.Output,
) {
	if f == nil || f.builds.Load() < worthSharing || f.tested.Swap(true) {
		return
	}
	// After any error the builds stay in one stage, and report the error themselves if they meet it.
	_ = t.inFolder(q, whole.OwnSources, func(dir string) (err error) {
		var ir, staged build.Output
		// The order of a value's uses steers the optimiser, and bitcode keeps it only when asked.
		command := append(t.compileCommand(q, f.options),
			"-Xclang", "-disable-llvm-passes", "-Xclang", "-emit-llvm-uselists", "-c", "-emit-llvm", "-o", frontEndFile)
		if err = ir.Run(ctx, t.supervisor, dir, command, q.Timeout); err != nil {
			return err
		}
		if ir.Binary.Bytes, err = readOutput(dir, frontEndFile); err != nil {
			return err
		}
		if command, err = t.resume(&ir, dir, options, &staged); err != nil {
			return err
		}
		again, err := t.produce(ctx, dir, command, q.Timeout, &staged)
		if err == nil && bytes.Equal(again, whole.Binary.Bytes) {
			f.ir.Store(&ir)
		}
		return err
	})
}
