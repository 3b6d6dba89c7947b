package suitefile

import (
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

var launchKeys = []string{"entry", "global", "local", "offset"}

const stepExample = `{ entry = "scan", global = ["n"], args = ["y", "x"] }`

// launches reads a kernel's arguments, and its one launch or its steps.
func (r *reader) launches(t *spec.Template, table document.Value) {
	s, steps := scope{t.Names}, table.Get("steps")
	if !steps.Present() {
		only := &spec.StepTemplate{}
		s.launch(only, table, table.Key())
		t.Args = r.arguments(table, &s)
		only.Args, t.Steps = t.Args, []*spec.StepTemplate{only}
		return
	}
	for _, key := range launchKeys {
		if v := table.Get(key); v.Present() {
			v.Failf("the kernel has steps; move this key into each of them")
		}
	}
	t.Args = r.arguments(table, &s)
	t.Steps = r.steps(steps, s, t.Args)
}

func (s *scope) launch(into *spec.StepTemplate, table document.Value, entry string) {
	into.Pos, into.Entry = table.Pos(), readEntry(table.Get("entry"), entry)
	if into.Global = s.dimensions(table.Get("global"), nil); len(into.Global) == 0 {
		table.Get("global").Expected(`the number of work-items, such as ["n"]`)
	}
	into.Local = s.dimensions(table.Get("local"), into.Global)
	into.Offset = s.dimensions(table.Get("offset"), into.Global)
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
				table.Get("entry").Expected("the name of a __kernel function")
			}
			inner.launch(st, table, "")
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
	for _, a := range l.Args {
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
		step.Args = append(step.Args, arg)
	}
	return step
}
