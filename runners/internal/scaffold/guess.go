package scaffold

import (
	"cmp"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// A guess is one way to launch a kernel.
type guess struct {
	kernel      *signature.Kernel
	args        []argument
	global      []size
	local       []int // nil if the driver chooses
	localReason string
	work        size // work-items times operations
	// branchesOnData says that what the kernel writes may depend on its data.
	branchesOnData bool

	n, emulatorN int
	capped       bool   // a launch with a larger n failed
	untried      string // why no launch confirms the guess, or ""
}

// An argument is what a guess passes for one parameter.
type argument struct {
	signature.Param
	value  size // of an integer scalar; the count of a buffer or of local memory
	access spec.Access
	format string // of an image
	// indexes says that a buffer holds indices, and scatters that the kernel stores at them.
	indexes, scatters bool
}

// A budget is the most that a launch may ask for.
type budget struct{ items, work int }

var (
	onCPU      = budget{1 << 20, 1 << 28}
	onEmulator = budget{1 << 14, 1 << 22}
	// inTrial is for the first launches, which are many.
	inTrial = budget{1 << 10, 1 << 17}

	mostBytes = map[signature.Space]int{
		signature.Global: 32 << 20, signature.Constant: 32 << 10, signature.Local: 16 << 10,
	}
)

// namedValues gives an integer scalar its value by its name, the first match winning.
var namedValues = []struct {
	name  *regexp.Regexp
	value size
}{
	{regexp.MustCompile(`offset|^off$|^(start|first|base|begin|lo|low|lower)(_?(index|idx|row|col|id))?$`), fixed(0)},
	{regexp.MustCompile(`iter|steps|rounds|repeat|^reps|passes`), fixed(16)},
	{regexp.MustCompile(`radius|halo|^pad`), fixed(2)},
	{regexp.MustCompile(`(filter|mask|kernel|window)_?(size|width|len)|taps|^ksize`), fixed(3)},
	{regexp.MustCompile(`features|clusters|channels|^dims?$`), fixed(8)},
	{regexp.MustCompile(`bins|buckets`), fixed(256)},
	{regexp.MustCompile(`^inc[xy]?$|^stride$`), fixed(1)},
	{regexp.MustCompile(`^[nmwh]$|^n[i-mxyz]$|^ld[a-z]?$|^n_|^n[a-z]+s$|` +
		`num|size|count|len|width|height|depth|rows|cols|columns|dim|pitch|stride|total|elem`), sizeN},
}

// A rule gives values to the integer scalars whose names say nothing:
// those that bound an id, those that bound anything else, and the rest.
type rule struct{ limits, turns, others size }

var rules = []rule{
	{sizeN, fixed(8), fixed(1)},
	{fixed(1), fixed(1), fixed(1)},
	{sizeN, fixed(8), fixed(0)},
	{sizeN, sizeN, sizeN},
	{fixed(16), fixed(16), fixed(16)},
}

// candidates returns the launches that are worth a try, the most likely first.
func candidates(unit *signature.Unit, k *signature.Kernel) (all []*guess) {
	s := newSurvey(unit, k)
	sides, reason := s.groupSizes(k)
	for _, local := range sides {
		for _, r := range rules {
			g := s.guess(k, r, local)
			g.localReason = reason
			if !slices.ContainsFunc(all, g.equals) {
				all = append(all, g)
			}
		}
		reason = "guess: the first size that ran"
	}
	return all
}

func (g *guess) equals(h *guess) bool {
	return slices.Equal(g.local, h.local) &&
		slices.EqualFunc(g.args, h.args, func(a, b argument) bool { return a.value == b.value })
}

// guess applies a rule. Its counts and accesses are those of a launch that cannot be tried.
func (s *survey) guess(k *signature.Kernel, r rule, local []int) *guess {
	g := &guess{kernel: k, local: local, global: slices.Repeat([]size{sizeN}, s.dims)}
	switch {
	case s.dims == 0:
		g.global = []size{fixed(1)}
	case s.dims == 1:
		g.global[0].degree = min(max(s.product, 1), 3)
	case k.GroupSize == nil && s.isBanded() && local[1] == s.band:
		g.global[1].factor = float64(local[1]) / float64(local[0])
	}
	values := map[string]size{}
	for i, p := range k.Params {
		id := s.params[i]
		a := argument{Param: p, value: fixed(1), access: spec.In, format: cmp.Or(s.formats[id], formats["f"])}
		if isInteger(p) && p.Space == signature.ByValue {
			a.value = s.value(id, p.Name, r)
		} else if isInteger(p) {
			a.indexes, a.scatters = s.indexes[id], s.scatters[id]
		}
		if g.args, values[id] = append(g.args, a), a.value; a.indexes {
			values[id] = sizeN
		}
		g.branchesOnData = g.branchesOnData || p.Space != signature.ByValue && (s.tested[id] || s.unit.IsCPlusPlus)
	}
	g.work = g.items().times(s.operations(s.bodies[0], values, map[*signature.Node]size{}))
	for i := range g.args {
		switch a := &g.args[i]; a.Space {
		case signature.Global:
			a.value = size{4, max(g.items().degree, min(g.work.degree, 2), 1)}
			if !a.Const {
				a.access = spec.InOut
			}
		case signature.Constant, signature.Local:
			a.value = fixed(max(1, mostBytes[a.Space]/4/a.element().Size))
		}
	}
	g.n, g.emulatorN = g.largestN(onCPU), g.largestN(inTrial)
	return g
}

func (s *survey) value(id, name string, r rule) size {
	for _, named := range namedValues {
		if !named.name.MatchString(strings.ToLower(name)) {
			continue
		}
		if s.guards[id] && named.value != fixed(0) && r.limits == sizeN {
			return sizeN
		}
		return named.value
	}
	switch {
	case s.guards[id] || s.limits[id] && len(name) == 1: // a single letter is usually a matrix's side
		return r.limits
	case s.limits[id]:
		return r.turns
	}
	return r.others
}

func isInteger(p signature.Param) bool {
	c := p.Type.Components
	return !p.Struct && len(c) == 1 && !c[0].Scalar.IsFloat() && c[0].Scalar.Size() >= 4
}

// element is the type that the table gives: where the kernel's has no components, a uchar.
func (a *argument) element() spec.Type {
	if len(a.Type.Components) > 0 {
		return a.Type
	}
	uchar, _ := spec.ParseType(string(spec.UChar))
	return uchar
}

// groupSizes returns the work-group sizes to try, and the reason for the first.
func (s *survey) groupSizes(k *signature.Kernel) (all [][]int, reason string) {
	square := func(side int) []int { return slices.Repeat([]int{side}, s.dims) }
	takesLocal := slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Space == signature.Local })
	switch {
	case k.GroupSize != nil:
		return [][]int{k.GroupSize[:max(s.dims, 1)]}, "the kernel's reqd_work_group_size"
	case s.dims == 0 || !s.grouped && !takesLocal && s.tile == nil:
		return [][]int{nil}, ""
	}
	usual, most := []int{64, 8, 4}[s.dims-1], []int{256, 16, 4}[s.dims-1]
	all = [][]int{square(usual), square(most), square(usual / 4)}
	if s.tile == nil {
		return all, "guess: the kernel works in groups, and any power of two may do"
	}
	log := bits.Len(uint(max(slices.Min(s.tile), 1))) - 1
	if len(s.tile) < s.dims {
		log /= s.dims
	}
	first := square(min(1<<log, []int{256, 32, 8}[s.dims-1]))
	if s.isBanded() {
		first[1] = s.band
	}
	return append([][]int{first}, all...), "guess: from the size of a __local array"
}

// isBanded reports whether a tile is too large for a work-item each, and a loop steps through its rows.
func (s *survey) isBanded() bool {
	const side = 32
	return s.dims == 2 && len(s.tile) == 2 && slices.Min(s.tile) == side && s.band > 1 && side%s.band == 0
}

func (g *guess) items() size {
	items := fixed(1)
	for _, side := range g.global {
		items = items.times(side)
	}
	return items
}

// largestN returns the largest n within a budget that every side of the work-group divides.
func (g *guess) largestN(b budget) int {
	n := 8
	for _, side := range g.local {
		for step := n; n%side != 0; {
			n += step
		}
	}
	fits := func(n int) bool {
		return n <= b.items && g.items().at(n) <= b.items && g.work.at(n) <= b.work &&
			!slices.ContainsFunc(g.args, func(a argument) bool {
				return a.Image != "" && n > mostImageSide[a.sides()] ||
					a.Space != signature.ByValue && a.value.degree > 0 &&
						a.value.at(n) > mostBytes[a.Space]/a.element().Size
			})
	}
	for fits(2 * n) {
		n *= 2
	}
	return n
}
