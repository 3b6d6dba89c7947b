package scaffold

import (
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// The most that a guess may ask for.
const (
	maxBufferBytes = 32 << 20
	maxLocalBytes  = 16 << 10
	maxItems       = 1 << 20
	cpuWork        = 1 << 24 // work-items times iterations
	emulatorWork   = 1 << 12
)

// A guess is a launch of one kernel that is likely to run.
type guess struct {
	*trace
	kernel       *signature.Kernel
	n, emulatorN int
	localReason  string // empty if the driver chooses
}

var fewFeatures = poly{8}

// namedValues gives an integer scalar its value by its name, the first match winning.
var namedValues = []struct {
	name  *regexp.Regexp
	value poly
}{
	{regexp.MustCompile(`^k$`), sizeN},
	{regexp.MustCompile(`offset|^off$|^(start|first|base|begin)(_?(index|idx|row|col|id))?$`), poly{}},
	{regexp.MustCompile(`iter|steps|rounds|repeat|^reps|passes`), poly{16}},
	{regexp.MustCompile(`radius|halo|^pad`), poly{2}},
	{regexp.MustCompile(`(filter|mask|kernel|window)_?(size|width|len)|taps|^ksize`), poly{3}},
	{regexp.MustCompile(`features|clusters|channels|^dims?$`), fewFeatures},
	{regexp.MustCompile(`bins|buckets`), poly{256}},
	{regexp.MustCompile(`^inc[xy]?$|^stride$`), one},
	{regexp.MustCompile(`^[nmwh]$|^n[i-mxyz]$|^ld[a-z]?$|^n_|^n[a-z]+s$|` +
		`num|size|count|len|width|height|depth|rows|cols|columns|dim|pitch|stride|total|elem`), sizeN},
}

func guessLaunch(unit *signature.Unit, k *signature.Kernel) *guess {
	g := &guess{kernel: k}
	values, named := make([]poly, len(k.Params)), make([]bool, len(k.Params))
	for i, p := range k.Params {
		values[i] = one
		for _, rule := range namedValues {
			if isInteger(p) && rule.name.MatchString(strings.ToLower(p.Name)) {
				values[i], named[i] = rule.value, true
				break
			}
		}
	}
	rooms := make([]float64, len(k.Params))
	global, local := [3]poly{sizeN, sizeN, sizeN}, [3]poly{{4}, {4}, {4}}
	follow := func() {
		g.trace = &trace{unit: unit, global: global, local: local}
		for i, p := range k.Params {
			g.uses = append(g.uses, &use{Param: p, value: values[i], room: rooms[i]})
		}
		g.run(unit.Functions[k.Name])
		for i, size := range k.GroupSize {
			if size > 1 {
				g.dims = max(g.dims, i+1)
			}
		}
	}

	follow() // for the dimensions, and the part that each scalar plays
	for i, u := range g.uses {
		if rooms[i] = u.room; u.room > 0 && !u.limits && isInteger(u.Param) {
			values[i] = tighter(values[i], poly{u.room})
		} else if u.limits && (!named[i] || values[i] == fewFeatures) {
			values[i] = sizeN
		} else if u.counts && !named[i] {
			values[i] = poly{16}
		}
	}
	local = g.chooseLocal()
	for dim := g.dims; dim < 3; dim++ {
		global[dim] = one
	}
	if g.isBanded() {
		global[1] = sizeN.scaled(local[1][0] / local[0][0])
	}
	follow() // for a range such as width * height in one dimension
	if guard := g.guards[0]; g.dims == 1 && guard.isKnown() && guard.degree() > 1 {
		global[0] = poly{}.with(guard.degree(), 1)
		follow()
	}
	g.n, g.emulatorN = g.chooseN(cpuWork), g.chooseN(emulatorWork)
	return g
}

func isInteger(p signature.Param) bool {
	c := p.Type.Components
	return p.Space == signature.ByValue && !p.Struct && len(c) == 1 && !c[0].Scalar.IsFloat() && c[0].Scalar.Size() >= 4
}

func (g *guess) chooseLocal() [3]poly {
	sizes := [][]int{{1, 1, 1}, {64, 1, 1}, {8, 8, 1}, {4, 4, 4}}[g.dims]
	floorPower := func(n int) int { return 1 << (bits.Len(uint(max(n, 1))) - 1) }
	switch {
	case g.kernel.GroupSize != nil:
		sizes, g.localReason = g.kernel.GroupSize, required
	case g.isBanded():
		sizes, g.localReason = []int{slices.Min(g.tile), g.band, 1}, "guess: a __local array is moved in bands of rows"
	case g.tile != nil && g.dims > 0:
		g.localReason = "guess: from the size of a __local array"
		side := floorPower(slices.Min(g.tile))
		if len(g.tile) < g.dims {
			side = 1 << ((bits.Len(uint(side)) - 1) / g.dims)
		}
		for dim := range g.dims {
			sizes[dim] = min(side, []int{256, 32, 8}[g.dims-1])
		}
	case g.grouped || slices.ContainsFunc(g.uses, func(u *use) bool { return u.Space == signature.Local }):
		g.localReason = "guess: the kernel works in groups, and any power of two may do"
	}
	return [3]poly{{float64(sizes[0])}, {float64(sizes[1])}, {float64(sizes[2])}}
}

// isBanded reports whether each work-item handles several rows of a tile.
func (g *guess) isBanded() bool {
	return g.kernel.GroupSize == nil && g.dims == 2 && len(g.tile) == 2 && g.band > 1 && slices.Min(g.tile)%g.band == 0
}

const required = "the kernel's reqd_work_group_size"

func (g *guess) items() poly { return g.global[0].times(g.global[1]).times(g.global[2]) }

// chooseN returns the largest n within a budget of work that every local size divides.
func (g *guess) chooseN(budget float64) int {
	n := 1
	for _, size := range g.local {
		for step := n; n%int(size[0]) != 0; {
			n += step
		}
	}
	fits := func(n float64) bool {
		items := g.items().at(n)
		return n <= maxItems && items <= maxItems && (!g.work.isKnown() || items*g.work.at(n) <= budget) &&
			!slices.ContainsFunc(g.uses, func(u *use) bool {
				most := map[signature.Space]float64{
					signature.Local: maxLocalBytes, signature.Constant: 2 * maxLocalBytes,
					signature.Global: maxBufferBytes,
				}
				count := g.count(u)
				return u.Space != signature.ByValue && count.degree() > 0 &&
					count.at(n)*float64(elementSize(u)) > most[u.Space]
			})
	}
	for n < leastN || g.work.isKnown() && fits(float64(2*n)) {
		n *= 2
	}
	return n
}

// elementSize is that of the type which the table gives: where the kernel's has no components, a uchar.
func elementSize(u *use) int {
	if len(u.Type.Components) == 0 {
		return 1
	}
	return u.Type.Size
}

// count returns the elements of a buffer or of local memory.
func (g *guess) count(u *use) poly {
	count := u.extent.scaled(1 / float64(elementSize(u)))
	if len(u.Type.Components) == 0 {
		count = count.plus(poly{float64(u.Type.Size)}) // a field's access is counted from its struct's start
	}
	switch {
	case u.unbounded && u.Space == signature.Local:
		count = above(count, g.local[0].times(g.local[1]).times(g.local[2]).scaled(4))
	case u.unbounded && u.Space == signature.Constant:
		count = above(count, poly{256})
	case u.unbounded:
		count = above(count,
			above(g.items(), sizeN).scaled(float64(4*max(u.Type.Size, 4)/elementSize(u))).plus(poly{256}))
	}
	// A count is easier to read without what a halo takes off it.
	if count = count.each(poly{}, math.Max); count.degree() == 0 {
		return above(count, one)
	}
	return count.with(0, math.Ceil(count[0]))
}
