package plan

import (
	"maps"
	"slices"
)

// Steps returns from, and each later value up to to at which the name of a value changes. It halves every
// interval whose ends differ, so it misses a change that is undone within one. With more than most
// steps it gives up, and returns nil. name is given several values at a time.
func Steps(from, to int64, most int, name func(values []int64) ([]string, error)) (steps []int64, _ error) {
	names := map[int64]string{}
	for wanted := []int64{from, to}; len(wanted) > 0; {
		found, err := name(wanted)
		if err != nil {
			return nil, err
		}
		for i, value := range wanted {
			names[value] = found[i]
		}
		steps, wanted = []int64{from}, nil
		known := slices.Sorted(maps.Keys(names))
		for i, high := range known[1:] {
			if low := known[i]; names[low] != names[high] {
				if steps = append(steps, high); high-low > 1 {
					wanted = append(wanted, low+(high-low)/2)
				}
			}
		}
		if len(steps) > most {
			return nil, nil
		}
	}
	return steps, nil
}
