package tune

import (
	"fmt"

	"github.com/clgap/clgap/internal/strategy"
)

// A proposer is a strategy with a random one as a fallback, for when the
// strategy keeps proposing points whose binaries have been measured already.
type proposer struct {
	strategy.Strategy
	fallback strategy.Strategy
	asked    map[string]bool
}

func newProposer(name string, space strategy.Space, seed uint64) (_ *proposer, err error) {
	p := &proposer{asked: map[string]bool{}}
	if p.Strategy, err = strategy.New(name, space, seed); err != nil {
		return nil, err
	}
	p.fallback, err = strategy.New(strategy.Random, space, ^seed)
	return p, err
}

// ask returns up to n points that neither strategy has given before, and none if the space is exhausted.
func (p *proposer) ask(n int, stuck bool) (points []Point) {
	from := p.Strategy
	if stuck {
		from = p.fallback
	}
	for len(points) == 0 {
		proposed := from.Ask(n)
		if len(proposed) == 0 {
			break
		}
		for _, point := range proposed {
			if name := fmt.Sprint(point); !p.asked[name] {
				p.asked[name], points = true, append(points, point)
			}
		}
	}
	return points
}
