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

// Builds that differ only in their -mllvm options can share clang's front end,
// which is about half of a small kernel's build. They do so once both ways have
// given the same bytes for one of them.
const (
	frontEndFile = "clgap-front-end.bc"
	// worthSharing is the number of builds from which the test of both ways is likely to pay.
	worthSharing = 8
	maxFrontEnds = 64
)

var (
	// separable are the options that mean the same to a build in two stages. Those
	// for numerics are not among them: clang passes them to its back end only from source.
	separable = regexp.MustCompile(`^(-[DUIW].+|-w|-O[1-3sz]|-cl-std=.+|-f(no-)?(unroll-loops|slp-vectorize|vectorize))$`)
	// readEarly are LLVM's options that shape the IR as the front end writes it.
	readEarly = regexp.MustCompile(`short-ptr|use-constant|code-object-version`)
)

// A frontEnd is what some builds have in common.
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
	if !q.MayShare || !t.recipe.Staged || !q.Language().IsSource {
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
	key, all := digest.Of(q.Source.FilesDigest(), q.Source.Sources, early), &t.frontEnds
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
	command := slices.Concat([]string{t.recipe.Clang.Path}, spec.LLVMIR.ClangArgs, t.recipe.Target, []string{"-nogpulib"}, options, []string{frontEndFile})
	return command, os.WriteFile(filepath.Join(dir, frontEndFile), ir.Binary.Bytes, 0o666)
}

// testSharing builds again in two stages what gave binary in one, and if the bytes agree, offers the IR to later builds.
func (t *Builder) testSharing(ctx context.Context, f *frontEnd, q build.Request, options []string, binary []byte) {
	if f == nil || f.builds.Load() < worthSharing || f.tested.Swap(true) {
		return
	}
	// After any failure the builds go on in one stage, and meet it for themselves.
	_ = t.inFolder(q, func(dir string) (err error) {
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
		if err == nil && bytes.Equal(again, binary) {
			f.ir.Store(&ir)
		}
		return err
	})
}
