package suitefile

import (
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// readTuning reads the keys that say what a kernel's names and arguments mean to a search.
func readTuning(k *spec.Kernel, table document.Value) {
	if table.Err() != nil {
		return
	}
	t := k.Template
	params, vars := t.Names[:len(k.Params)], t.Names[len(k.Params):]
	for _, item := range table.Get("macros").Items() {
		if name, _ := item.Scalar().(string); slices.Contains(params, name) {
			item.Failf("%s is a param, and so a macro already; remove it here", name)
		}
	}
	k.Macros = readListed(table.Get("macros"), "var", vars)
	k.Problem = readListed(table.Get("problem"), "param", params)
	launch := []string{"global", "local", "offset"}
	for _, a := range t.Args {
		launch = append(launch, a.Name)
	}
	k.Varies = readListed(table.Get("varies"), "argument or size", launch)
	for _, v := range table.Get("present").Entries("{ WG = 64 }") {
		i := slices.Index(params, v.Key())
		switch {
		case i < 0:
			v.Failf("there is no such param; %s", remedyAmong(v.Key(), params))
		case !slices.Contains(k.Params[i].Values, v.Scalar()):
			v.Failf("params.%s has no value %s; add it there", v.Key(), formula.Format(v.Scalar()))
		case k.Present == nil:
			k.Present = map[string]any{v.Key(): v.Scalar()}
		default:
			k.Present[v.Key()] = v.Scalar()
		}
	}
	if share := table.Get("share"); share.Present() {
		n, ok := toNumber(share.Scalar())
		if k.Share = n.Float; !ok || !(k.Share > 0 && k.Share <= 1) {
			share.Expected("a fraction above 0 and up to 1, such as 0.25")
		}
	}
}

// readListed reads a list of known names. It returns nil only if v is absent.
func readListed(v document.Value, what string, known []string) (names []string) {
	if v.Present() {
		names = []string{}
	}
	for _, item := range v.Items() {
		name := item.Text("a name, in quotes")
		if names = append(names, name); !slices.Contains(known, name) {
			item.Failf("no %s is called %q; %s", what, name, remedyAmong(name, known))
		}
	}
	return names
}

func remedyAmong(name string, known []string) string {
	if len(known) == 0 {
		return "the kernel has none, so remove this"
	}
	return wording.Remedy(name, known)
}
