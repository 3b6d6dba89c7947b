package blame

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// The stages of a compiler, in their order.
const (
	frontEnd = iota
	library
	optimiser
	backEnd
)

var stageNames = [...]string{"front end", "library", "optimiser", "back end"}

// A crossing names the build that does each stage.
type crossing [len(stageNames)]*build

func (x crossing) recipe() recipe {
	var parts []string
	for stage, b := range x {
		parts = append(parts, stageNames[stage]+" of "+b.tools.Name)
	}
	builtins, _ := x[library].library()
	_, front := x[frontEnd].library()
	bitcode := []string{"-c", "-emit-llvm", "-o"}
	return recipe{strings.Join(parts, ", "), x[library].dir, append([][]string{
		slices.Concat(front, builtins, noPasses, bitcode, []string{"clgap-front.bc"}),
		slices.Concat(x[optimiser].forIR(), noPasses[2:], []string{"clgap-front.bc"},
			bitcode, []string{"clgap-opt.bc"}),
	}, x[backEnd].finish(slices.Concat(x[backEnd].forIR(), noPasses, []string{"clgap-opt.bc"}))...)}
}

// findStage says where two compilers differ, or returns "" if they are the same or it cannot tell. It starts with
// the baseline's stages, and replaces them one by one, in an order in which no compiler reads a newer one's IR.
func (c *Case) findStage(ctx context.Context) (string, error) {
	if c.good == nil || c.Baseline.Status != result.OK {
		return "", nil
	}
	sameLibrary := maps.Equal(c.good.tools.LibraryFiles, c.bad.tools.LibraryFiles)
	switch {
	case sameLibrary && c.good.tools.Path == c.bad.tools.Path:
		return "", nil
	case c.good.isLLC() && c.bad.isLLC():
		return stageNames[backEnd], nil
	case c.good.isLLC() || c.bad.isLLC():
		return "", nil
	}
	order := []int{backEnd, optimiser, frontEnd, library}
	if c.bad.major() < c.good.major() {
		slices.Reverse(order)
	}
	x := crossing{c.good, c.good, c.good, c.good}
	recipes, stages := []recipe{x.recipe()}, []string{""}
	for _, stage := range order {
		if stage == library && sameLibrary {
			continue
		}
		if x[stage] = c.bad; sameLibrary {
			x[library] = x[frontEnd]
		}
		recipes, stages = append(recipes, x.recipe()), append(stages, stageNames[stage])
	}
	probes, err := c.probe(ctx, recipes...)
	for i, p := range probes {
		switch {
		case p.Shows && i > 0:
			return stages[i], nil
		case p.Shows:
			c.note("The stage is unknown: built in stages, the baseline shows it too.")
			return "", nil
		case p.Status != result.OK:
			c.note("The stage is unknown: with the %s, the build ends as %s. %s", p.Build, p.Status, signature(p.log))
			return "", nil
		}
	}
	c.note("The stage is unknown: built in stages, the variant does not show it.")
	return "", err
}
