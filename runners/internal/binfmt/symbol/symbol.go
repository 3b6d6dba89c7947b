// Package symbol connects the names of kernels and variables, as a C++ source spells them, to a binary's symbols.
package symbol

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/clgap/clgap/internal/digest"
)

// marker starts the name of an empty kernel whose symbol spells out that of a template's instance.
const marker = "clgap_entry_"

func markerOf(entry string) string { return marker + digest.Of(entry)[:12] }

// StandIn returns the name of a kernel that takes the place of an entry, if a binary has it.
func StandIn(entry string) string { return "clgap_specialized_" + digest.Of(entry)[:12] }

// IsMarker reports whether a symbol is one that Marker has added.
func IsMarker(symbol string) bool { return strings.Contains(symbol, marker) }

// Marker returns C++ that instantiates an entry with template arguments, or "" for any other entry. Only
// the compiler knows what macros, typedefs and defaults make of those arguments, so Find reads its answer.
func Marker(entry string) string {
	if !strings.HasSuffix(entry, ">") {
		return ""
	}
	return fmt.Sprintf(`template <class clgap_type, clgap_type> struct %[1]s_of;
template <class> __global__ void %[1]s() {}
template __global__ void %[1]s<%[1]s_of<decltype(&%[2]s), &%[2]s> >();
`, markerOf(entry), entry)
}

func demangled(symbol string, options ...demangle.Option) string {
	// A symbol of a few hundred bytes can stand for gigabytes of text.
	text := demangle.Filter(symbol, append(options, demangle.MaxLength(16))...)
	return strings.ReplaceAll(text, "(anonymous namespace)::", "")
}

// Plain returns a symbol's name with its namespaces and template arguments.
func Plain(symbol string) string { return demangled(symbol, demangle.NoParams) }

// withParams is Plain with the types of the parameters. A kernel's template has its result in its symbol.
func withParams(symbol string) string { return strings.TrimPrefix(demangled(symbol), "void ") }

// Names returns the name of each symbol, by which Find finds it. Only overloads have the types of their parameters.
func Names(symbols []string) []string {
	names, count := make([]string, len(symbols)), map[string]int{}
	for i, symbol := range symbols {
		names[i] = Plain(symbol)
		count[names[i]]++
	}
	for i, symbol := range symbols {
		if count[names[i]] > 1 {
			names[i] = withParams(symbol)
		}
	}
	return names
}

// Listed returns the names of the symbols that are no markers.
func Listed(symbols []string) []string {
	return Names(slices.DeleteFunc(slices.Clone(symbols), IsMarker))
}

// Find returns the index of the one symbol that a name means, or -1.
func Find(symbols []string, name string) int {
	if i := slices.Index(symbols, name); i >= 0 {
		return i
	} else if i := slices.Index(symbols, StandIn(name)); i >= 0 {
		return i
	}
	bare := func(text string) string { return strings.TrimPrefix(strings.ReplaceAll(text, " ", ""), "::") }
	means := func(symbol string) bool {
		return bare(Plain(symbol)) == bare(name) || bare(withParams(symbol)) == bare(name)
	}
	own := markerOf(name)
	if i := slices.IndexFunc(symbols, func(symbol string) bool { return strings.Contains(symbol, own) }); i >= 0 {
		answer := demangled(symbols[i])
		means = func(symbol string) bool { return strings.Contains(answer, "&("+Plain(symbol)+")") }
	}
	i := slices.IndexFunc(symbols, means)
	if slices.ContainsFunc(symbols[i+1:], means) {
		return -1
	}
	return i
}
