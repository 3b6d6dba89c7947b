package suitefile

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (r *reader) kernel(table document.Value, timeout spec.Timeout) (*spec.Kernel, error) {
	name := table.Key()
	table = table.As("kernel %q", name)
	if name == "" {
		table.Failf("the name is empty; write [kernel.NAME]")
	}
	table.Table("[kernel.NAME]", "source", "entry", "options", "vars", "sizes", "params", "where",
		"global", "local", "offset", "check", "timeout", "args", "steps", "tags", "work", "link", "unrepeatable",
		"macros", "problem", "present", "varies", "share", "language", "grid", "block", "shared", "variables")
	k := &spec.Kernel{
		Name:     name,
		Pos:      table.Pos(),
		Embedded: r.embedded(),
		Sources:  r.sources(table.Get("source")),
		Options:  readOptions(table.Get("options")),
		Timeout:  readTimeout(table.Get("timeout"), timeout),

		Link:         readSwitch(table.Get("link"), false),
		Unrepeatable: readSwitch(table.Get("unrepeatable"), false),
	}
	if language := table.Get("language"); language.Present() {
		if k.LanguageKey = language.Choice(spec.LanguageKeys()...); !spec.LanguageOf(cmp.Or(k.Sources...)).IsSource {
			language.Failf("the source is LLVM IR, whose triple says how it is launched; remove this key")
		}
	}
	if r.language = k.Language(); k.Link && r.language.IsCPlusPlus {
		table.Get("link").Failf("%s is built as one unit; remove this key", r.language.Name)
	}
	k.Params, k.Template = readNames(table)
	t, s := k.Template, scope{k.Template.Names}
	for _, clause := range table.Get("where").Items() {
		clause.Text(`a condition in quotes, such as "n % WG == 0"`)
		t.Where = append(t.Where, s.expression(clause))
	}
	for _, tag := range table.Get("tags").Items() {
		k.Tags = append(k.Tags, tag.Text(`a word in quotes, such as "nightly"`))
	}
	work := table.Get("work")
	work.Table(`{ bytes = "12 * n" } or { flops = "2 * n" }`, "bytes", "flops", "ops")
	t.Bytes, t.Flops = s.deviceValue(work.Get("bytes")), s.deviceValue(work.Get("flops"))
	t.Ops = s.deviceValue(work.Get("ops"))
	r.structs = nil
	r.launches(t, table)
	readTuning(k, table)
	if k.Structs = r.structs; k.Structs != nil {
		k.Origin = spec.Origin{Dir: r.dir, Text: r.text}
	}
	if err := table.Err(); err != nil {
		return nil, err
	}
	launches, err := dryRun(k)
	if r.launchCount += launches; err == nil && r.launchCount > limit.AllLaunches {
		err = document.Errorf(table.Place(), "with it the suite has over %d launches, which is the limit; repeat less",
			limit.AllLaunches)
	}
	return k, err
}

func (r *reader) sources(v document.Value) []string {
	const wanted = `the path of a source file, such as "saxpy.cl" or "saxpy.cu"`
	var paths []string
	for _, item := range atMost(limit.Sources, v.Items(), "source files", "join them with #include") {
		name := item.Text(wanted)
		path := name
		if !r.embedded() {
			path = r.locate(name)
			if err := limit.CheckFile(path, limit.SourceFile); err != nil {
				failUnreadable(item, name, err)
			}
		}
		if slices.Contains(paths, path) {
			item.Failf("%q is listed twice; remove one", name)
		}
		paths = append(paths, path)
		for _, language := range []*spec.Language{spec.LanguageOf(paths[0]), spec.LanguageOf(path)} {
			if len(paths) > 1 && !language.IsSource {
				item.Failf("%s must be a kernel's only source; join the files with llvm-link", language.Name)
			}
		}
	}
	if len(paths) == 0 && r.needsSource {
		v.Expected(wanted)
	}
	return paths
}

// qualified matches a name in C++, with any namespaces, template arguments and parameter types.
var qualified = regexp.MustCompile(`^(::)?[A-Za-z_]\w*(::[A-Za-z_]\w*)* *(<[^;{}\n]*>)? *(\([^;{}\n]*\))?$`)

func (r *reader) entry(v document.Value, entry string) string {
	form, wanted := identifier, "__kernel function"
	if r.language != spec.OpenCLC {
		form, wanted = qualified, `kernel, such as "scale" or "ns::scale<float, 4>"`
	}
	if v.Present() {
		entry = v.Text("the name of a " + wanted)
	}
	if !form.MatchString(entry) {
		v.Failf("%q cannot name a function; set entry to the name of the %s", entry, wanted)
	}
	return entry
}

// onlyInModules fails if a kernel in OpenCL C has a key that it cannot use.
func (r *reader) onlyInModules(v document.Value, remedy string) {
	if v.Present() && r.language == spec.OpenCLC {
		v.Failf("this is for CUDA and HIP, and the kernel is OpenCL C; %s", remedy)
	}
}

// dimensions reads a range, which must be as long as global unless that is nil.
func (s *scope) dimensions(v document.Value, global []*spec.Expression) []*spec.Expression {
	var sizes []*spec.Expression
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
