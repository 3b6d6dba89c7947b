package signature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Findings is the outcome of a check.
type Findings struct {
	Warnings []string      // possible mistakes that do not prevent a launch
	Fault    *device.Fault // why the case cannot be launched, or nil
	// Mistake says that Fault is an error in the suite, and not one that only some values of a param have.
	Mistake bool
}

func mistake(status result.Status, format string, args ...any) Findings {
	return Findings{Fault: device.Faultf(status, format, args...), Mistake: true}
}

// Check compares each step of a case with its kernel's signature. It gives
// a step with no Local the work-group size that its kernel requires.
// swept says that params or flags give the source its macros, and so perhaps its vector widths.
func (p *Program) Check(c *spec.Case, swept bool) Findings {
	var v Findings
	if p.TooLarge {
		v.Warnings = []string{fmt.Sprintf("%s: kernel %q: its arguments are not checked against its signature: %s",
			c.Kernel.Pos, c.Kernel.Name, p.Errors[0])}
	}
	if p.Misnamed {
		return mistake(result.BuildFailed, "%s: kernel %q: %s", c.Kernel.Pos, c.Kernel.Name, p.Errors[0])
	} else if p.Broken {
		return v
	}
	if why := p.unsupported(c); why != "" {
		return Findings{Fault: device.Faultf(result.Unsupported, "%s", why)}
	}
	for i := range c.Steps {
		step := &c.Steps[i]
		subject := fmt.Sprintf("kernel %q", c.Kernel.Name)
		if len(c.Steps) > 1 {
			subject += ", launch of " + step.Entry
		}
		k := p.Kernel(step.Entry)
		if k == nil {
			if len(p.Errors) > 0 { // one of them may have hidden it
				continue
			}
			return mistake(result.LoadFailed, "%s: %s: %s", step.Pos, subject, p.lacks(step.Entry))
		}
		if len(step.Args) != len(k.Params) {
			return mistake(result.LaunchFailed, "%s: %s: %s", step.Pos, subject, k.miscount(step.Args))
		}
		for j, arg := range step.Args {
			problem, fatal := k.Params[j].compare(arg, c, swept)
			message := fmt.Sprintf("%s: %s, argument %d (%s): %s",
				arg.Pos, subject, j+1, cmp.Or(k.Params[j].Name, arg.Name), problem)
			if fatal && problem != "" {
				return mistake(result.LaunchFailed, "%s", message)
			} else if problem != "" && !slices.Contains(v.Warnings, message) {
				v.Warnings = append(v.Warnings, message)
			}
		}
		v.Warnings = append(v.Warnings, k.lacksShared(step, subject)...)
		if problem := p.checkVariables(step); problem != "" {
			return mistake(result.LaunchFailed, "%s: %s: %s", step.Pos, subject, problem)
		}
		if problem := k.fitGroup(step); problem != "" && v.Fault == nil {
			v.Fault = device.Faultf(result.LaunchFailed, "%s: %s: %s", step.Pos, subject, problem)
			v.Mistake = len(c.Kernel.Params) == 0
		}
	}
	return v
}

// unsupported is Unsupported for the first of a case's kernels that has a reason.
func (p *Program) unsupported(c *spec.Case) string {
	for _, step := range c.Steps {
		if k := p.Kernel(step.Entry); k != nil && k.Unsupported() != "" {
			return k.Unsupported()
		}
	}
	return ""
}

func (k *Kernel) lacksShared(step *spec.Step, subject string) (warnings []string) {
	if !k.HasDynamicShared || step.Shared > 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s: it declares extern __shared__ memory, and gets none; "+
		"give its bytes with the key shared", step.Pos, subject)}
}

// checkVariables returns what is wrong with a launch's variables, or "".
func (p *Program) checkVariables(step *spec.Step) string {
	var symbols []string
	for _, v := range p.Variables {
		symbols = append(symbols, v.Symbol)
	}
	for _, given := range step.Variables {
		i := symbol.Find(symbols, given.Name)
		if i < 0 {
			return device.NoSuchVariable(given.Name, symbol.Names(symbols)).Detail
		}
		param := Param{Element: p.Variables[i].Element, IsCPlusPlus: true}
		if given.Kind == spec.BufferArg {
			param.Space = Global
		}
		if problem, fatal := param.compare(given, nil, false); fatal {
			return "variable " + given.Name + ": " + problem
		}
	}
	return ""
}

