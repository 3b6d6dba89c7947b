package assume

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/spec"
)

// A group's size is searched as two ordered options: its number of work-items, and its first side.
const groupSize, groupWidth = "group-size", "group-width"

const mostInGroup = 1024

// A search starts early with small groups, which spread a launch of few work-items over all compute units.
const smallGroup, smallGroupStart = "32", "loads-in-flight"

// groups returns the work-group sizes that suit all of f's launches. Their sides are powers of two.
// If the range varies, all that is known of the program's other ranges is that its own local size divides them.
func (f *function) groups(rangeVaries bool) (groups [][]int) {
	if f.UsesGroups || f.GroupSize != nil {
		return nil
	}
	for x := 1; x <= mostInGroup; x *= 2 {
		for y := 1; x*y <= mostInGroup; y *= 2 {
			local := []int{x, y, 1}[:len(f.steps[0].Global)]
			suits := func(s spec.Step) bool {
				return divides(local, s.Global) && (!rangeVaries || s.Local == nil || divides(local, s.Local))
			}
			if items(local) == x*y && x*y >= 8 && f.always(suits) {
				groups = append(groups, local)
			}
		}
	}
	return groups
}

func items(local []int) int {
	n := 1
	for _, side := range local {
		n *= side
	}
	return n
}

func (o *Offer) offerGroups(f *function) {
	f.choices = f.groups(o.varies("global"))
	offer := func(name string, of func([]int) int) {
		var values []int
		for _, local := range f.choices {
			values = append(values, of(local))
		}
		slices.Sort(values)
		for _, value := range slices.Compact(values) {
			option := o.add(name+f.suffix, strconv.Itoa(value), false)
			option.Ordered, option.AlwaysDiffers = true, true
			if last := &option.Choices[len(option.Choices)-1]; name == groupSize && last.Label == smallGroup {
				last.Starts = []string{smallGroupStart}
			}
		}
	}
	if offer(groupSize, items); len(f.steps[0].Global) > 1 {
		offer(groupWidth, func(local []int) int { return local[0] })
	}
}

// regrouping returns the work-group size that is nearest to the choices, or nil if they leave it as it is.
func (f *function) regrouping(labels map[string]string) []int {
	size, _ := strconv.Atoi(labels[groupSize+f.suffix]) // 0 if it is not chosen
	width, _ := strconv.Atoi(labels[groupWidth+f.suffix])
	if size == 0 && width == 0 || f.choices == nil {
		return nil
	}
	present := f.steps[0].Local
	if present == nil {
		present = []int{32, 8}
	}
	size, width = cmp.Or(size, items(present)), cmp.Or(width, present[0])
	apart := func(a, b int) float64 { return math.Abs(math.Log2(float64(a) / float64(b))) }
	distance := func(local []int) float64 { return 2*apart(items(local), size) + apart(local[0], width) }
	return slices.MinFunc(f.choices, func(a, b []int) int { return cmp.Compare(distance(a), distance(b)) })
}
