package emulator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// The kernelgen files write random OpenCL C kernels whose results the language
// defines, so that any two conforming devices can be compared on them.
//
// A kernel has no undefined behaviour and no data race. An inexact result is
// stored and never used again. No single-precision denormal is an operand, as a
// device may flush them.

// A generatedKernel is a program with its launch and its buffers.
type generatedKernel struct {
	Source string
	Step   spec.Step
	// Data is indexed by the Buffer of the step's arguments; the kernel changes only Data[resultsBuffer].
	Data []spec.Data

	outputs []output
}

// resultsBuffer is the index in generatedKernel.Data of the buffer that holds every result.
const resultsBuffer = 0

const preamble = `#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define OWN(T, from, k) ((global const T *)from)[(id + k) %% (%[1]d / sizeof(T))]
#define UNIFORM(T, from, k) ((constant T *)uniform_##from)[(group + k) %% (%[1]d / sizeof(T))]
#define OUT(T, at) ((global T *)(out + at))
`

const prologue = `` +
	`  const uint lid = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  const uint group = get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
  const uint id = group * %d + lid;
`

// A generator holds a kernel while it is written.
type generator struct {
	*rand.Rand
	kernel           *generatedKernel
	groupSize, items int
	resultBytes      int
	names            int

	file   strings.Builder // tables and functions
	locals strings.Builder // local arrays, which stand at the top of the kernel
	body   strings.Builder // the current statement
	// uniform says that the current statement reads only what is equal throughout a group.
	uniform bool
	live    []variable
}

// A variable is an integer in scope, which statements may read.
type variable struct {
	name    string
	typ     typ
	uniform bool
}

// statements are the kinds of statement, and how many of each a kernel has.
var statements = []struct {
	count int
	write func(*generator)
}{
	{18, (*generator).integerStatement},
	{6, (*generator).exactStatement},
	{4, (*generator).mathStatement},
	{3, (*generator).specialStatement},
	{4, (*generator).conversionStatement},
	{1, (*generator).halfStatement},
	{1, (*generator).workItemStatement},
	{3, (*generator).controlStatement},
	{2, (*generator).localStatement},
	{1, (*generator).tableStatement},
	{1, (*generator).privateStatement},
	{1, (*generator).unalignedStatement},
	{2, (*generator).globalAtomicStatement},
	{2, (*generator).localAtomicStatement},
	{1, (*generator).callStatement},
	{1, (*generator).pressureStatement},
}

// generateKernel returns the kernel of a seed.
func generateKernel(seed uint64) *generatedKernel {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), kernel: &generatedKernel{Step: spec.Step{Entry: "generated"}}}
	g.chooseRange()
	parameters := g.declareArguments()

	var order []func(*generator)
	for _, s := range statements {
		for range s.count {
			order = append(order, s.write)
		}
	}
	g.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	var body strings.Builder
	for _, write := range order {
		first := len(g.kernel.outputs)
		g.uniform = g.oneIn(4)
		write(g)
		for i := first; i < len(g.kernel.outputs); i++ {
			g.kernel.outputs[i].statement = g.body.String()
		}
		body.WriteString("\n" + g.body.String())
		g.body.Reset()
	}

	results := &g.kernel.Data[resultsBuffer]
	results.Count, results.Initial = g.resultBytes, make([]byte, g.resultBytes)
	g.kernel.Source = fmt.Sprintf(preamble, inputBytes) + g.file.String() +
		fmt.Sprintf("\nkernel void %s(\n    %s) {\n", g.kernel.Step.Entry, strings.Join(parameters, ",\n    ")) +
		g.locals.String() + fmt.Sprintf(prologue, g.groupSize) + body.String() + "}\n"
	return g.kernel
}

// chooseRange picks groups of less than a wave, whole waves, and waves and a part.
func (g *generator) chooseRange() {
	step := &g.kernel.Step
	step.Local = pick(g, []int{64}, []int{96}, []int{37}, []int{128}, []int{8, 8}, []int{16, 5}, []int{3, 11},
		[]int{4, 4, 4}, []int{5, 3, 6}, []int{8, 4, 5})
	g.groupSize, g.items = 1, 1
	split := g.IntN(len(step.Local))
	for d, n := range step.Local {
		groups := 1
		if d == split || g.oneIn(4) {
			groups = 2
		}
		step.Global = append(step.Global, n*groups)
		step.Offset = append(step.Offset, pick(g, 0, g.IntN(1000), g.IntN(1<<20)))
		g.groupSize *= n
		g.items *= n * groups
	}
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprintf("%s%d", prefix, g.names)
}

func (g *generator) line(format string, args ...any) {
	fmt.Fprintf(&g.body, "  "+format+"\n", args...)
}

// let declares a variable and returns its name.
func (g *generator) let(t typ, format string, args ...any) string {
	name := g.name("v")
	g.line("%s %s = %s;", t, name, fmt.Sprintf(format, args...))
	return name
}

// reserve sets zeroed room aside for count results, and returns a pointer to its first component.
func (g *generator) reserve(t typ, count int, name string, ulp uint64) string {
	const alignment = 128 // of the widest vector
	o := output{name: name, typ: t, offset: g.resultBytes, count: count, ulp: ulp}
	g.kernel.outputs = append(g.kernel.outputs, o)
	g.resultBytes += (count*t.lanes*t.Size() + alignment - 1) / alignment * alignment
	return fmt.Sprintf("OUT(%s, %d)", t.Scalar, o.offset)
}

// store keeps each work-item's value as a result, which two devices may give ulp apart.
func (g *generator) store(t typ, value string, ulp uint64) {
	to := g.reserve(t, g.items, value, ulp)
	switch {
	case t.lanes == 1:
		g.line("%s[id] = %s;", to, value)
	case t.lanes == 3 || g.oneIn(2):
		g.line("vstore%d(%s, id, %s);", t.lanes, value, to)
	default:
		g.line("((global %s *)%s)[id] = %s;", t, to, value)
	}
}
