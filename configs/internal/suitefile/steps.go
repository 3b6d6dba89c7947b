package suitefile

import (
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// A step is a launch or a group of steps, before its expressions are evaluated.
type step struct {
	repeat *expression // nil: once
	index  string      // the name that counts the repeats, if any
	setup  bool

	group []*step // if it has any, there is no launch

	pos                   spec.Pos
	entry                 string
	global, local, offset []*expression
	args                  []*argument
}

var launchKeys = []string{"entry", "global", "local", "offset"}

const stepExample = `{ entry = "scan", global = ["n"], args = ["y", "x"] }`

// launches reads a kernel's arguments, and its one launch or its steps.
func (r *reader) launches(t *template, table document.Value) {
	steps := table.Get("steps")
	if !steps.Present() {
		only := &step{}
		t.launch(only, table, t.kernel.Name)
		t.args = r.arguments(table, &t.scope)
		only.args, t.steps = t.args, []*step{only}
		return
	}
	for _, key := range launchKeys {
		if v := table.Get(key); v.Present() {
			v.Failf("the kernel has steps; move this key into each of them")
		}
	}
	t.args = r.arguments(table, &t.scope)
	t.steps = r.steps(steps, t.scope, t.args)
}

func (s *scope) launch(into *step, table document.Value, entry string) {
	into.pos, into.entry = table.Pos(), readEntry(table.Get("entry"), entry)
	if into.global = s.dimensions(table.Get("global"), nil); len(into.global) == 0 {
		table.Get("global").Expected(`the number of work-items, such as ["n"]`)
	}
	into.local = s.dimensions(table.Get("local"), into.global)
	into.offset = s.dimensions(table.Get("offset"), into.global)
}

func (r *reader) steps(list document.Value, outer scope, shared []*argument) []*step {
	var steps []*step
	for i, table := range list.Items() {
		if list.Err() != nil {
			break
		}
		table = table.As("step %d", i+1)
		table.Table(stepExample, slices.Concat(launchKeys, []string{"args", "repeat", "index", "setup", "steps"})...)
		st := &step{setup: readSwitch(table.Get("setup"), false)}
		if repeat := table.Get("repeat"); repeat.Present() {
			st.repeat = outer.expression(repeat)
		}
		inner := outer
		if index := table.Get("index"); index.Present() {
			st.index = index.Text(`a name in quotes, such as "pass"`)
			if !identifier.MatchString(st.index) || slices.Contains(outer.names, st.index) {
				index.Failf("%q cannot name the count; give a name that no var, param or outer index has", st.index)
			}
			inner.names = slices.Concat(outer.names, []string{st.index})
		}
		if group := table.Get("steps"); group.Present() {
			for _, key := range slices.Concat(launchKeys, []string{"args"}) {
				if v := table.Get(key); v.Present() {
					v.Failf("a group of steps launches nothing itself; move this key into one of its steps")
				}
			}
			st.group = r.steps(group, inner, shared)
		} else {
			if !table.Get("entry").Present() {
				table.Get("entry").Expected("the name of a __kernel function")
			}
			inner.launch(st, table, "")
			st.args = r.stepArguments(table.Get("args"), &inner, shared)
		}
		steps = append(steps, st)
	}
	if len(steps) == 0 {
		list.Expected("a list of launches, such as [" + stepExample + "]")
	}
	return steps
}

// stepArguments reads names of the kernel's arguments, and tables of scalars and local memory.
func (r *reader) stepArguments(list document.Value, s *scope, shared []*argument) []*argument {
	var names []string
	for _, a := range shared {
		names = append(names, a.Name)
	}
	if !list.Present() {
		list.Expected(`the names of its arguments, such as ["y", "x"]`)
	}
	var args []*argument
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
		case item.Get(string(spec.BufferArg)).Present():
			item.Failf("buffers are shared by all steps; put this one in the kernel's args, and its name here")
		default:
			args = append(args, r.argument(item, i, s, spec.Tolerance{}))
		}
	}
	return args
}

// expand evaluates steps, and adds their launches to c.
func (b *binding) expand(steps []*step, setup bool, c *spec.Case) {
	for _, st := range steps {
		count := 1
		if st.repeat != nil {
			count, _ = b.size(st.repeat, 0, maxSize)
		}
		c.Steps = slices.Grow(c.Steps, min(count, limit.Launches))
		for i := 0; i < count && b.err == nil; i++ {
			if b.turns++; b.turns > limit.Launches && st.repeat != nil {
				b.fail(st.repeat.Errorf("the steps come to over %d launches; repeat less, as clgap itself repeats the whole", limit.Launches))
			}
			if st.index != "" {
				b.values[st.index] = int64(i)
			}
			if st.group != nil {
				b.expand(st.group, setup || st.setup, c)
			} else {
				c.Steps = append(c.Steps, b.launch(st, setup || st.setup))
			}
		}
		delete(b.values, st.index)
	}
}

func (b *binding) launch(l *step, setup bool) spec.Step {
	step := spec.Step{Pos: l.pos, Entry: l.entry, Global: b.extents(l.global), Local: b.extents(l.local), Setup: setup}
	for _, e := range l.offset {
		offset, _ := b.size(e, 0, maxSize)
		step.Offset = append(step.Offset, offset)
	}
	for _, a := range l.args {
		arg := a.Arg
		switch a.Kind {
		case spec.LocalArg:
			arg.Count, _ = b.size(a.count, 1, maxSize/a.Type.Size)
		case spec.ScalarArg:
			arg.Value = make([]byte, a.Type.Size)
			for j, component := range a.Type.Components {
				_, bits, _ := b.number(a.value[j], component.Scalar)
				component.Scalar.Store(arg.Value[component.Offset:], bits)
			}
		}
		step.Args = append(step.Args, arg)
	}
	return step
}
