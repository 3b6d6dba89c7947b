package apply

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/intercept"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A winner is a tuned variant of a search.
type winner struct {
	*result.Record
	*result.Load
	// objection says why it is not to be used, or is empty.
	objection string
	binary    []byte
}

// readWinners returns the tuned variants of the search in dir, the fastest first.
func readWinners(dir string, all bool) (run *result.Run, winners []*winner, err error) {
	if run, err = result.Read(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s has no %s; give the folder that `clgap search` wrote, such as %s",
			dir, spec.JournalFile, spec.DefaultFolder)
	} else if err != nil {
		return nil, nil, err
	}
	searched := false
	for i := range run.Records {
		rec := &run.Records[i]
		if searched = searched || rec.Search != nil; rec.Search == nil || rec.Search.Load == nil {
			continue
		}
		if rec.Language != "" {
			return nil, nil, fmt.Errorf("the search in %s is of %s kernels, and apply serves only OpenCL programs; "+
				"`clgap report %[1]s` names each winner's file, which a program can load as a module",
				dir, strings.ToUpper(rec.Language))
		}
		w := &winner{Record: rec, Load: rec.Search.Load}
		if w.objection = w.object(run, all); w.objection == "" {
			w.objection = w.read(dir)
		}
		winners = append(winners, w)
	}
	isBuilt := func(rec result.Record) bool { return rec.Search != nil && rec.Build.SHA256 != "" }
	switch {
	case !searched:
		return nil, nil, fmt.Errorf("%s holds no search, or none that has a winner yet; "+
			"give the folder that `clgap search` wrote", dir)
	case winners == nil && slices.ContainsFunc(run.Records, isBuilt):
		return nil, nil, fmt.Errorf("the search in %s is from an earlier release, which did not record "+
			"which source a winner belongs to; search again", dir)
	}
	// A specialised winner serves fewer launches, so it must be clearly ahead.
	rank := func(w *winner) float64 {
		if w.Assumptions != nil {
			return w.ratio() * (1 + run.Method.LeastEffect)
		}
		return w.ratio()
	}
	slices.SortStableFunc(winners, func(a, b *winner) int { return cmp.Compare(rank(a), rank(b)) })
	return run, winners, nil
}

// ratio returns the winner's time over its baseline's in the search, or 1 if they were not compared.
func (w *winner) ratio() float64 {
	if w.Comparison == nil {
		return 1
	}
	return w.Comparison.Ratio
}

// object says why a winner should not take the place of the driver's own build.
func (w *winner) object(run *result.Run, all bool) string {
	const anyway = "; --all uses it all the same"
	isPlain := func(rec result.Record) bool {
		return rec.ID == w.Baseline && len(rec.Flags) == 0 && pin.Tools(run, &rec).Kind == string(spec.Vendor)
	}
	switch {
	case w.Status != result.OK:
		return "its winner ended as " + string(w.Status) + " in the search: " + cmp.Or(wording.Lines(w.Detail)...)
	case all:
		return ""
	case w.Comparison == nil || !slices.ContainsFunc(run.Records, isPlain):
		return "the search did not time its winner against the driver's own build with the program's options" + anyway
	case w.Comparison.Verdict != result.Faster:
		return "its winner was not faster in the search" + anyway
	}
	return ""
}

// warning says what a user should know of a winner that is used.
func (w *winner) warning() string {
	switch {
	case w.Check != nil && w.Check.Weak:
		return "the launch that was searched is a weak check of its winner; run apply --check on other inputs"
	case !slices.Equal(target.FloatMode(w.SourceOptions), target.FloatMode(slices.Concat(w.SourceOptions, w.Flags))):
		return "its winner relaxes floating-point rules that the program's own build keeps"
	}
	return ""
}

// read reads the winner's binary, or says why it cannot.
func (w *winner) read(dir string) (objection string) {
	binary, err := limit.ReadFile(filepath.Join(dir, pin.Binary(w.Record)), limit.Memory()/4)
	if err != nil {
		return fmt.Sprintf("its winner cannot be read: %v; search again", err)
	} else if digest.Bytes(binary) != w.Build.SHA256 {
		return "its winner's file has changed since the search; search again"
	}
	w.binary = binary
	return ""
}

// launchOf returns the winner's first timed launch of a __kernel function, or nil.
func (w *winner) launchOf(entry string) *result.Launch {
	if i := slices.IndexFunc(w.Launches, func(l result.Launch) bool { return l.Entry == entry }); i >= 0 {
		return &w.Launches[i]
	}
	return nil
}

// assumptionsOf returns the winner's assumptions about a __kernel function.
func (w *winner) assumptionsOf(entry string) (own []result.Assumption) {
	for _, a := range w.Assumptions {
		if a.Entry == entry {
			own = append(own, a)
		}
	}
	return own
}

// choose returns the best winner that was searched for a kernel, if any. A reason says why none is to be used.
func choose(searched result.Device, winners []*winner, k *intercept.Kernel) (_ *winner, reason string) {
	narrow := func(keep func(*winner) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(winners), func(w *winner) bool { return !keep(w) })
		if len(kept) > 0 {
			winners = kept
		}
		return len(kept) > 0
	}
	describe := func(d result.Device) string {
		return wording.Join(", ", d.Name, wording.Join(" ", d.Platform, d.Driver))
	}
	switch {
	case !narrow(func(w *winner) bool { return w.launchOf(k.Entry) != nil }):
		return nil, "the search has no winner for a kernel of this name"
	case describe(searched) != describe(k.Device):
		return nil, fmt.Sprintf("the search was for %s, and the program uses %s; search on that device",
			describe(searched), describe(k.Device))
	case k.Build.Problem != nil:
		return nil, k.Build.Problem.Error()
	}
	tree, err := k.Build.Tree()
	if err != nil {
		return nil, err.Error()
	}
	identity := tree.Identity()
	options := func(w *winner) []string { // an option of the program's own comes later, and wins
		return source.Canonical(append(strings.Fields(w.DriverStandard), tree.Options...))
	}
	switch {
	case !narrow(func(w *winner) bool { return w.Source == identity }):
		return nil, "its source or a header differs from what was searched; capture and search again"
	case !narrow(func(w *winner) bool { return slices.Equal(w.SourceOptions, options(w)) }):
		return nil, optionsDiffer(winners[0], options(winners[0]))
	}
	narrow(func(w *winner) bool { return w.objection == "" })
	return winners[0], winners[0].objection
}

func optionsDiffer(w *winner, options []string) string {
	only := func(these, others []string) string {
		these = slices.DeleteFunc(slices.Clone(these), func(o string) bool { return slices.Contains(others, o) })
		return cmp.Or(wording.Flags(these), "nothing")
	}
	remedy := "capture and search again"
	if len(w.Params) > 0 {
		remedy = "the host's code may depend on params, so set them in the program"
	}
	return fmt.Sprintf("its winner was built with %s where the program has %s; %s",
		only(w.SourceOptions, options), only(options, w.SourceOptions), remedy)
}
