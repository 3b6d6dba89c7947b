package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Tools describes each compiler. One whose description depends on the target has
// a fact for each, named as in "vendor for gfx90a, gfx942".
func (v *View) Tools(describe func(result.Compiler) string) []Fact {
	type tool struct{ name, text string }
	var names []string
	var tools []tool
	targets := map[tool][]string{}
	for _, c := range v.Run.Compilers {
		t := tool{c.Name, describe(c)}
		if names = appendNew(names, c.Name); targets[t] == nil {
			tools = append(tools, t)
		}
		targets[t] = append(targets[t], wording.Join(" in ", c.Target, strings.ToUpper(c.Language)))
	}
	var facts []Fact
	for _, name := range names {
		own := slices.DeleteFunc(slices.Clone(tools), func(t tool) bool { return t.name != name })
		for _, t := range own {
			if len(own) > 1 {
				facts = append(facts, Fact{name + " for " + strings.Join(targets[t], ", "), t.text})
			} else {
				facts = append(facts, Fact{name, t.text})
			}
		}
	}
	return facts
}

// identity says which program or library a compiler is, and which builtins it links.
func identity(c result.Compiler) string {
	return wording.Join(", ", wording.Join(" ", cmp.Or(c.Version, c.Kind), labelled("at", c.Path)),
		labelled("library", c.Library))
}
