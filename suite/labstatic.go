package suite

import (
	"context"
	"fmt"
	"sync"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// figures returns the objective's figure of each draft. Fewer registers are
// easily had by spilling, so a draft that spills more than stock has none.
func (l *lab) figures(ctx context.Context, drafts []draft) ([]*float64, error) {
	if l.stock == nil {
		stock, err := l.build(ctx, []tune.Point{l.space.stock(l.first)})
		if err != nil {
			return nil, err
		}
		rec := &stock[0].Record
		if l.stock = rec.Build.Resources; rec.Status == result.OK && objective.Figure(l.stock, l.Objective) == nil {
			return nil, fmt.Errorf("a build for %s does not tell its %s without the driver; search by time on the device, or use an AMD target",
				l.dev.Target(), l.Objective)
		}
	}
	values := make([]*float64, len(drafts))
	for i, d := range drafts {
		r := d.Record.Build.Resources
		switch figure := objective.Figure(r, l.Objective); {
		case d.Record.Status != result.OK || figure == nil:
		case l.Objective != result.Spills && l.stock != nil && (exceeds(r.Spills, l.stock.Spills) || exceeds(r.ScratchBytes, l.stock.ScratchBytes)):
			d.Record.Detail = "it spills more than stock, or takes more scratch memory"
		default:
			values[i] = new(float64(*figure))
		}
	}
	return values, nil
}

func exceeds(a, b *int) bool { return a != nil && b != nil && *a > *b }

// An emulation is the emulator on which a device-less search checks its winners, one at a time.
type emulation struct {
	sync.Mutex
	devices   runners.Devices // nil until it is needed
	compilers map[[2]string]*runners.Compiler
}

func (e *emulation) close() {
	if e.devices != nil {
		_ = e.devices.Close() // it leaves nothing that the search needs
	}
}

// failsOnEmulator reports whether a record from emulate speaks against its point.
func failsOnEmulator(rec result.Record) bool {
	return rec.Status == result.Wrong || rec.Status == result.Crashed
}

// emulate checks a point at the emulator's sizes, beside stock at the same
// params. Its status is empty where there is no emulator, or stock does not pass.
func (l *lab) emulate(ctx context.Context, p tune.Point) (result.Record, error) {
	c, err := configs.Case(l.first.Kernel, spec.Emulator, l.space.values(p))
	if rec, known := l.emulated[fmt.Sprint(p)]; known || c == nil || l.dev.Emulator() == "" {
		return rec, err
	}
	l.emulation.Lock()
	defer l.emulation.Unlock()
	var group []*runners.Variant
	for _, point := range []tune.Point{l.space.stock(c), p} {
		e, library := l.space.entry(point, c)
		compiler, err := l.emulatedCompiler(ctx, library)
		if err != nil {
			return result.Record{}, err
		}
		d, err := l.draft(compiler, c, e)
		if err != nil {
			return result.Record{}, err
		}
		group = append(group, d.Variant)
	}
	dev, w := l.emulation.devices[0], &workload{tasks: []*task{{kernelCase: c, variants: group}}}
	if err := l.each(ctx, group, (*runners.Variant).Build); err != nil {
		return result.Record{}, err
	}
	if err := w.prepare(ctx, dev, l.seed); err != nil {
		return result.Record{}, err
	}
	if w.unknown == "" {
		err = dev.Measure(ctx, group, w.data, l.Method, func(*runners.Variant) error { return nil })
	}
	if l.emulated[fmt.Sprint(p)] = (result.Record{}); group[0].Record.Status == result.OK {
		l.emulated[fmt.Sprint(p)] = group[1].Record
	}
	return l.emulated[fmt.Sprint(p)], err
}

func (l *lab) emulatedCompiler(ctx context.Context, library string) (_ *runners.Compiler, err error) {
	e, key := &l.emulation, [2]string{l.space.table.Name, library}
	if e.devices == nil {
		if e.devices, err = runners.Open(ctx, l.dev.Emulator(), nil); err != nil {
			return nil, err
		}
		e.compilers = map[[2]string]*runners.Compiler{}
	}
	if e.compilers[key] == nil {
		e.compilers[key], err = e.devices[0].Compiler(ctx, l.tableWith(l.space.table, library), l.dir)
	}
	return e.compilers[key], err
}
