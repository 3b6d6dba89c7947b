package emulator_test

import (
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

func (g *generator) controlStatement() {
	t := typ{g.integerScalar(), 1}
	sum := variable{g.integer(t, 0), t, g.uniform}
	g.control(sum, 2)
	g.store(t, sum.name, 0)
}

// control writes branches and loops, nested to depth, that change sum.
func (g *generator) control(sum variable, depth int) {
	t := sum.typ
	if depth == 0 {
		step := g.wrap(t, sum.name, "*", t.splat(pick(g, 3, 5, 33)))
		g.line("%s = %s;", sum.name, g.wrap(t, step, pick(g, "+", "-", "^"), g.integer(t, 1)))
		return
	}
	inner := func() { g.control(sum, g.IntN(depth)) }
	switch g.IntN(4) {
	case 0:
		g.line("if (%s) {", g.condition())
		g.control(sum, depth-1)
		g.line("} else {")
		inner()
		g.line("}")
	case 1:
		g.line("switch (%s %% 7) {", g.branchValue(uintType))
		for _, label := range []string{"case 0", "case 1", "case 3", "case 4", "default"} {
			g.line("%s: {", label)
			g.control(sum, 0)
			g.line("%s}", pick(g, "break; ", "break; ", ""))
		}
		g.line("}")
	default:
		i := g.name("i")
		g.line("for (uint %[1]s = 0; %[1]s < %[2]s %% 6; %[1]s++) {", i, g.branchValue(uintType))
		g.live = append(g.live, variable{i, uintType, g.uniform})
		g.control(sum, depth-1)
		g.line("if ((%s & 7) == %d) %s;", sum.name, g.IntN(8), pick(g, "break", "continue"))
		inner()
		g.live = g.live[:len(g.live)-1]
		g.line("}")
	}
}

// branchValue returns a value to branch on, which may be uniform where the rest is not.
func (g *generator) branchValue(t typ) string {
	defer func(was bool) { g.uniform = was }(g.uniform)
	g.uniform = g.uniform || g.oneIn(3)
	return g.integer(t, g.IntN(2))
}

func (g *generator) condition() string {
	t := typ{g.integerScalar(), 1}
	test := fmt.Sprintf("%s %s %s", g.branchValue(t), pick(g, "<", "<=", ">", ">="), g.branchValue(t))
	if g.oneIn(2) {
		f := typ{pick(g, spec.Float, spec.Double), 1}
		test += fmt.Sprintf(" %s %s %s %s", pick(g, "&&", "||"), g.wild(f), g.comparison(), g.tame(f))
	}
	return test
}

// callStatement calls a function that has a stack frame and calls another, from divergent code.
func (g *generator) callStatement() {
	t, leaf, outer := g.integerType(), g.name("leaf"), g.name("outer")
	u := t.unsigned()
	fmt.Fprintf(&g.file, `
__attribute__((noinline)) %[1]s %[2]s(%[1]s a, private %[1]s *b, uint n) {
  b[n & 3] ^= a;
  return rotate(a, b[n >> 2 & 3]);
}

__attribute__((noinline)) %[1]s %[3]s(%[1]s a, %[1]s b, uint n, double x) {
  %[1]s frame[4] = {a, b, a ^ b, ~a};
  for (uint i = 0; i < n %% 3; i++) a = %[2]s(a, frame, n + i);
  return x * x > 2 + get_local_id(0) ? hadd(a, frame[n >> 4 & 3]) : %[2]s(b, frame, n >> 1);
}
`, u, leaf, outer)
	value := g.integer(u, 0)
	g.line("if (%s) {", g.condition())
	g.line("%s = %s(%[1]s, %[3]s, %s, %s);", value, outer, g.integer(u, 1), g.integer(uintType, 0),
		g.tame(typ{spec.Double, 1}))
	g.line("}")
	g.store(u, value, 0)
}

// pressureStatement keeps many values alive around a loop: at the most, more than there are registers.
func (g *generator) pressureStatement() {
	t, count := typ{spec.UInt, 16}, pick(g, 1, 2, 4, 8)
	if g.oneIn(5) {
		count = 18
	}
	values := make([]string, count)
	for i := range values {
		values[i] = g.load(t, "integers")
	}
	g.line("for (uint i = 0; i < 1 + %s %% 3; i++) {", g.branchValue(uintType))
	for i, v := range values {
		g.line("%[1]s = (%[1]s ^ i) + %[2]s.s123456789abcdef0;", v, values[(i+1)%count])
	}
	g.line("}")
	g.store(t, g.let(t, "%s", strings.Join(values, " ^ ")), 0)
}
