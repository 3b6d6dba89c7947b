package suitefile

import (
	"errors"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/clgap/clgap/configs/internal/document"
	"github.com/clgap/clgap/internal/spec"
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// A template is a kernel's table with its expressions compiled. It does not
// change once it is read.
type template struct {
	kernel *spec.Kernel
	scope
	where  []*expression
	launch launch
}

// A launch is a spec.Step before its expressions are evaluated.
type launch struct {
	entry                 string
	global, local, offset []*expression
	args                  []*argument
}

func (r *reader) kernel(table document.Value, timeout spec.Timeout) (*spec.Kernel, error) {
	name := table.Key()
	table = table.As("kernel %q", name)
	if name == "" {
		table.Failf("the name is empty; write [kernel.NAME]")
	}
	table.Table("[kernel.NAME]", "source", "entry", "options", "vars", "sizes", "params", "where",
		"global", "local", "offset", "check", "timeout", "args")
	k := &spec.Kernel{
		Name:     name,
		Pos:      table.Pos(),
		Embedded: r.embedded(),
		Sources:  r.sources(table.Get("source")),
		Options:  readOptions(table.Get("options")),
		Timeout:  readTimeout(table.Get("timeout"), timeout),
	}
	t := &template{kernel: k, scope: readScope(table)}
	k.Params, k.Sized, k.Bind = t.params, len(t.sizes) > 0, t.bind
	for _, clause := range table.Get("where").Items() {
		clause.Text(`a condition in quotes, such as "n % WG == 0"`)
		t.where = append(t.where, t.expression(clause))
	}
	t.launch = launch{entry: readEntry(table.Get("entry"), name)}
	t.launch.global = t.dimensions(table.Get("global"), nil)
	if len(t.launch.global) == 0 {
		table.Get("global").Expected(`the number of work-items, such as ["n"]`)
	}
	t.launch.local = t.dimensions(table.Get("local"), t.launch.global)
	t.launch.offset = t.dimensions(table.Get("offset"), t.launch.global)
	t.launch.args = r.arguments(table, &t.scope)
	if err := table.Err(); err != nil {
		return nil, err
	}
	return k, t.rehearse()
}

func (r *reader) sources(v document.Value) []string {
	const wanted = `the path of an OpenCL C file, such as "saxpy.cl"`
	var paths []string
	for _, item := range v.Items() {
		name := item.Text(wanted)
		path := name
		if !r.embedded() {
			path = r.absolute(name)
			if info, err := os.Stat(path); err != nil {
				failUnreadable(item, name, err)
			} else if info.IsDir() {
				failUnreadable(item, name, errors.New("it is a folder"))
			}
		}
		if slices.Contains(paths, path) {
			item.Failf("%q is listed twice; remove one", name)
		}
		paths = append(paths, path)
	}
	if len(paths) == 0 && r.needsSource {
		v.Expected(wanted)
	}
	return paths
}

func readEntry(v document.Value, entry string) string {
	if v.Present() {
		entry = v.Text("the name of a __kernel function")
	}
	if !identifier.MatchString(entry) {
		v.Failf("%q cannot name a function; set entry to the name of the __kernel function", entry)
	}
	return entry
}

// dimensions reads a range, which must be as long as global unless that is nil.
func (s *scope) dimensions(v document.Value, global []*expression) []*expression {
	var sizes []*expression
	for _, item := range v.Items() {
		sizes = append(sizes, s.expression(item))
	}
	switch {
	case !v.Present():
	case len(sizes) < 1 || len(sizes) > 3:
		v.Failf("has %d dimensions; give 1 to 3", len(sizes))
	case global != nil && len(sizes) != len(global):
		v.Failf("is %d-dimensional, but global is %d-dimensional; give both the same length", len(sizes), len(global))
	}
	return sizes
}

// readCheck returns the tolerance that v sets, or fallback if v is absent.
func readCheck(v document.Value, fallback spec.Tolerance) spec.Tolerance {
	if !v.Present() {
		return fallback
	}
	const example = "{ rtol = 1e-5, atol = 0 } or { ulp = 4 }"
	v.Table(example, "rtol", "atol", "ulp")
	if len(v.Entries(example)) == 0 {
		v.Failf("sets no bound; remove it for the default, or write { ulp = 0 } for an exact match")
	}
	check := spec.Tolerance{Rel: readBound(v.Get("rtol")), Abs: readBound(v.Get("atol"))}
	if ulp := v.Get("ulp"); ulp.Present() {
		n, ok := ulp.Scalar().(int64)
		if !ok || n < 0 {
			ulp.Expected("a whole number of at least 0")
		}
		check.ULP = uint64(n)
	}
	return check
}

func readBound(v document.Value) float64 {
	bound, ok := toNumber(v.Scalar())
	if v.Present() && (!ok || bound.Float < 0 || !finite(bound)) {
		v.Expected("a finite number of at least 0")
	}
	return bound.Float
}

func finite(n spec.Number) bool { return !math.IsNaN(n.Float) && !math.IsInf(n.Float, 0) }
