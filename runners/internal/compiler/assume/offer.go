// Package assume finds what holds for all of a case's launches, and so may be assumed (offer.go). It gives
// that to any compiler as a kernel of the same name, which states the assumptions and calls the user's (wrapper.go).
package assume

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// An Offer is what may be assumed of one case.
type Offer struct {
	// Options are dimensions of a search. The first choice of each assumes nothing.
	Options []spec.Option

	kernelCase *spec.Case
	functions  []*function
	// assumptions has those of each choice, by the option's name and the choice's label.
	assumptions map[[2]string][]spec.Assumption
}

// A function is a timed __kernel function with all its launches.
type function struct {
	*signature.Kernel
	steps []spec.Step
	// suffix tells its options from those of the case's other functions.
	suffix string
	// choices are the other work-group sizes that it may get.
	choices [][]int
}

// prefix starts the name of each option.
const prefix = "assume-"

// New returns what may be assumed of a case. regroup allows other work-group sizes, where those cannot change a result.
func New(c *spec.Case, program *signature.Program, regroup bool) *Offer {
	o := &Offer{kernelCase: c, assumptions: map[[2]string][]spec.Assumption{}}
	for i := range program.Kernels {
		f := &function{Kernel: &program.Kernels[i]}
		f.steps = slices.DeleteFunc(slices.Clone(c.Steps), func(s spec.Step) bool { return s.Entry != f.Name })
		isTimed := func(s spec.Step) bool { return !s.Setup && len(s.Args) == len(f.Params) }
		// In CUDA and HIP even a kernel that is not timed needs one to stand in for it.
		if program.IsCPlusPlus || slices.ContainsFunc(f.steps, isTimed) &&
			!slices.ContainsFunc(f.Params, hasUnnamedType) {
			o.functions = append(o.functions, f)
		}
	}
	for _, f := range o.functions {
		if !slices.ContainsFunc(f.steps, func(s spec.Step) bool { return !s.Setup }) {
			continue
		}
		if len(o.functions) > 1 {
			f.suffix = "-in-" + f.Name
		}
		o.offerBuffers(f)
		o.offerScalars(f)
		if o.offerGeometry(f); regroup {
			o.offerGroups(f)
		}
	}
	return o
}

// hasUnnamedType reports whether a type is defined within the signature, so that no wrapper can repeat it.
func hasUnnamedType(p signature.Param) bool {
	return strings.Contains(p.Declared, "(unnamed") || strings.Contains(p.Declared, "(anonymous")
}

// add offers an assumption under an option's choice, which it makes the likely one if asked.
func (o *Offer) add(name, label string, likely bool, assumptions ...spec.Assumption) *spec.Option {
	i := slices.IndexFunc(o.Options, func(option spec.Option) bool { return option.Name == name })
	if i < 0 {
		i, o.Options = len(o.Options), append(o.Options, spec.Option{Name: name, Choices: []spec.Choice{{Label: "no"}}})
	}
	option, key := &o.Options[i], [2]string{name, label}
	if _, known := o.assumptions[key]; !known {
		if option.Choices = append(option.Choices, spec.Choice{Label: label}); likely {
			option.Likely = len(option.Choices) - 1
		}
	}
	o.assumptions[key] = append(o.assumptions[key], assumptions...)
	return option
}

// always reports whether something holds for every launch of f.
func (f *function) always(holds func(spec.Step) bool) bool {
	return !slices.ContainsFunc(f.steps, func(s spec.Step) bool { return !holds(s) })
}

// about returns an assumption on the arguments that pass a test, whose names the text has in place of %s.
func (f *function) about(kind, text string, test func(i int) bool) spec.Assumption {
	a := spec.Assumption{Kind: kind, Entry: f.Name}
	for i, p := range f.Params[:min(len(f.Params), spec.AssumedArgs)] {
		if test(i) {
			a.Args, a.Names = append(a.Args, i), append(a.Names, cmp.Or(p.Name, f.steps[0].Args[i].Name))
		}
	}
	a.Text = strings.Replace(text, "%s", strings.Join(a.Names, ", "), 1)
	return a
}

func (o *Offer) offerBuffers(f *function) {
	isBuffer := func(i int) bool { return f.Params[i].Kind() == spec.BufferArg }
	// Across a barrier, another work-item may write to a buffer. restrict would tell the compiler that none does.
	isApart := func(i int) bool {
		return isBuffer(i) && (f.Params[i].Const || !f.Synchronizes) &&
			f.always(func(s spec.Step) bool { return !shares(s.Args, i) })
	}
	isOnlyRead := func(i int) bool {
		return isApart(i) && (f.Params[i].Const || f.always(func(s spec.Step) bool {
			return s.Args[i].Null || o.kernelCase.Buffers[s.Args[i].Buffer].Access == spec.In
		}))
	}
	const apart = "no other argument overlaps %s"
	inputs, all := f.about(spec.NoOverlap, apart, isOnlyRead), f.about(spec.NoOverlap, apart, isApart)
	if inputs.Args != nil {
		o.add(prefix+"no-overlap", "inputs", false, inputs)
	}
	if all.Args != nil {
		o.add(prefix+"no-overlap", "all", true, all)
	}
	aligned := f.about(spec.Aligned, fmt.Sprintf("the address of %%s is a multiple of %d", spec.Alignment),
		func(i int) bool {
			return isBuffer(i) && f.always(func(s spec.Step) bool { return s.Args[i].Offset%spec.Alignment == 0 })
		})
	if aligned.Args != nil {
		o.add(prefix+"aligned", "", true, aligned)
	}
}

