package explain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// budget is the number of evaluations of a search that explain runs itself.
const budget = 30

// An Experiment is a search that started from the stock variant.
type Experiment struct {
	Folder      string           `json:"folder"`
	Objective   result.Objective `json:"objective"`
	Evaluations int              `json:"evaluations"`
	// Stock and Tuned were measured together, after the search.
	Stock    Side             `json:"stock"`
	Tuned    Side             `json:"tuned"`
	Settings []result.Setting `json:"settings"`
	// Commands run in Sources.
	Commands []string `json:"commands,omitempty"`
	Sources  string   `json:"sources,omitempty"`
	Fragment []string `json:"fragment,omitempty"`

	// empty is true if the stock variant was the only one that the search could try.
	empty bool
}

// useSearch sets e.Experiment if the run has a search that started from the stock variant, and reports whether it has.
func (e *Explanation) useSearch(dir string, run *result.Run) bool {
	same := func(r *result.Record) bool {
		return r.Kernel == e.Kernel && r.Target == e.Target && r.Compiler == e.Stock.Compiler &&
			digest.Of(r.Params) == digest.Of(e.Stock.record.Params)
	}
	stock := find(run, func(r *result.Record) bool {
		return same(r) && r.Search == nil && r.Build.SHA256 == e.Stock.SHA256
	})
	tuned := find(run, func(r *result.Record) bool { return same(r) && r.Search != nil && !r.Specialized })
	if stock == nil || tuned == nil || e.Target == "" && !run.Device.Alike(e.Device) {
		return false
	}
	s := tuned.Search
	e.Experiment = &Experiment{Folder: dir, Objective: s.Objective, Evaluations: len(s.Trials),
		Stock: sideOf(stock), Tuned: sideOf(tuned), Settings: s.Settings, empty: s.Points <= 1 && len(s.Dropped) == 0}
	for _, warning := range tuned.Warnings {
		e.note("The tuned variant has a warning: %s", warning)
	}
	if x := e.Experiment; tuned.Status == result.OK {
		x.Commands, x.Fragment = pin.Commands(tuned), pin.Fragment(run, tuned)
		if filepath.IsLocal(tuned.Build.Sources) {
			x.Sources = filepath.Join(dir, tuned.Build.Sources)
		}
	}
	return true
}

// experiment sets e.Experiment, or else says why there is none.
func (e *Explanation) experiment(ctx context.Context, q Question) error {
	if err := e.search(ctx, q); err != nil {
		return err
	}
	if e.Experiment.empty {
		e.Experiment = nil
		return fmt.Errorf("the catalogue has no option to try for %s here", e.Stock.Compiler)
	}
	return nil
}

// search uses an existing search of the kernel, or runs one if there is none.
func (e *Explanation) search(ctx context.Context, q Question) error {
	if e.useSearch(string(e.dir), e.run) {
		return nil
	}
	earlier, err := e.dir.readRun(e.folder())
	if err == nil && earlier.Finished && e.useSearch(earlier.Dir, earlier) {
		return nil
	}
	switch {
	case q.NoExperiments:
		return errors.New("--no-experiments was given")
	case len(e.run.Paths) > 0:
		return errors.New("a search needs a suite, which `clgap init` writes")
	case e.Stock.Status != result.OK:
		return errors.New("the variant failed")
	case e.Target == "" && e.Stock.MedianNS == 0:
		return errors.New("the run timed nothing")
	case e.Target != "" && e.objective() == "":
		return errors.New("with no device, a search goes by registers, and this target tells none")
	}
	s, err := e.narrowedSuite()
	if err != nil {
		return err
	}
	if err := e.admit(ctx, s.Spec); err != nil {
		return err
	}
	o := e.options()
	o.Progress = q.Progress
	if err := e.verify(ctx, s, o); err != nil {
		return err
	}
	run, err := e.runSearch(ctx, s, o)
	if err == nil && !e.useSearch(e.dir.path(e.folder()), run) {
		err = errChanged
	}
	return err
}

