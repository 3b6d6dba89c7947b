package t1

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// types gives a suite's names for those of T1's types that have another.
var types = map[string]string{
	"bool": "uchar", "int8": "char", "uint8": "uchar", "int16": "short", "uint16": "ushort",
	"int32": "int", "uint32": "uint", "int64": "long", "uint64": "ulong",
}

func (w *writer) arguments(k *kernel) {
	var args, variables []string
	shared, isOpenCL := fmt.Sprint(k.SharedMemory), k.Language == "OpenCL"
	for i, a := range k.Arguments {
		a.Name = cmp.Or(a.Name, fmt.Sprint("arg", i+1))
		t, known := spec.ParseType(cmp.Or(types[a.Type], a.Type))
		if !known {
			w.failf("the Type of %s is %q, which has no layout that clgap knows; give its bytes as uint8", a.Name,
				a.Type)
			return
		}
		if a.FillValue == "" && (a.MemoryType == "Scalar" || a.FillType == "Constant" && a.MemoryType != "Local") {
			w.failf("%s is a scalar or has a Constant fill, and has no FillValue; give it one", a.Name)
		}
		head := "  { name = " + wording.TOML(a.Name) + ", "
		switch {
		case a.MemoryType == "Local" && !isOpenCL:
			shared += fmt.Sprintf(" + %d * (%v)", t.Size, a.Size)
		case a.MemoryType == "Local":
			args = append(args, fmt.Sprintf("%slocal = %q, count = %s },\n", head, t.Name, w.formula(a.Size)))
		case a.MemoryType == "Scalar":
			value := slices.Repeat([]string{string(a.FillValue)}, len(t.Components))
			args = append(args, fmt.Sprintf("%sscalar = %q, value = [%s] },\n", head, t.Name,
				strings.Join(value, ", ")))
		case a.MemoryType == "Symbol":
			a.AccessType, a.Size = cmp.Or(a.AccessType, "ReadOnly"), cmp.Or[any](a.Size, 1)
			variables = append(variables, head+w.buffer(a, t, k.ReferenceArguments))
		default:
			// Kernel Tuner passes such a one, and copies it to constant memory as well. One name gives one random fill.
			if args = append(args, head+w.buffer(a, t, k.ReferenceArguments)); a.MemType == "Constant" && !isOpenCL {
				variables = append(variables, args[len(args)-1])
			}
		}
	}
	for _, r := range k.ReferenceArguments {
		if !slices.ContainsFunc(k.Arguments, func(a argument) bool { return a.Name == r.TargetName }) {
			w.failf("a reference has the TargetName %q, and no argument has that Name; make them agree", r.TargetName)
		}
	}
	if shared != "0" && !isOpenCL {
		w.line("shared", w.formula(shared))
	}
	if w.line("args", "[\n"+strings.Join(args, "")+"]"); variables != nil {
		w.line("variables", "[\n"+strings.Join(variables, "")+"]")
	}
}

// buffer returns the rest of a buffer's line. Every buffer of a problem has a first
// content, which a kernel may leave in parts of it, so even one that is only written is inout.
func (w *writer) buffer(a argument, t spec.Type, references []reference) string {
	keys := []string{"buffer = " + strconv.Quote(t.Name)}
	if a.Size != nil {
		keys = append(keys, "count = "+w.formula(a.Size))
	}
	if isInput := a.AccessType == "ReadOnly" || a.AccessType == "" && a.MemType == "Constant"; !isInput {
		keys = append(keys, `access = "inout"`)
	}
	switch a.FillType {
	case "Constant":
		keys = append(keys, "fill = "+string(a.FillValue))
	case "BinaryRaw":
		keys = append(keys, "file = "+w.locate(a.DataSource))
	case "Random", "":
	default:
		w.failf("the FillType of %s is %s, and clgap runs no script and reads no HDF; "+
			"save the data, and name the file with BinaryRaw", a.Name, a.FillType)
	}
	for _, r := range references {
		if r.TargetName != a.Name {
			continue
		}
		if r.FillType != "BinaryRaw" {
			w.failf("the reference for %s has the FillType %q, and clgap reads only BinaryRaw; save the answer "+
				"in such a file, or remove the reference, so that the baseline's output is the right answer",
				a.Name, r.FillType)
		}
		keys = append(keys, "expect = "+w.locate(r.DataSource))
		bound := map[string]string{"SideBySideComparison": "atol",
			"SideBySideRelativeComparison": "rtol"}[r.ValidationMethod]
		if bound != "" && r.ValidationThreshold != "" && t.Components[0].Scalar.IsFloat() {
			keys = append(keys, fmt.Sprintf("check = { %s = %s }", bound, r.ValidationThreshold))
		}
	}
	return strings.Join(keys, ", ") + " },\n"
}