// shares reports whether another argument points into the buffer of the i-th.
func shares(args []spec.Arg, i int) bool {
	for j, other := range args {
		if j != i && other.Kind == spec.BufferArg && !other.Null && !args[i].Null && other.Buffer == args[i].Buffer {
			return true
		}
	}
	return false
}

func (o *Offer) varies(name string) bool { return slices.Contains(o.kernelCase.Kernel.Varies, name) }

func (o *Offer) offerScalars(f *function) {
	for i, p := range f.Params[:min(len(f.Params), spec.AssumedArgs)] {
		arg := f.steps[0].Args[i]
		text, ok := literal(&p, arg.Value)
		if !ok || o.varies(arg.Name) ||
			!f.always(func(s spec.Step) bool { return bytes.Equal(s.Args[i].Value, arg.Value) }) {
			continue
		}
		a := f.about(spec.Pinned, "%s is "+text, func(j int) bool { return j == i })
		a.Value = hex.EncodeToString(arg.Value)
		o.add(prefix+"value-"+a.Names[0], "", !p.Type.Components[0].Scalar.IsFloat(), a)
	}
}

// literal writes the value of a plain number in C.
func literal(p *signature.Param, value []byte) (text string, ok bool) {
	if p.Kind() != spec.ScalarArg || p.Struct || len(p.Type.Components) != 1 || len(value) != p.Type.Size {
		return "", false
	}
	s := p.Type.Components[0].Scalar
	bits := s.Load(value)
	switch text = s.Format(bits); {
	case s == spec.ULong:
		return text + "UL", true
	case s == spec.Long:
		return text + "L", bits != 1<<63
	case !s.IsFloat():
		return text, true
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	if s == spec.Float {
		text += "f"
	}
	return text, s.Size() > 2 && !math.IsNaN(s.Float(bits)) && !math.IsInf(s.Float(bits), 0)
}

func (o *Offer) offerGeometry(f *function) {
	first := f.steps[0]
	sized := func(kind, text string, sizes []int) spec.Assumption {
		return spec.Assumption{Kind: kind, Entry: f.Name, Sizes: sizes, Text: text + wording.Sizes(sizes, "×")}
	}
	if first.Local != nil && !o.varies("local") && f.always(func(s spec.Step) bool {
		return slices.Equal(s.Local, first.Local) && divides(s.Local, s.Global)
	}) {
		o.add(prefix+"local", "", true, sized(spec.LocalSize, "the local size is ", first.Local))
	}
	if !o.varies("global") && f.always(func(s spec.Step) bool { return slices.Equal(s.Global, first.Global) }) {
		o.add(prefix+"global", "", true, sized(spec.GlobalSize, "the global size is ", first.Global))
	}
	if o.kernelCase.Kernel.Language().IsCPlusPlus { // which has no offset, and indices of 32 bits
		return
	}
	mostOffset := func(s spec.Step) int { return slices.Max(append([]int{0}, s.Offset...)) }
	if !o.varies("offset") && f.always(func(s spec.Step) bool { return mostOffset(s) == 0 }) {
		o.add(prefix+"no-offset", "", true, sized(spec.NoOffset, "there is no global offset", nil))
	}
	if f.always(func(s spec.Step) bool { return slices.Max(s.Global)+mostOffset(s) <= spec.MostID }) {
		o.add(prefix+"small-ids", "", true, sized(spec.SmallIDs, "every global id fits an int", nil))
	}
}

func divides(local, global []int) bool {
	return slices.EqualFunc(local, global, func(l, g int) bool { return l > 0 && g%l == 0 })
}

// Case returns the offer's case under the choices, by the name of their
// option. It ignores those that it has not offered, and may then return the case itself.
func (o *Offer) Case(labels map[string]string) *spec.Case {
	var assumptions []spec.Assumption
	for _, option := range o.Options {
		if label, chosen := labels[option.Name]; chosen {
			assumptions = append(assumptions, o.assumptions[[2]string{option.Name, label}]...)
		}
	}
	c := *o.kernelCase
	c.Steps = slices.Clone(c.Steps)
	for _, f := range o.functions {
		local := f.regrouping(labels)
		if local == nil {
			continue
		}
		assumptions = slices.DeleteFunc(assumptions, func(a spec.Assumption) bool {
			return a.Entry == f.Name && a.Kind == spec.LocalSize
		})
		assumptions = append(assumptions, spec.Assumption{Kind: spec.Regrouped, Entry: f.Name, Sizes: local,
			Text: "the local size becomes " + wording.Sizes(local, "×") + ", which divides the global size"})
		for i := range c.Steps {
			if c.Steps[i].Entry == f.Name {
				c.Steps[i].Local = local
			}
		}
	}
	if assumptions == nil {
		return o.kernelCase
	}
	if language := c.Kernel.Language(); language.IsCPlusPlus {
		c.Special = standIns(o.functions, assumptions, language)
	} else {
		c.Special = wrap(o.functions, assumptions)
	}
	c.Special.Steps = o.kernelCase.Steps
	return &c
}
