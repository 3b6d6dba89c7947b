package plan

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestStepsFindsEveryChangeWithFewBuilds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		want := []int64{-5}
		for range random.IntN(6) {
			want = append(want, random.Int64N(100_000)-4)
		}
		slices.Sort(want)
		want = slices.Compact(want)
		built := 0
		got, err := Steps(-5, 100_000, 10, func(values []int64) (names []string, _ error) {
			for _, value := range values {
				place, _ := slices.BinarySearch(want, value+1)
				names, built = append(names, strconv.Itoa(place)), built+1
			}
			return names, nil
		})
		if err != nil || !slices.Equal(got, want) || built > 2+17*(len(want)-1) {
			t.Fatalf("got %v after %d builds (%v), want %v", got, built, err, want)
		}
	}
}