// runSearch searches in a scratch copy of e.folder, since package suite writes by path. It
// copies the outcome back even after an error, so that an interrupted search is resumed.
func (e *Explanation) runSearch(ctx context.Context, s *configs.Suite, o suite.Options) (_ *result.Run, err error) {
	if err := e.dir.with(func(root *os.Root) error { return root.MkdirAll(e.folder(), 0o777) }); err != nil {
		return nil, err
	}
	if o.Out, err = os.MkdirTemp("", "clgap-explain-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(o.Out)
	if err := e.dir.copyOut(e.folder(), o.Out); err != nil {
		return nil, err
	}
	rename := strings.NewReplacer(o.Out, e.dir.path(e.folder())).Replace
	if show := o.Progress; show != nil {
		show(suite.Progress{Note: fmt.Sprintf("Trying up to %d variants; --no-experiments skips this.", budget)})
		o.Progress = func(p suite.Progress) {
			p.Note = rename(p.Note)
			show(p)
		}
	}
	o.Render = func(run *result.Run) error { return reports.Save(o.Out, run) }
	run, err := suite.Search(ctx, s, o,
		suite.SearchOptions{Budget: budget, Objective: e.objective(), Compilers: []string{e.Stock.Compiler}})
	if err != nil {
		err = errors.New(rename(err.Error()))
	}
	return run, errors.Join(err, e.dir.replaceDir(e.folder(), o.Out))
}

var errChanged = errors.New(
	"the suite no longer gives the recorded binary, so its sources or tools have changed; run it again")

// objective is time on a device. Without one it is the spills where stock has any, and else the registers.
func (e *Explanation) objective() result.Objective {
	if e.Target == "" {
		return result.Time
	}
	if spills, _ := figure(e.Stock.Resources, result.Spills); spills > 0 {
		return result.Spills
	}
	if _, known := figure(e.Stock.Resources, result.Registers); known {
		return result.Registers
	}
	return ""
}

// verify builds the stock variant again, so that no search is spent on another binary or device.
func (e *Explanation) verify(ctx context.Context, s *configs.Suite, o suite.Options) (err error) {
	if o.Device != "" {
		devices, err := runners.OpenFor(ctx, o.Device, nil, s.Spec.Kernels)
		if err != nil {
			return e.deviceGone()
		}
		if err := devices.Close(); err != nil {
			return err
		}
	}
	if o.Out, err = os.MkdirTemp("", "clgap-explain-"); err != nil {
		return err
	}
	defer os.RemoveAll(o.Out)
	method := *o.Method
	method.CheckOnly = e.Target == ""
	o.Method, o.Progress = &method, nil
	run, err := suite.Run(ctx, s, o)
	sameBinary := func(r *result.Record) bool {
		return r.Compiler == e.Stock.Compiler && r.Build.SHA256 == e.Stock.SHA256
	}
	switch {
	case err != nil:
		return err
	case !run.Device.Alike(e.Device) && e.Target == "":
		return e.deviceGone()
	case find(run, sameBinary) == nil:
		return errChanged
	}
	return nil
}

// options returns the run's target or device, with a copy of its method.
func (e *Explanation) options() suite.Options {
	o := suite.Options{Method: new(e.run.Method)}
	if e.Target != "" {
		o.Targets = []string{e.Target}
	} else {
		o.Device = pin.Device(e.Device, e.Stock.record.Language)
	}
	return o
}

func (e *Explanation) deviceGone() error {
	return fmt.Errorf("the device %s is not here; `clgap doctor` lists those that are", e.Device.Model())
}

// narrowedSuite returns the run's suite with just the two variants that are compared.
// With no sweep left, the search takes its options from the catalogue.
func (e *Explanation) narrowedSuite() (*configs.Suite, error) {
	choice := configs.Choice{Language: e.Stock.record.Language}
	if path := pin.Suite(e.run); path != "" {
		if err := e.dir.checkPath(path); err != nil {
			return nil, err
		}
		choice.Paths = []string{path}
	}
	loaded, err := choice.Load()
	if err != nil {
		return nil, err
	}
	whole := loaded.Spec
	narrow := &spec.Suite{Path: whole.Path, Dir: whole.Dir}
	sameCompiler := func(a, b Side) bool { return a.Compiler == b.Compiler }
	for _, side := range slices.CompactFunc([]Side{e.Baseline, e.Stock}, sameCompiler) {
		i := slices.IndexFunc(whole.Compilers, func(c *spec.CompilerTable) bool { return c.Name == side.Compiler })
		table := whole.LLVMTable()
		switch tools := pin.Tools(e.run, side.record); {
		case tools.FromCommandLine:
			table.Name, table.Clang = tools.Name, tools.Path
		case i < 0:
			return nil, fmt.Errorf("the suite no longer has the compiler %q", side.Compiler)
		default:
			table = new(*whole.Compilers[i])
		}
		table.Flags, table.Sweep = side.Flags, nil
		narrow.Compilers = append(narrow.Compilers, table)
	}
	i := slices.IndexFunc(whole.Kernels, func(k *spec.Kernel) bool { return k.Name == e.Kernel })
	if i < 0 {
		return nil, fmt.Errorf("the suite no longer has the kernel %q", e.Kernel)
	}
	k, err := pin.AtParams(whole.Kernels[i], e.Params)
	narrow.Kernels = []*spec.Kernel{k}
	return &configs.Suite{Spec: narrow}, err
}

// figure returns the value of an objective that needs no device, such as the number of registers.
func figure(r *result.Resources, o result.Objective) (n int, known bool) {
	p := objective.Figure(r, o)
	if p == nil {
		return 0, false
	}
	return *p, true
}