// Unsupported says why no suite can launch k, or returns "".
func (k *Kernel) Unsupported() string {
	for i, p := range k.Params {
		if p.Object != "" {
			return fmt.Sprintf("argument %d (%s) of %s is %s, which no suite can pass", i+1, p.Name, k.Name, p.Object)
		}
	}
	return ""
}

func (p *Program) lacks(entry string) string {
	var names []string
	for _, k := range p.Kernels {
		names = append(names, k.Name)
	}
	if len(names) == 0 && p.IsCPlusPlus {
		return fmt.Sprintf("the source has no kernel %q, nor any other; mark the function __global__, "+
			"and give a template its arguments, as in entry = \"scale<float>\"", entry)
	} else if len(names) == 0 {
		return fmt.Sprintf("the source has no kernel %q, nor any other; "+
			"mark the function __kernel, or define the macro that it depends on", entry)
	}
	return fmt.Sprintf("the source has no kernel %q, only %s; set entry to one of them",
		entry, strings.Join(names, ", "))
}

func (k *Kernel) miscount(args []spec.Arg) string {
	var declared []string
	for _, p := range k.Params {
		declared = append(declared, p.declaration())
	}
	var remedy string
	if len(args) > len(k.Params) {
		i := firstUnmatched(len(args), len(k.Params), func(long, short int) bool {
			return args[long].Name == k.Params[short].Name
		})
		remedy = fmt.Sprintf("remove argument %d (%s)", i+1, args[i].Name)
	} else {
		i := firstUnmatched(len(k.Params), len(args), func(long, short int) bool {
			return k.Params[long].Name == args[short].Name
		})
		remedy = fmt.Sprintf("add argument %d (%s)", i+1, k.Params[i].Name)
	}
	return fmt.Sprintf("the kernel takes %s, the suite gives %d; %s\n  %s(%s)",
		wording.Count(len(k.Params), "argument"), len(args), remedy, k.Name, strings.Join(declared, ", "))
}

// firstUnmatched compares two lists by name, and returns the index of the first item of the longer
// one that the shorter one skips. If it skips none, that is the first item past its end.
func firstUnmatched(long, short int, sameName func(long, short int) bool) int {
	for i := range short {
		for later := i + 1; later < long && !sameName(i, i); later++ {
			if sameName(later, i) {
				return i
			}
		}
	}
	return short
}

func (p *Param) declaration() string {
	name := cmp.Or(p.Type.Name, "void")
	if p.Sampler {
		name = sampler
	} else if p.Image != "" {
		name = "image" + p.Image + "_t"
	}
	if p.Space == ByValue {
		return name + " " + p.Name
	}
	if p.IsCPlusPlus {
		return name + " *" + p.Name
	}
	return fmt.Sprintf("%s %s *%s", p.Space, name, p.Name)
}

// compare returns what is wrong with passing arg for p, and whether that prevents a launch.
func (p *Param) compare(arg spec.Arg, c *spec.Case, swept bool) (problem string, fatal bool) {
	want, got := p.Type, arg.Type
	if problem := p.compareKind(arg); problem != "" {
		return problem, true
	} else if arg.Kind == spec.ImageArg {
		return p.compareAccess(&c.Buffers[arg.Buffer], len(c.Steps) == 1), true
	}
	if want.Size == 0 || got.Name == spec.RawBytes && got.Size == want.Size ||
		identical(want, got, func(s spec.Scalar) spec.Scalar { return s }) {
		return "", false
	}
	differs := fmt.Sprintf("the kernel takes %s, the suite gives %s", want.Name, got.Name)
	remedy := fmt.Sprintf("; write %s = %q", arg.Kind, want.Name)
	gotStruct, pointer := strings.HasPrefix(got.Name, "struct "), p.Space != ByValue
	switch {
	case (p.Obstacle != "" || got.Name == spec.RawBytes) && !pointer && got.Size != want.Size:
		return fmt.Sprintf(`%s, which has %d bytes and not %d; give a value of that size, as with scalar = "bytes"`,
			differs, got.Size, want.Size), true
	case p.Obstacle != "":
		return fmt.Sprintf("%s; see that the data suits its %d bytes (%s)", differs, want.Size, p.Obstacle), false
	case p.Struct && pointer && !gotStruct:
		return fmt.Sprintf("%s; see that the data suits its %d bytes, or write %s = %q",
			differs, want.Size, arg.Kind, want.Name), false
	case identical(want, got, signless):
		if p.Enum {
			return "", false
		}
		return differs + ", which differs in signedness" + remedy, false
	case pointer && signless(spec.Scalar(want.Name)) == spec.Char: // through which kernels reach data of any type
		return fmt.Sprintf("%s; see that the bytes hold that type, or write %s = %q",
			differs, arg.Kind, want.Name), false
	case pointer && !p.Struct && !gotStruct && (len(want.Components) == 1 || len(got.Components) == 1) &&
		signless(want.Components[0].Scalar) == signless(got.Components[0].Scalar):
		if swept { // the suite can name only one type for all the widths
			return "", false
		}
		return fmt.Sprintf("%s; see that count is in elements of %s, or write %s = %q",
			differs, got.Name, arg.Kind, want.Name), false
	}
	return differs + remedy, true
}

