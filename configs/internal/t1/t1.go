// Package t1 turns a tuning problem in the Auto-Tuning Association's format T1, as
// Kernel Tuner and KTT read it, into the text of a suite file.
package t1

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/wording"
)

type problem struct {
	ConfigurationSpace struct {
		TuningParameters []struct {
			Name, Values string
			Default      json.RawMessage
		}
		Conditions []struct{ Expression string }
	}
	KernelSpecification kernel
}

type kernel struct {
	Language, KernelName, KernelFile, GlobalSizeType string
	CompilerOptions                                  []string
	GlobalSize, LocalSize                            struct{ X, Y, Z any }
	SharedMemory                                     int
	Arguments                                        []argument
	ReferenceArguments                               []reference

	// These are Kernel Tuner's own. Where there is a ProblemSize, it ignores GlobalSize.
	ProblemSize                  any
	GridDivX, GridDivY, GridDivZ []any
}

type argument struct {
	Name, Type, MemoryType, AccessType, FillType, DataSource string
	Size                                                     any
	FillValue                                                json.Number
	// MemType and Output are Kernel Tuner's own.
	MemType string
	Output  any
}

type reference struct {
	TargetName, FillType, DataSource, ValidationMethod string
	ValidationThreshold                                json.Number
}

// A writer keeps the first error, so that the code that writes needs no checks.
type writer struct {
	translator
	strings.Builder
	err error
	// locate returns the path by which the suite finds a file that the problem names.
	locate func(name string) string
}

func (w *writer) failf(format string, args ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
}

func (w *writer) line(key, value string) { fmt.Fprintf(w, "%s = %s\n", key, value) }

// formula returns a number or an expression of the problem as a value in TOML.
func (w *writer) formula(python any) string {
	text, err := w.expression(fmt.Sprint(python))
	if _, notNumber := strconv.Atoi(text); err == nil && notNumber == nil {
		return text
	}
	w.err = cmp.Or(w.err, err)
	return wording.TOML(text)
}

// Convert returns the suite for a problem. Its paths lead from the folder to, where the problem's start
// from the folder from.
func Convert(content []byte, from, to string) (string, error) {
	var p problem
	var untyped any
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if err := cmp.Or(json.Unmarshal(content, &untyped), decoder.Decode(&p)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(content[:max(0, syntax.Offset-1)], []byte("\n")), err)
		}
		return "", fmt.Errorf("it is no T1 file: %w; mend its JSON", err)
	}
	k := &p.KernelSpecification
	if err := cmp.Or(checkSpelling("", untyped, reflect.TypeFor[problem]()), k.respell()); err != nil {
		return "", err
	}
	if k.KernelName == "" || k.KernelFile == "" || k.Language == "" {
		return "", errors.New(
			"it is no T1 file: it lacks a KernelSpecification with Language, KernelName and KernelFile")
	}
	w := &writer{translator: translator{params: map[string][]any{}}, locate: func(name string) string {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(from, name)
		}
		if _, err := os.Stat(path); err != nil { // Kernel Tuner looks one folder up too
			if _, err := os.Stat(filepath.Join(from, "..", name)); err == nil {
				path = filepath.Join(from, "..", name)
			}
		}
		path, _ = filepath.Rel(to, path) // both are absolute
		return wording.TOML(path)
	}}
	if w.problem, _ = k.ProblemSize.([]any); w.problem == nil && k.ProblemSize != nil {
		w.problem = []any{k.ProblemSize}
	}
	name, _, _ := strings.Cut(k.KernelName, "<")
	fmt.Fprintf(w, "[kernel.%s]\n", wording.TOMLKey(name))
	w.line("source", w.locate(k.KernelFile))
	w.line("language", wording.TOML(strings.ToLower(k.Language)))
	w.line("entry", wording.TOML(k.KernelName))
	w.line("options", wording.TOMLList(append([]string{"-Dkernel_tuner=1"}, k.CompilerOptions...), wording.TOML))
	w.launch(&p)
	return w.String(), w.err
}

func (w *writer) launch(p *problem) {
	var params, present, where []string
	for _, param := range p.ConfigurationSpace.TuningParameters {
		values, err := w.list(param.Values)
		if err != nil || len(values) == 0 {
			w.failf("the Values of %s: %w", param.Name, cmp.Or(err, errors.New("there are none; give some")))
			return
		}
		w.params[param.Name] = values
		key := wording.TOMLKey(param.Name)
		params = append(params, key+" = "+wording.TOMLList(values, literal))
		plain := func(text string) string { return strings.TrimSuffix(strings.Trim(text, `"`), ".0") }
		isDefault := func(v any) bool { return plain(literal(v)) == plain(string(param.Default)) }
		if i := slices.IndexFunc(values, isDefault); i >= 0 {
			present = append(present, "present."+key+" = "+literal(values[i])+"\n")
		}
	}
	for _, param := range params {
		w.WriteString("params." + param + "\n")
	}
	w.WriteString(strings.Join(present, ""))
	for _, condition := range p.ConfigurationSpace.Conditions {
		where = append(where, condition.Expression)
	}
	w.line("where", wording.TOMLList(where, func(python string) string { return w.formula(python) }))
	w.sizes(&p.KernelSpecification)
	w.arguments(&p.KernelSpecification)
}

func literal(value any) string {
	if text, ok := value.(string); ok {
		return wording.TOML(text)
	}
	if _, isFloat := value.(float64); isFloat && !strings.ContainsAny(formula.Format(value), ".e") {
		return formula.Format(value) + ".0"
	}
	return formula.Format(value)
}

func (w *writer) sizes(k *kernel) {
	global, local := []any{k.GlobalSize.X, k.GlobalSize.Y, k.GlobalSize.Z}, []any{k.LocalSize.X, k.LocalSize.Y,
		k.LocalSize.Z}
	if global[0] == nil && w.problem == nil || local[0] == nil {
		w.failf("it lacks a GlobalSize or a LocalSize with an X")
	}
	for i, divisors := range [][]any{k.GridDivX, k.GridDivY, k.GridDivZ} {
		global[i], local[i] = cmp.Or[any](global[i], 1), cmp.Or[any](local[i], 1)
		if len(divisors) == 0 {
			divisors = local[i : i+1]
		}
		if i < len(w.problem) {
			var factors []string
			for _, divisor := range divisors {
				factors = append(factors, fmt.Sprintf("(%v)", divisor))
			}
			global[i] = fmt.Sprintf("ceil((%v) / (%s))", w.problem[i], strings.Join(factors, " * "))
		} else if w.problem != nil {
			global[i] = 1
		}
	}
	keys := []string{"grid", "block"}
	if w.problem == nil && cmp.Or(k.GlobalSizeType, k.Language) == "OpenCL" {
		keys = []string{"global", "local"}
	}
	w.line(keys[0], wording.TOMLList(global, w.formula))
	w.line(keys[1], wording.TOMLList(local, w.formula))
}
