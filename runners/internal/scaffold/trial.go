package scaffold

import (
	"cmp"
	"context"
	"math/big"
	"math/bits"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const (
	// trialLimit is the time after which no more launches of one kernel are started.
	trialLimit = 30 * time.Second
	// trialN is the most that n is in the first launch, unless the work-group is larger.
	trialN = 64
	// mostDegree is the highest power of n in a count.
	mostDegree = 3
)

// A trial tries the guesses for one kernel. Its methods return a *device.Fault for a guess that fails.
type trial struct {
	emulator *emulator
	binary   device.Binary
	deadline time.Time
}

// choose returns the first candidate that runs cleanly and changes a buffer, with the counts and
// accesses that its launches show. If there is none, it returns the fault of the first candidate.
func (t *trial) choose(ctx context.Context, candidates []*guess) (*guess, error) {
	var first error
	for _, candidate := range candidates {
		g, err := t.refine(ctx, candidate)
		if device.AsFault(err) == nil {
			return g, err
		}
		if first = cmp.Or(first, err); device.Ended(err, result.Unsupported) {
			break
		}
	}
	return nil, first
}

// refine measures a candidate, and confirms the result at a larger n. If that
// fails, a constant may have hidden a count's growth, so it measures again at a larger n.
func (t *trial) refine(ctx context.Context, candidate *guess) (best *guess, err error) {
	least := candidate.largestN(budget{})
	n := candidate.emulatorN
	for n > max(trialN, least) {
		n /= 2
	}
	for _, n := range []int{n, 4 * n} {
		g, err := t.measure(ctx, *candidate, n)
		if best != nil && device.AsFault(err) != nil {
			break
		} else if err != nil {
			return nil, err
		}
		best = g
		large := max(g.largestN(onEmulator), g.emulatorN)
		if _, err = t.observe(ctx, g, large, g.counts(large)); err == nil {
			g.n, g.emulatorN, g.capped = max(g.largestN(onCPU), large), large, false
			break
		} else if device.AsFault(err) == nil {
			return nil, err
		}
	}
	return best, nil
}

// measure finds how much of each buffer a guess needs at n and at 2n, which gives the power of n in its count.
func (t *trial) measure(ctx context.Context, g guess, n int) (*guess, error) {
	g.args = slices.Clone(g.args)
	generous := max(1<<16, 4*g.items().at(n), 2*n*n)
	_, small, err := t.shrink(ctx, &g, n, func(int) (ladder []int) {
		for count := n; count/2 < generous; count *= 2 {
			ladder = append(ladder, count)
		}
		for count := n; count > 1; {
			count = (count + 1) / 2
			ladder = slices.Insert(ladder, 0, count)
		}
		return ladder
	})
	if err != nil {
		return nil, err
	}
	o, large, err := t.shrink(ctx, &g, 2*n, func(i int) (ladder []int) {
		for degree := range mostDegree + 1 {
			ladder = append(ladder, small[i]<<degree)
		}
		return ladder
	})
	if err != nil {
		return nil, err
	}
	for i := range g.args {
		a := &g.args[i]
		if a.Space == signature.ByValue {
			continue
		}
		a.value = reaching(small[i], n, bits.Len(uint(large[i]/small[i]))-1)
		switch {
		case a.Space == signature.Local: // the emulator lets a small excess pass
			a.value = larger(a.value, fixed(product(g.local))).times(fixed(2))
		case o.changed(i):
		case a.Space == signature.Global && large[i] == 1: // no output shows how far it is read
			a.value, a.access = larger(a.value, g.items()), spec.In
		default:
			a.access = spec.In
		}
	}
	g.n, g.emulatorN, g.capped = 2*n, 2*n, true
	return &g, t.findPureOutputs(ctx, &g)
}

func product(sides []int) int {
	all := 1
	for _, side := range sides {
		all *= side
	}
	return all
}

// shrink launches with the last count of each argument's ladder, and then
// finds the first count of each ladder that leaves the outputs as they were.
func (t *trial) shrink(ctx context.Context, g *guess, n int, ladderOf func(i int) []int) (*observation, []int, error) {
	ladders, counts := make([][]int, len(g.args)), make([]int, len(g.args))
	for i, a := range g.args {
		if a.Space == signature.ByValue {
			continue
		}
		most := mostBytes[signature.Global]
		if a.Space == signature.Local {
			most = mostBytes[signature.Local] / 2
		}
		ladder := ladderOf(i)
		for len(ladder) > 1 && ladder[len(ladder)-1] > most/a.element().Size {
			ladder = ladder[:len(ladder)-1]
		}
		ladders[i], counts[i] = ladder, ladder[len(ladder)-1]
	}
	o, err := t.observe(ctx, g, n, counts)
	if err != nil {
		return nil, nil, err
	}
	for i, ladder := range ladders {
		for len(ladder) > 1 {
			middle := (len(ladder) - 1) / 2
			counts[i] = ladder[middle]
			if fault, err := device.Split(t.repeat(ctx, o, counts)); err != nil {
				return nil, nil, err
			} else if fault == nil {
				ladder = ladder[:middle+1]
			} else {
				ladder = ladder[middle+1:]
			}
			counts[i] = ladder[0]
		}
	}
	return o, counts, nil
}

// findPureOutputs gives the access "out" to each buffer that is written whole, whatever it held.
func (t *trial) findPureOutputs(ctx context.Context, g *guess) error {
	counts := g.counts(g.n)
	o, err := t.observe(ctx, g, g.n, counts)
	if err != nil || g.branchesOnData {
		return err
	}
	for i := range g.args {
		a := &g.args[i]
		if a.access != spec.InOut || len(a.Type.Components) == 0 {
			continue
		}
		a.access = spec.Out
		if fault, err := device.Split(t.repeat(ctx, o, counts)); err != nil {
			return err
		} else if fault != nil {
			a.access = spec.InOut
		}
	}
	return nil
}

// An observation is a launch, with the content of its buffers before and after.
type observation struct {
	*guess
	n    int
	data []spec.Data // by argument; that of a scalar or of local memory is a placeholder
}

func (o *observation) changed(i int) bool {
	d := &o.data[i]
	return d.Access == spec.Out || d.Access == spec.InOut && kernels.Compare(d, d.Initial).Count > 0
}

// observe launches a guess, which must stay within its buffers and change one of them.
func (t *trial) observe(ctx context.Context, g *guess, n int, counts []int) (*observation, error) {
	c := &spec.Case{Kernel: &spec.Kernel{Name: g.kernel.Name}}
	for i := range g.args {
		c.Buffers = append(c.Buffers, g.args[i].buffer(n, counts[i]))
	}
	data, err := kernels.Prepare(c, 1)
	if err != nil {
		return nil, err
	}
	outputs, err := t.launch(ctx, g.step(n, counts, 0), data, true)
	if err != nil {
		return nil, err
	}
	o, changes := &observation{g, n, data}, false
	for i := range data {
		data[i].Want = outputs[i]
		changes = changes || o.changed(i)
	}
	if !changes {
		return nil, device.Faultf(result.Wrong, "the kernel changed no buffer")
	}
	if err = t.repeat(ctx, o, counts); device.Ended(err, result.Wrong) {
		err = device.Faultf(result.Wrong, "the kernel reads outside its buffers")
	}
	return o, err
}

// repeat launches on the start of each buffer, and fails unless the outputs are as they were observed. Each buffer
// moves up one place, which changes the content of its guard zones, so that reading from those changes the outputs.
func (t *trial) repeat(ctx context.Context, o *observation, counts []int) error {
	data := []spec.Data{{Name: "placeholder", Type: o.data[0].Type, Count: 1, Access: spec.Scratch}}
	for i, d := range o.data {
		if o.args[i].Kind() == spec.BufferArg {
			d.Count, d.Access = counts[i], o.args[i].access
			d.Initial, d.Want = d.Initial[:min(d.Size(), len(d.Initial))], d.Want[:min(d.Size(), len(d.Want))]
		}
		data = append(data, d)
	}
	_, err := t.launch(ctx, o.step(o.n, counts, 1), data, false)
	return err
}

func (t *trial) launch(ctx context.Context, step spec.Step, data []spec.Data, capture bool) ([][]byte, error) {
	if time.Now().After(t.deadline) {
		return nil, device.Faultf(result.Timeout, "its launches took more than %v", trialLimit)
	}
	return t.emulator.launch(ctx, t.binary, step, data, capture)
}

func (g *guess) counts(n int) (counts []int) {
	for _, a := range g.args {
		counts = append(counts, a.value.at(n))
	}
	return counts
}

func whole(i int) spec.Number { return spec.IntNumber(big.NewInt(int64(i))) }

// buffer returns what the table's line for a stands for, with an exact check.
func (a *argument) buffer(n, count int) spec.Buffer {
	b := spec.Buffer{
		Name: a.Name, Type: a.element(), Count: count, Access: a.access, Fill: spec.Fill{Kind: spec.Random},
	}
	switch {
	case a.Kind() != spec.BufferArg:
		b.Count, b.Access = 1, spec.Scratch
	case len(a.Type.Components) == 0:
		b.Fill = spec.Fill{Kind: spec.Constant, Value: whole(0)}
	case a.scatters:
		b.Fill.Kind = spec.Iota
	case a.indexes:
		b.Fill.Min, b.Fill.Max = new(whole(0)), new(whole(n-1))
	}
	return b
}

// step returns the launch at n. The buffer of the first argument has the index first.
func (g *guess) step(n int, counts []int, first int) spec.Step {
	step := spec.Step{Entry: g.kernel.Name, Local: g.local}
	addModuleParts(&step, g.kernel)
	for _, side := range g.global {
		step.Global = append(step.Global, side.at(n))
	}
	for i, a := range g.args {
		arg := spec.Arg{Name: a.Name, Kind: a.Kind(), Type: a.element(), Buffer: first + i, Count: counts[i]}
		if arg.Kind == spec.ScalarArg {
			arg.Value = make([]byte, a.Type.Size)
			for _, c := range a.Type.Components {
				value := uint64(a.value.at(n))
				if c.Scalar.IsFloat() {
					value = c.Scalar.FloatBits(a.float(c))
				}
				c.Scalar.Store(arg.Value[c.Offset:], value)
			}
		}
		step.Args = append(step.Args, arg)
	}
	return step
}
