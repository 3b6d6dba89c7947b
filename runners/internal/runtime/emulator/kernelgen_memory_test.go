package emulator_test

import (
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

const barrier = "barrier(CLK_LOCAL_MEM_FENCE);"

// localArray declares an array in local memory and returns its name.
func (g *generator) localArray(t typ, count int) string {
	name := g.name("shared")
	fmt.Fprintf(&g.locals, "  local %s %s[%d];\n", t, name, count)
	return name
}

// localStatement passes values between the work-items of a group.
func (g *generator) localStatement() {
	g.uniform = false
	t, n := typ{g.integerScalar(), pick(g, 1, 1, 1, 2, 3, 4)}, g.groupSize
	var array string
	if t.Size() == 8 && t.lanes == 1 {
		t.Scalar, array = spec.ULong, "given"
		g.line("given[lid] = %s;", g.integer(t, 1))
	} else {
		// Two stores, side by side or a row apart, which a compiler may join.
		array, n = g.localArray(t, 2*n), 2*n
		for _, at := range pick(g, []string{"2 * lid", "2 * lid + 1"},
			[]string{"lid", fmt.Sprint("lid + ", g.groupSize)}) {
			g.line("%s[%s] = %s;", array, at, g.integer(t, g.IntN(2)))
		}
	}
	g.line(barrier)
	if g.oneIn(2) {
		g.line("for (uint half_way = 16; half_way > 0; half_way >>= 1) {")
		g.line("if (lid < half_way) %[1]s[lid] = hadd(%[1]s[lid], %[1]s[lid + half_way]);", array)
		g.line(barrier)
		g.line("}")
	}
	apart := pick(g, 1, 2, n/2, min(64, n-1))
	at := g.let(uintType, "(%s + lid) %% %d", g.integer(uintType, 0), n-apart)
	wide := t
	if t.Size() < 4 {
		wide.Scalar = spec.Int // so that the loads extend
	}
	g.store(wide, g.let(wide, "%s ^ (%s >> 1)", wide.from(array+"["+at+"]"),
		wide.from(fmt.Sprintf("%s[%s + %d]", array, at, apart))), 0)
	g.line(barrier)
}

func (g *generator) tableStatement() {
	t, name := typ{g.integerScalar(), 1}, g.name("table")
	values := make([]string, 5+g.IntN(40))
	for i := range values {
		values[i] = t.splat(fmt.Sprintf("%#xUL", g.number(t.bits())))
	}
	fmt.Fprintf(&g.file, "\nconstant %s %s[] = {%s};\n", t, name, strings.Join(values, ", "))
	long := typ{spec.Long, 1}
	g.store(long, g.let(long, "%s[%s %% %d]", name, g.integer(uintType, 1), len(values)), 0)
}

// privateStatement indexes an array by values: a small one stays in registers, a large one goes to scratch memory.
func (g *generator) privateStatement() {
	t, name := typ{g.integerScalar(), pick(g, 1, 1, 1, 2, 3, 4)}, g.name("own")
	count := pick(g, 4, 8, 16, 37, 70, 70)
	u := t.unsigned()
	g.line("%s %s[%d];", t, name, count)
	first := g.integer(u, 0)
	g.line("for (uint i = 0; i < %d; i++) %s[i] = %s;", count, name, t.from(first+" + "+u.splat("i * 0x9e3779b9u")))
	index := func() string { return fmt.Sprintf("%s[%s %% %d]", name, g.branchValue(uintType), count) }
	for range 2 {
		g.line("%s ^= %s;", index(), g.integer(t, 1))
	}
	wide := t.of(spec.Long)
	g.store(wide, g.let(wide, "%s ^ (%s >> 1)", wide.from(index()), wide.from(index())), 0)
}

// unalignedStatement loads a vector that is aligned only as its components are.
func (g *generator) unalignedStatement() {
	t := typ{g.integerScalar(), pick(g, 2, 3, 4, 8, 16)}
	g.store(t, g.let(t, "vload%d(0, (global const %s *)integers + %s %% 256)", t.lanes, t.Scalar,
		g.integer(uintType, 0)), 0)
}

const counters = 4

// atomic writes one kind of commutative update to the zeroed counters that
// declare makes, and returns their type and name.
func (g *generator) atomic(declare func(typ) string) (typ, string) {
	t := typ{pick(g, spec.Int, spec.UInt, spec.UInt, spec.ULong), 1}
	prefix := "atomic_"
	operation := pick(g, "add", "sub", "inc", "dec", "min", "max", "and", "or", "xor", "xchg", "cmpxchg")
	if t.Scalar == spec.ULong {
		prefix, operation = "atom_", pick(g, "add", "sub", "inc", "xchg", "cmpxchg")
	}
	array := declare(t)
	counter := fmt.Sprintf("%s + %s %% %d", array, g.branchValue(uintType), counters)
	operands := ""
	switch operation {
	case "inc", "dec":
	case "xchg":
		operands = ", " + t.splat(g.IntN(1000))
	case "cmpxchg":
		operands = fmt.Sprintf(", %s, %s", t.splat(0), t.splat(g.IntN(1000)))
	default:
		operands = ", " + g.integer(t, 1)
	}
	g.line("if (%s) %s%s(%s%s);", pick(g, "true", "lid % 3", "lid == 5"), prefix, operation, counter, operands)
	return t, array
}

// exchanges writes atomics on a cell of the work-item's own, whose old values are therefore fixed.
func (g *generator) exchanges(cell string) {
	for range 2 {
		call := pick(g, "add(%s, %s)", "sub(%s, %s)", "xchg(%s, %s)", "min(%s, %s)", "max(%s, %s)", "and(%s, %s)",
			"or(%s, %s)", "xor(%s, %s)", "cmpxchg(%s, %s & 1, 9u)")
		g.store(uintType, g.let(uintType, "atomic_"+call, cell, g.integer(uintType, 0)), 0)
	}
}

func (g *generator) globalAtomicStatement() {
	g.atomic(func(t typ) string { return g.reserve(t, counters, "the counters", 0) })
	g.exchanges(g.reserve(uintType, g.items, "the cells", 0) + " + id")

	// Tickets are drawn in any order, but each is drawn once.
	ticket := g.let(uintType, "atomic_add(%s, 1u)", g.reserve(uintType, 1, "the next ticket", 0))
	g.line("atomic_inc(%s + %s %% %d);", g.reserve(uintType, g.items, "the tickets", 0), ticket, g.items)
}

func (g *generator) localAtomicStatement() {
	t, array := g.atomic(func(t typ) string {
		array := g.localArray(t, counters)
		g.line("if (lid < %d) %s[lid] = %s;", counters, array, t.splat(pick(g, 0, 0, g.Int32())))
		g.line(barrier)
		return array
	})
	g.line(barrier)
	g.store(t, g.let(t, "%s[lid %% %d]", array, counters), 0)

	cells := g.localArray(uintType, g.groupSize)
	g.line("%s[lid] = lid;", cells)
	g.exchanges(cells + " + lid")
}
