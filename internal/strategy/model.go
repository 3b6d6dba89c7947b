package strategy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	initialPoints = 10  // points proposed before there is a model
	capacity      = 224 // the most trials that a model is fitted to, which bounds its work
)

// A trial is a point that was proposed or told.
type trial struct {
	point Point
	x     []float64
	cost  float64 // NaN until told
}

// A model proposes the points of greatest expected improvement under a
// Gaussian process.
type model struct {
	*tracker
	rng      *rand.Rand
	random   order
	features []feature

	trials  map[string]*trial
	told    []*trial           // in the order told
	firstAt map[float64]*trial // by cost
	inert   []int              // for each feature, how often it differed between trials of equal cost

	process    *process
	rows       []*trial // the points of process; before there is one, all trials
	refitAt    int      // a length of told
	candidates []*candidate
	considered map[string]bool
}

func newModel(space Space, rng *rand.Rand) *model {
	m := &model{tracker: newTracker(space), rng: rng, random: space.shuffled(rng), features: features(space.Dims),
		trials: map[string]*trial{}, firstAt: map[float64]*trial{}, refitAt: initialPoints}
	m.inert = make([]int, len(m.features))
	return m
}

func (m *model) Ask(n int) []Point {
	batch := m.starts(n)
	for _, p := range batch {
		m.enter(p)
	}
	if len(batch) >= n {
		return batch
	}
	// Costs that are all equal say nothing of where to go.
	if len(m.told) >= m.refitAt && len(m.firstAt) > 1 {
		m.refit()
	}
	if m.process != nil {
		m.process.observe(m.scores(m.rows))
	}
	for len(batch) < n {
		p := m.propose()
		if p == nil {
			break
		}
		batch = append(batch, m.take(p))
		m.enter(p)
	}
	return batch
}

func (m *model) propose() Point {
	var p Point
	if m.process != nil && len(m.rows) < 2*capacity {
		p = m.mostPromising()
	} else {
		p = m.sparse()
	}
	if p == nil {
		p = m.next(m.random)
	}
	return p
}

// enter returns the trial of p, which it makes if need be.
func (m *model) enter(p Point) *trial {
	t := m.trials[p.key()]
	if t == nil {
		t = &trial{point: m.take(p), x: locate(m.features, p), cost: math.NaN()}
		m.trials[p.key()] = t
		if m.process != nil && len(m.rows) >= 2*capacity {
			m.refitAt = 0
			return t
		}
		m.rows = append(m.rows, t)
		if m.process != nil {
			m.process.add(t.x)
		}
	}
	return t
}

func (m *model) Tell(p Point, cost float64) {
	if !(cost > 0) {
		cost = math.Inf(1)
	}
	t := m.enter(p)
	if math.IsNaN(t.cost) {
		m.told = append(m.told, t)
	}
	t.cost = cost
	sameCost := m.firstAt[cost]
	if sameCost == nil {
		m.firstAt[cost] = t
	} else if !math.IsInf(cost, 1) {
		for i := range m.inert {
			if t.x[i] != sameCost.x[i] {
				m.inert[i]++
			}
		}
	}
}

// refit makes a new process, with a kernel fitted anew, and new candidates.
func (m *model) refit() {
	m.refitAt = len(m.told) + min(max(5, len(m.told)/8), capacity/2)
	ranked := slices.Clone(m.told)
	slices.SortStableFunc(ranked, func(a, b *trial) int { return cmp.Compare(a.cost, b.cost) })
	distinct := slices.CompactFunc(slices.Clone(ranked), func(a, b *trial) bool { return a.cost == b.cost })
	rows := m.trainingSet(ranked, distinct)
	x := make([][]float64, len(rows))
	for i, t := range rows {
		x[i] = t.x
	}
	m.process = &process{kernel: fit(m.prior(), x, m.scores(rows))}
	for _, t := range m.rows {
		if math.IsNaN(t.cost) && len(rows) < capacity*3/2 {
			rows = append(rows, t)
		}
	}
	m.rows = rows
	for _, t := range rows {
		m.process.add(t.x)
	}
	m.gather(distinct)
}

// trainingSet picks the trials to fit to. If there are too many, half of those picked are
// the best with distinct costs, and the rest are a random sample.
func (m *model) trainingSet(ranked, distinct []*trial) []*trial {
	if len(ranked) <= capacity {
		return ranked
	}
	rows := slices.Clone(distinct[:min(len(distinct), capacity/2)])
	for _, i := range m.rng.Perm(len(ranked)) {
		if len(rows) < capacity && !slices.Contains(rows, ranked[i]) {
			rows = append(rows, ranked[i])
		}
	}
	return rows
}

// prior returns the priors of the hyperparameters. They assume that two random points are somewhat
// correlated however many features there are, that few flags matter, and that a flag which has left
// a binary unchanged matters least.
func (m *model) prior() []logPrior {
	var prior []logPrior
	for i, f := range m.features {
		b := logPrior{math.Log(1.5 / float64(len(m.features))), 1}
		if f.flag {
			b = logPrior{math.Log(1/float64(len(m.features))) - math.Log1p(float64(m.inert[i])), 2}
		}
		prior = append(prior, b)
	}
	return append(prior, logPrior{0, 1}, logPrior{math.Log(0.01), 1.5})
}

// scores returns the normal scores of the costs' ranks, NaN for a trial not yet
// told. Ranks make failures and very slow points harmless. Equal costs count
// once, as they are one measurement.
func (m *model) scores(trials []*trial) []float64 {
	var costs []float64
	for _, t := range trials {
		if !math.IsNaN(t.cost) {
			costs = append(costs, t.cost)
		}
	}
	slices.Sort(costs)
	costs = slices.Compact(costs)
	scores := make([]float64, len(trials))
	for i, t := range trials {
		scores[i] = math.NaN()
		if rank, ok := slices.BinarySearch(costs, t.cost); ok {
			scores[i] = distuv.UnitNormal.Quantile((float64(rank) + 0.5) / float64(len(costs)))
		}
	}
	return scores
}
