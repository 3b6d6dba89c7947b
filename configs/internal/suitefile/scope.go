package suitefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

var deviceKinds = []spec.DeviceKind{spec.GPU, spec.CPU, spec.Emulator}

// A scope holds the names that an expression may use.
type scope struct{ names []string }

// readNames reads a kernel's params, and returns them with a template that has its vars and sizes.
func readNames(kernel document.Value) ([]spec.Param, *spec.Template) {
	var s scope
	var swept []spec.Param
	params, vars := kernel.Get("params").Entries("{ WG = [64, 128] }"), kernel.Get("vars").Entries("{ n = 1024 }")
	if atMost(limit.Names, slices.Concat(params, vars), "params and vars", "fold some into others") == nil {
		params, vars = nil, nil
	}
	for _, v := range params {
		s.declare(v)
		swept = append(swept, readParam(v))
	}
	for _, v := range vars {
		s.declare(v)
	}
	t := &spec.Template{Names: s.names, Vars: map[string]*spec.Expression{}}
	for _, v := range vars {
		t.Vars[v.Key()] = s.expression(v)
	}
	s.refuseCycles(kernel, t.Vars)
	t.Sizes = s.readSizes(kernel.Get("sizes"), t.Vars)
	return swept, t
}

func (s *scope) declare(v document.Value) {
	switch name := v.Key(); {
	case !identifier.MatchString(name):
		v.Failf("%q cannot be a name; use letters, digits and _, with no digit first", name)
	case slices.Contains(s.names, name):
		v.Failf("%s is in params too; remove one", name)
	default:
		s.names = append(s.names, name)
	}
}

func (s *scope) readSizes(
	sizes document.Value, usual map[string]*spec.Expression,
) map[spec.DeviceKind]map[string]*spec.Expression {
	byDevice := map[spec.DeviceKind]map[string]*spec.Expression{}
	var kinds []string
	for _, device := range deviceKinds {
		kinds = append(kinds, string(device))
	}
	sizes.Table("{ cpu = { n = 1024 } }", kinds...)
	for _, device := range deviceKinds {
		vars := maps.Clone(usual)
		for _, v := range sizes.Get(string(device)).Entries("{ n = 1024 }") {
			if usual[v.Key()] == nil {
				remedy := "define it there first"
				if near, ok := wording.Nearest(v.Key(), slices.Sorted(maps.Keys(usual))); ok {
					remedy = "did you mean " + strconv.Quote(near) + "?"
				}
				v.Failf("overrides nothing in vars; %s", remedy)
				return nil
			}
			vars[v.Key()] = s.expression(v)
			byDevice[device] = vars
		}
		s.refuseCycles(sizes, vars)
	}
	return byDevice
}

func (s *scope) refuseCycles(table document.Value, vars map[string]*spec.Expression) {
	done := map[string]bool{}
	var visit func(name string, path []string)
	visit = func(name string, path []string) {
		e := vars[name]
		if e == nil || done[name] || table.Err() != nil {
			return
		}
		if start := slices.Index(path, name); start >= 0 {
			table.Fail(document.Errorf(e.Place, "depends on itself (%s -> %s); give one of these a number",
				strings.Join(path[start:], " -> "), name))
			return
		}
		for _, used := range e.Uses {
			visit(used, append(path, name))
		}
		done[name] = true
	}
	for _, name := range s.names {
		visit(name, nil)
	}
}

func readParam(v document.Value) spec.Param {
	param := spec.Param{Name: v.Key()}
	seen := map[string]bool{}
	for _, item := range v.Items() {
		value := item.Scalar()
		if value == nil {
			item.Expected("a number, true, false or a string")
		}
		if n, ok := toNumber(value); ok && !finite(n) { // JSON could not record it
			item.Failf(`%v is not finite; write the macro "NAN", "INFINITY" or "-INFINITY", in quotes`, value)
		}
		text := macro(value)
		if seen[text] {
			item.Failf("%s is listed twice; remove one", formula.Format(value))
		}
		seen[text] = true
		param.Values = append(param.Values, value)
	}
	if len(param.Values) == 0 {
		v.Failf("the list is empty; give at least one value")
	}
	return param
}

// macro writes a parameter's value in C.
func macro(value any) string {
	switch v := value.(type) {
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return floatMacro(v)
	case bool:
		if v {
			return "1"
		}
		return "0"
	default:
		text, _ := value.(string)
		return text
	}
}

func floatMacro(f float64) string {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
