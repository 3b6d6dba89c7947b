package suitefile

import (
	"math"
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

var launchKeys = []string{"entry", "global", "local", "offset", "grid", "block", "shared"}

const stepExample = `{ entry = "scan", global = ["n"], args = ["y", "x"] }`

// launches reads a kernel's arguments, and its one launch or its steps.
func (r *reader) launches(t *spec.Template, table document.Value) {
	s, steps := scope{t.Names}, table.Get("steps")
	if !steps.Present() {
		only := &spec.StepTemplate{}
		r.launch(only, table, &s, table.Key())
		r.arguments(t, table, &s)
		only.Args, t.Steps = t.Args, []*spec.StepTemplate{only}
		return
	}
	for _, key := range launchKeys {
		if v := table.Get(key); v.Present() {
			v.Failf("the kernel has steps; move this key into each of them")
		}
	}
	r.arguments(t, table, &s)
	t.Steps = r.steps(steps, s, t.Args)
}

func (r *reader) launch(into *spec.StepTemplate, table document.Value, s *scope, entry string) {
	into.Pos, into.Entry = table.Pos(), r.entry(table.Get("entry"), entry)
	if into.InBlocks = table.Get("grid").Present() || table.Get("block").Present(); into.InBlocks {
		s.blocks(into, table)
	} else {
		if into.Global = s.dimensions(table.Get("global"), nil); len(into.Global) == 0 {
			table.Get("global").Expected(`the number of work-items, such as ["n"]`)
		}
		into.Local = s.dimensions(table.Get("local"), into.Global)
	}
	into.Offset = s.dimensions(table.Get("offset"), into.Global)
	if offset := table.Get("offset"); offset.Present() && r.language.IsCPlusPlus {
		offset.Failf("%s has no global offset; remove this key", r.language.Name)
	}
	if shared := table.Get("shared"); shared.Present() {
		r.onlyInModules(shared, `pass an argument such as { local = "float", count = 256 }`)
		into.Shared = s.expression(shared)
	}
}

// blocks reads grid and block. As in a dim3, a dimension that one of them lacks is 1.
func (s *scope) blocks(into *spec.StepTemplate, table document.Value) {
	for _, key := range []string{"global", "local"} {
		if v := table.Get(key); v.Present() {
			v.Failf("give either global and local, or grid and block")
		}
	}
	if into.Global = s.dimensions(table.Get("grid"), nil); len(into.Global) == 0 {
		table.Get("grid").Expected(`the number of blocks, such as ["ceil(n / 256)"]`)
	}
	if into.Local = s.dimensions(table.Get("block"), nil); len(into.Local) == 0 {
		table.Get("block").Expected("the number of threads in a block, such as [256]")
	}
	for _, sizes := range []*[]*spec.Expression{&into.Global, &into.Local} {
		for len(*sizes) < max(len(into.Global), len(into.Local)) {
			*sizes = append(*sizes, constant(table, int64(1)))
		}
	}
}

func (r *reader) steps(list document.Value, outer scope, shared []*spec.ArgTemplate) []*spec.StepTemplate {
	var steps []*spec.StepTemplate
	for i, table := range list.Items() {
		if list.Err() != nil {
			break
		}
		table = table.As("step %d", i+1)
		table.Table(stepExample, slices.Concat(launchKeys, []string{"args", "repeat", "index", "setup", "steps"})...)
		st := &spec.StepTemplate{Setup: readSwitch(table.Get("setup"), false)}
		if repeat := table.Get("repeat"); repeat.Present() {
			st.Repeat = outer.expression(repeat)
		}
		inner := outer
		if index := table.Get("index"); index.Present() {
			st.Index = index.Text(`a name in quotes, such as "pass"`)
			if !identifier.MatchString(st.Index) || slices.Contains(outer.names, st.Index) {
				index.Failf("%q cannot name the count; give a name that no var, param or outer index has", st.Index)
			}
			inner.names = slices.Concat(outer.names, []string{st.Index})
		}
		if group := table.Get("steps"); group.Present() {
			for _, key := range slices.Concat(launchKeys, []string{"args"}) {
				if v := table.Get(key); v.Present() {
					v.Failf("a group of steps launches nothing itself; move this key into one of its steps")
				}
			}
			st.Group = r.steps(group, inner, shared)
		} else {
			if !table.Get("entry").Present() {
				table.Get("entry").Expected("the name of a kernel")
			}
			r.launch(st, table, &inner, "")
			st.Args = r.stepArguments(table.Get("args"), &inner, shared)
		}
		steps = append(steps, st)
	}
	if len(steps) == 0 {
		list.Expected("a list of launches, such as [" + stepExample + "]")
	}
	return steps
}

// stepArguments reads names of the kernel's arguments, and tables of scalars and local memory.
func (r *reader) stepArguments(list document.Value, s *scope, shared []*spec.ArgTemplate) []*spec.ArgTemplate {
	var names []string
	for _, a := range shared {
		names = append(names, a.Name)
	}
	if !list.Present() {
		list.Expected(`the names of its arguments, such as ["y", "x"]`)
	}
	var args []*spec.ArgTemplate
	for i, item := range arguments(list) {
		if list.Err() != nil {
			break
		}
		item = item.As("argument %d", i+firstArgument)
		name, isName := item.Scalar().(string)
		switch j := slices.Index(names, name); {
		case isName && j < 0:
			item.Failf("the kernel's args have no %q; %s", name, wording.Remedy(name, names))
		case isName:
			named := *shared[j]
			named.Pos = item.Pos()
			args = append(args, &named)
		case item.Get(string(spec.BufferArg)).Present(), item.Get(string(spec.ImageArg)).Present():
			item.Failf("buffers are shared by all steps; put this one in the kernel's args, and its name here")
		default:
			args = append(args, r.argument(item, i, s, spec.Tolerance{}))
		}
	}
	return args
}

// expand evaluates steps, and adds their launches to c.
func (b *binding) expand(steps []*spec.StepTemplate, setup bool, c *spec.Case) {
	for _, st := range steps {
		count := 1
		if st.Repeat != nil {
			count, _ = b.size(st.Repeat, 0, maxSize)
		}
		c.Steps = slices.Grow(c.Steps, min(count, limit.Launches))
		for i := 0; i < count && b.err == nil; i++ {
			if b.turns++; b.turns > limit.Launches && st.Repeat != nil {
				b.fail(document.Errorf(st.Repeat.Place, "the steps come to over %d launches; "+
					"repeat less, as clgap itself repeats the whole", limit.Launches))
			}
			if st.Index != "" {
				b.values[st.Index] = int64(i)
			}
			if st.Group != nil {
				b.expand(st.Group, setup || st.Setup, c)
			} else {
				c.Steps = append(c.Steps, b.launch(st, setup || st.Setup, c))
			}
		}
		delete(b.values, st.Index)
	}
}

func (b *binding) launch(l *spec.StepTemplate, setup bool, c *spec.Case) spec.Step {
	step := spec.Step{Pos: l.Pos, Entry: l.Entry, Global: b.extents(l.Global), Local: b.extents(l.Local), Setup: setup}
	for _, e := range l.Offset {
		offset, _ := b.size(e, 0, maxSize)
		step.Offset = append(step.Offset, offset)
	}
	for i := 0; l.InBlocks && i < len(step.Global); i++ {
		if step.Local[i] > 0 && step.Global[i] > maxSize/step.Local[i] {
			b.fail(document.Errorf(l.Global[i].Place, "that is more threads than any device can take; give fewer"))
		}
		step.Global[i] *= step.Local[i]
	}
	if l.Shared != nil {
		step.Shared, _ = b.size(l.Shared, 0, math.MaxInt32)
	}
	step.Args, step.Variables = b.arguments(l.Args, c), b.arguments(b.variables, c)
	return step
}

func (b *binding) arguments(templates []*spec.ArgTemplate, c *spec.Case) (args []spec.Arg) {
	for _, a := range templates {
		arg := a.Arg
		switch {
		case a.Start != nil:
			arg.Offset = b.offset(a, c)
		case a.Kind == spec.LocalArg:
			arg.Count, _ = b.size(a.Length, 1, maxSize/a.Type.Size)
		case a.Values != nil && a.Kind == spec.ScalarArg:
			arg.Value = make([]byte, a.Type.Size)
			for j, component := range a.Type.Components {
				_, bits, _ := b.number(a.Values[j], component.Scalar)
				component.Scalar.Store(arg.Value[component.Offset:], bits)
			}
		}
		args = append(args, arg)
	}
	return args
}
