package explain

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	irFunction = regexp.MustCompile(`(?ms)^define ([^@\n]*)@([\w.]+)\(.*?^}`)
	irCall     = regexp.MustCompile(`(?m)^\s.*\bcall\b[^@\n]*@((?:_Z(\d+))?([\w.]+))\(`)
	irLine     = regexp.MustCompile(`(?m)^  (?:%\S+ = )?(?:tail )?([a-z]+) (.*)`)
)

// reachable returns the code of the named kernel and of all functions that it calls. A record does not
// store its entry point, so if no kernel has that name, all kernels are taken. roots lists the kernels
// that were taken, and defined maps the name of each function in the module to its code.
func reachable(module, name string) (code string, roots []string, defined map[string]string) {
	defined = map[string]string{}
	for _, m := range irFunction.FindAllStringSubmatch(module, -1) {
		if defined[m[2]] = m[0]; strings.Contains(m[1], "spir_kernel") {
			roots = append(roots, m[2])
		}
	}
	if slices.Contains(roots, name) {
		roots = []string{name}
	}
	var text strings.Builder
	seen := map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		text.WriteString(defined[queue[0]] + "\n")
		for _, m := range irCall.FindAllStringSubmatch(defined[queue[0]], -1) {
			queue = append(queue, m[1])
		}
	}
	return text.String(), roots, defined
}

// describeIR summarises a kernel's IR, for targets where the driver makes the machine code.
func (c *comparison) describeIR(module, kernel string) {
	ir, roots, defined := reachable(module, kernel)
	if len(roots) == 0 {
		return
	}
	where := "in " + roots[0]
	if len(roots) > 1 {
		where = fmt.Sprintf("in all %d kernels of the source", len(roots))
	}
	if calls := builtinCalls(ir, defined); calls != "" {
		c.add("calls", 0, "%s, %s leaves these to the driver: %s", where, c.own, calls)
	}
	count, vectors, lines := map[string]int{}, 0, irLine.FindAllStringSubmatch(ir, -1)
	for _, m := range lines {
		if count[m[1]]++; m[1] == "load" && strings.HasPrefix(m[2], "<") {
			vectors++
		}
	}
	c.add("IR", 0, "%s, %s has %d instructions; loads %d (of vectors %d), stores %d, branches %d, "+
		"float divides %d, private variables in memory %d",
		where, c.own, len(lines), count["load"], vectors, count["store"], count["br"], count["fdiv"], count["alloca"])
}

// builtinCalls lists the most frequent calls of functions that are not defined, with their counts.
func builtinCalls(ir string, defined map[string]string) string {
	calls := map[string]int{}
	for _, m := range irCall.FindAllStringSubmatch(ir, -1) {
		name, length := m[3], 0
		if _, err := fmt.Sscan(m[2], &length); err == nil && length <= len(name) {
			name = name[:length]
		}
		if defined[m[1]] == "" && !strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, "get_") {
			calls[name]++
		}
	}
	var names []string
	mostCalled := func(a, b string) int { return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(calls), mostCalled) {
		names = append(names, fmt.Sprintf("%s (%d)", name, calls[name]))
	}
	if len(names) > 6 {
		names = append(names[:5], fmt.Sprintf("%d more", len(names)-5))
	}
	return strings.Join(names, ", ")
}
