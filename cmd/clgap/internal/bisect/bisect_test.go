package bisect

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestTheFirstBadCompilerIsAlwaysASuspect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		clangs, unknown := make([]string, 2+random.IntN(63)), map[int]bool{}
		for i := range clangs {
			clangs[i], unknown[i] = strconv.Itoa(i), trial%2 == 1 && random.IntN(4) == 0
		}
		first := 1 + random.IntN(len(clangs)) // past the end: none is bad
		r, _ := Search(clangs, func(i int) (Step, error) {
			if unknown[i] {
				return Step{Verdict: Unknown}, nil
			}
			return Step{Verdict: map[bool]Judgement{true: Good, false: Bad}[i < first]}, nil
		})
		named := slices.Contains(slices.Concat(r.Suspects, r.Unjudged), strconv.Itoa(first))
		if first < len(clangs) != named || first == len(clangs) && len(r.Suspects) > 0 {
			t.Fatalf("%d of %d is the first bad one, and the report is %+v", first, len(clangs), r)
		}
		if trial%2 == 0 && (len(r.Suspects) > 1 || len(r.Steps) > 7) {
			t.Fatalf("%d steps leave %v of %d", len(r.Steps), r.Suspects, len(clangs))
		}
	}
}