// compareKind returns what is wrong with the way in which arg is passed, whatever its type, or "".
func (p *Param) compareKind(arg spec.Arg) string {
	takes, remedy := "a value", fmt.Sprintf("%s = %q", p.Kind(), cmp.Or(p.Image, p.Type.Name, arg.Type.Name))
	switch {
	case arg.Kind == p.Kind() && arg.Image == p.Image:
		return ""
	case arg.Kind == p.Kind():
		return fmt.Sprintf("the kernel takes %s, the suite gives a %s image; write %s",
			p.declaration(), arg.Image, remedy)
	case p.Sampler:
		takes, remedy = "a sampler", `sampler = { filter = "nearest" }`
	case p.Image != "":
		takes = "an image"
	case p.IsCPlusPlus && arg.Kind == spec.LocalArg:
		return "a kernel's dynamic shared memory is no argument; give its bytes with the key shared"
	case p.IsCPlusPlus && p.Space != ByValue:
		takes = "a pointer"
	case p.Space != ByValue:
		takes = fmt.Sprintf("a %s pointer", p.Space)
	}
	return fmt.Sprintf("the kernel takes %s (%s), the suite gives %s; write %s",
		takes, p.declaration(), arg.Kind.InWords(), remedy)
}

// compareAccess returns what is wrong with the access of the image that is passed for p, or "".
func (p *Param) compareAccess(image *spec.Buffer, onlyStep bool) string {
	switch {
	case p.Const && image.Access == spec.Out && onlyStep:
		return `the kernel only reads this image; set access = "in"`
	case !p.Const && image.Access == spec.In:
		return `the kernel writes this image; set access = "out" or "inout"`
	}
	return ""
}

// identical reports whether two layouts agree once their scalars have been through f.
func identical(a, b spec.Type, f func(spec.Scalar) spec.Scalar) bool {
	return a.Size == b.Size && slices.EqualFunc(a.Components, b.Components, func(x, y spec.Component) bool {
		return x.Offset == y.Offset && f(x.Scalar) == f(y.Scalar)
	})
}

func signless(s spec.Scalar) spec.Scalar { return spec.Scalar(strings.TrimPrefix(string(s), "u")) }

// fitGroup applies reqd_work_group_size to step, or says why it cannot.
func (k *Kernel) fitGroup(step *spec.Step) string {
	if k.GroupSize == nil {
		return ""
	}
	required := fmt.Sprintf("the kernel has reqd_work_group_size(%d, %d, %d)",
		k.GroupSize[0], k.GroupSize[1], k.GroupSize[2])
	dims := len(step.Global)
	if slices.ContainsFunc(k.GroupSize[dims:], func(n int) bool { return n != 1 }) {
		return fmt.Sprintf("%s, the suite's global is %d-dimensional; give it the other dimensions", required, dims)
	}
	if step.Local == nil {
		step.Local = slices.Clone(k.GroupSize[:dims])
	}
	if !slices.Equal(step.Local, k.GroupSize[:dims]) {
		return fmt.Sprintf("%s, the suite gives local = %s; make them agree, or leave local out",
			required, strings.ReplaceAll(fmt.Sprint(step.Local), " ", ", "))
	}
	return ""
}
