package strategy

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func cube(dims, size int) []Dim { return slices.Repeat([]Dim{{Size: size}}, dims) }

func hash(p Point) (h uint64) {
	for _, c := range p {
		h = h*1009 + uint64(c)
	}
	return rand.NewPCG(h, h).Uint64()
}

// drain asks in batches for up to most points, and fails on an invalid or repeated one.
func drain(t *testing.T, s Strategy, space Space, most int, cost func(Point) float64) []Point {
	t.Helper()
	l := newTracker(space)
	var all []Point
	for len(all) < most {
		batch := s.Ask(8)
		if len(batch) == 0 {
			break
		}
		for _, p := range slices.Backward(batch) {
			if !space.contains(p) || !l.fresh(p) {
				t.Fatalf("%v is invalid or was proposed before", p)
			}
			s.Tell(l.take(p), cost(p))
		}
		all = append(all, batch...)
	}
	return all
}

func rough(p Point) float64 { return 1 + float64(hash(p)%1000) }

func TestEveryValidPointComesOnce(t *testing.T) {
	mixed := []Dim{{Size: 5, Values: []float64{8, 1, 2, 3, 4}}, {Size: 1}, {Size: 4, Flag: true, Likely: 2}, {Size: 4}}
	costs := map[string]func(Point) float64{
		"rough":    rough,
		"equal":    func(Point) float64 { return 1 },
		"failures": func(p Point) float64 { return 1 / float64(p.key()[0]%2) },
	}
	for _, c := range []struct {
		space Space
		count int
		first Point
	}{
		{Space{Dims: mixed, Valid: func(p Point) bool { return p[3] != 1 },
			Start: []Point{{0, 0, 0, 1}, {4, 0, 1, 2}, {4, 0, 1, 2}}}, 60, Point{4, 0, 1, 2}},
		{Space{Dims: cube(30, 9), Points: []Point{make(Point, 30), make(Point, 30),
			slices.Repeat(Point{3}, 30)}}, 2, nil},
		{Space{Dims: mixed, Valid: func(Point) bool { return false }}, 0, nil},
	} {
		for _, name := range Names() {
			for kind, cost := range costs {
				all := drain(t, mustNew(t, name, c.space, 1), c.space, 1000, cost)
				if len(all) != c.count || c.first != nil && !slices.Equal(all[0], c.first) {
					t.Errorf("%s, %s costs: got %v, want %d points, first %v", name, kind, all, c.count, c.first)
				}
			}
		}
	}
}

func TestNoDimensionsAreOnePoint(t *testing.T) {
	for _, name := range Names() {
		if got := mustNew(t, name, Space{}, 1).Ask(5); len(got) != 1 {
			t.Errorf("%s proposed %v", name, got)
		}
	}
}

func TestBadSpacesAreRefused(t *testing.T) {
	for _, space := range []Space{
		{Dims: cube(1, 0)},
		{Dims: []Dim{{Size: 2, Values: []float64{1}}}},
		{Dims: []Dim{{Size: 2, Likely: 2}}},
		{Dims: cube(2, 2), Start: []Point{{0}}},
		{Dims: cube(1, 2), Points: []Point{{2}}},
	} {
		if _, err := New(Model, space, 1); err == nil {
			t.Errorf("%+v was accepted", space)
		}
	}
}

func TestRandomIsUniformOverValidPoints(t *testing.T) {
	// Choosing a dimension at a time would favour the points with a small p[0].
	space := Space{Dims: cube(2, 6), Valid: func(p Point) bool { return p[1] <= p[0] }}
	const points, each = 21, 200
	counts := map[string]float64{}
	for seed := range uint64(points * each) {
		counts[mustNew(t, Random, space, seed).Ask(2)[1].key()]++
	}
	var chiSquared float64
	for _, n := range counts {
		chiSquared += (n - each) * (n - each) / each
	}
	if len(counts) != points || chiSquared > 45.3 { // the 99.9th percentile
		t.Errorf("%d points, χ² = %.1f", len(counts), chiSquared)
	}
}

func TestHugeSpacesAreNotListed(t *testing.T) {
	for _, space := range []Space{
		{Dims: cube(20, 4), Valid: func(p Point) bool { return p[0] > 0 }},
		{Dims: cube(20, 4), Valid: func(p Point) bool { return hash(p)%10_000 == 0 }},
		{Dims: cube(40, 5)},
	} {
		for _, name := range Names() {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			all := drain(t, mustNew(t, name, space, 1), space, 24, rough)
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; len(all) != 24 || allocated > 100e6 {
				t.Errorf("%s allocated %d bytes for %d points", name, allocated, len(all))
			}
		}
	}
}

func TestLongSearchKeepsASmallModel(t *testing.T) {
	space := Space{Dims: cube(6, 5)}
	m := mustNew(t, Model, space, 1).(*model)
	past := mustNew(t, Random, space, 2).Ask(3000)
	for _, p := range past {
		m.Tell(p, rough(p))
	}
	batch := append(m.Ask(1000), m.Ask(1)...)
	if len(batch) != 1001 || len(m.process.x) > 2*capacity || len(m.candidates) > maxCandidates {
		t.Errorf("%d points from a model of %d with %d candidates", len(batch), len(m.process.x), len(m.candidates))
	}
	if slices.ContainsFunc(past, func(p Point) bool { return slices.Equal(p, batch[0]) }) {
		t.Errorf("%v was told, and then proposed", batch[0])
	}
}

func TestTheSeedFixesTheProposals(t *testing.T) {
	pr := flagProblem(1, 0.005)
	_, first := pr.solve(t, Model, 1, 30)
	_, other := pr.solve(t, Model, 2, 30)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, again := pr.solve(t, Model, 1, 30)
	if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
		t.Error("the proposals do not follow from the seed")
	}
}

func TestGradientMatchesDifferences(t *testing.T) {
	x, y := [][]float64{{0, 0}, {0.5, 2}, {1, 0}}, []float64{-1, 0.3, 0.9}
	likelihood := func(logs []float64) (sum float64) {
		g := process{kernel: kernelOf(logs)}
		for _, at := range x {
			g.add(at)
		}
		g.observe(y)
		for i, w := range g.whitened {
			sum -= w*w/2 + math.Log(g.factor[i][i])
		}
		return sum
	}
	logs := []float64{-0.5, -1, 0.2, -2}
	for i, got := range kernelOf(logs).gradient(x, y) {
		moved := slices.Clone(logs)
		moved[i] += 1e-6
		if want := (likelihood(moved) - likelihood(logs)) / 1e-6; math.Abs(got-want) > 1e-4 {
			t.Errorf("derivative %d is %g, want %g", i, got, want)
		}
	}
}
