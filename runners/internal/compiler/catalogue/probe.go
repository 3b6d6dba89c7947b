package catalogue

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

//go:embed probe.cl probe.cu
var probeKernel embed.FS

// A Prober asks a compiler which choices it accepts, and remembers the answers.
type Prober struct {
	Builder  build.Builder
	Language *spec.Language // nil means OpenCL C
	Cache    cache.Cache
	Flags    []string // the flags that every probe has
	// CheckFlag, if set, says what is wrong with a flag that the compiler would silently ignore.
	CheckFlag func(flag string) string
}

// A pick is one choice under test.
type pick struct {
	entry, choice int
	flags         []string
	refusal       string
}

// Accepted returns entries without the choices that the compiler refuses, and a warning
// for each refused choice from a user's file. It does not try choices of a library.
func (p Prober) Accepted(ctx context.Context, entries []Entry) (accepted []Entry, warnings []string, err error) {
	if len(entries) == 0 {
		return nil, nil, nil
	}
	if refusal, err := p.refusal(ctx, nil); err != nil {
		return nil, nil, err
	} else if refusal != "" {
		return nil, nil, fmt.Errorf("the compiler cannot be asked for its options: %s", refusal)
	}
	batches := batch(entries)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, picks := range batches {
		group.Go(func() error { return p.bisect(groupCtx, picks) })
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	refusals := map[[2]int]string{}
	for _, k := range slices.Concat(batches...) {
		refusals[[2]int{k.entry, k.choice}] = k.refusal
	}
	for i, e := range entries {
		labels := e.labels()
		e.keep(func(choice int) bool {
			refusal := refusals[[2]int{i, choice}]
			if refusal != "" && e.byUser {
				warnings = append(warnings, e.say("the choice %q is left out: %s", labels[choice], refusal))
			}
			return refusal == ""
		})
		if len(e.Choices) > 1 {
			accepted = append(accepted, e)
		}
	}
	return accepted, warnings, nil
}

// batch groups the choices into builds. The n-th choices of all shipped options share
// one. A user's choice is built alone, since another flag could hide its fault.
func batch(entries []Entry) [][]pick {
	var together, alone [][]pick
	for i, e := range entries {
		for n := 1; n < len(e.Choices); n++ {
			k := pick{entry: i, choice: n, flags: replaced(e.Choices[n].Flags, "{entry}", "probe")}
			switch {
			case len(k.flags) == 0:
			case e.byUser && e.attributes != nil:
				k.flags = onKernels(e.attributes[n]) // so that clang warns of an unknown attribute
				fallthrough
			case e.byUser:
				alone = append(alone, []pick{k})
			default:
				for len(together) < n {
					together = append(together, nil)
				}
				together[n-1] = append(together[n-1], k)
			}
		}
	}
	return append(together, alone...)
}

// bisect sets the refusal of each choice that fails on its own.
func (p Prober) bisect(ctx context.Context, picks []pick) error {
	var flags []string
	for _, k := range picks {
		flags = append(flags, k.flags...)
	}
	refusal, err := p.refusal(ctx, flags)
	if err != nil || refusal == "" || len(picks) == 0 {
		return err
	}
	if len(picks) == 1 {
		picks[0].refusal = refusal
		return nil
	}
	if err := p.bisect(ctx, picks[:len(picks)/2]); err != nil {
		return err
	}
	return p.bisect(ctx, picks[len(picks)/2:])
}

// ignored matches clang's warnings about a flag that it accepts but ignores.
var ignored = regexp.MustCompile(
	`(?m)^.*(argument unused|is not supported|not a recognized feature|` +
		`unknown attribute|ignoring '|attribute ignored).*$`)

// refusal says why the compiler does not take flags, or returns "".
func (p Prober) refusal(ctx context.Context, flags []string) (refusal string, err error) {
	for _, flag := range flags {
		if p.CheckFlag != nil && p.CheckFlag(flag) != "" {
			return p.CheckFlag(flag), nil
		}
	}
	tree, err := source.Own(probeKernel, "probe", cmp.Or(p.Language, spec.OpenCLC), slices.Concat(p.Flags, flags))
	if err != nil { // the flags include a file, which only the kernel's own build can find
		return "", nil
	}
	request := build.Request{Source: tree, Entries: []string{"probe"}, Timeout: time.Minute}
	key := digest.Of("refusal", build.Key(p.Builder.Fingerprint().Local, request))
	if p.Cache.Get(key, &refusal) {
		return refusal, nil
	}
	out, err := p.Builder.Build(ctx, request)
	fault := device.AsFault(err)
	switch {
	case fault != nil:
		refusal = fault.Summary()
	case err != nil:
		return "", err
	case len(flags) > 0:
		refusal = strings.TrimSpace(ignored.FindString(out.Log))
	}
	if fault == nil || fault.Status == result.BuildFailed && len(flags) > 0 && !build.MayBeTransient(fault) {
		p.Cache.Put(key, refusal)
	}
	return refusal, nil
}
