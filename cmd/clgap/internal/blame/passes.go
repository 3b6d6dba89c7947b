package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An invocation is one run of a pass that LLVM may skip.
type invocation struct {
	index      int // from 1
	pass, unit string
}

var bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \((\d+)\) (.+?) on (.*)`)

func invocationsIn(log string) (all []invocation) {
	for _, m := range bisectLine.FindAllStringSubmatch(log, -1) {
		index, _ := strconv.Atoi(m[1]) // it matched \d+
		all = append(all, invocation{index, m[2], m[3]})
	}
	return all
}

// invocations lists the passes of a build, as far as it gets.
func (c *Case) invocations(ctx context.Context, b *build) ([]invocation, error) {
	p, err := c.make(ctx, b.recipe(limitTo(-1)))
	return invocationsIn(p.log), err
}

// canDisable reports whether a build's LLVM can switch a pass off by its name.
func (c *Case) canDisable(ctx context.Context, b *build) (bool, error) {
	p, err := c.make(ctx, b.recipe(disable("none")))
	return !strings.Contains(p.log, "Unknown command line argument"), err
}

// A culprit is a pass, with LLVM's options for a build that has the symptom and for one that lacks it.
type culprit struct {
	invocation    // its index is 0 if the pass is blamed as a whole
	with, without []string
	// confirmation says how the answer was confirmed. It is empty if it was not.
	confirmation string
}

// findPass returns the pass that is to blame, or nil.
func (c *Case) findPass(ctx context.Context) (*culprit, error) {
	passes, err := c.invocations(ctx, c.bad)
	if err != nil || len(passes) == 0 {
		c.note("The build runs no pass that LLVM can skip.")
		return nil, err
	}
	canDisable, err := c.canDisable(ctx, c.bad)
	if err != nil {
		return nil, err
	}
	var first *culprit
	if isFailure := c.kind == crash || c.kind == wrong; isFailure || !canDisable {
		if first, err = c.bisect(ctx, passes); err != nil || !canDisable {
			return first, err
		}
	}
	if first != nil { // the first pass to show a failure may only have opened the way for a later one
		if found, err := c.confirm(ctx, first.pass); err != nil {
			return nil, err
		} else if found != nil {
			found.invocation = first.invocation
			return found, nil
		}
		c.note("The failure first shows after %s on %s, but switching that pass off does not cure it.",
			first.pass, first.unit)
	}
	return c.disableEach(ctx, passes)
}

// bisect finds the first invocation after which the symptom shows, when all later ones are skipped.
func (c *Case) bisect(ctx context.Context, passes []invocation) (*culprit, error) {
	at, err := c.truncated(ctx, passes)
	if at == nil {
		return nil, err
	}
	if shows, _, err := at(0); err != nil {
		return nil, err
	} else if shows {
		c.note("It also shows when every pass that LLVM can skip is skipped.")
		if bare := c.probes[len(c.probes)-1]; c.kind == wrong && bare.Detail != c.probes[0].Detail {
			c.note("But it then fails in another way, which may hide the pass: %s. "+
				"If that is only rounding, widen the buffer's check and run again.", bare.Detail)
		}
		return nil, nil
	}
	low, high := 0, len(passes)
	for high-low > 1 {
		middle := (low + high) / 2
		shows, _, err := at(middle)
		if err != nil {
			return nil, err
		}
		if shows {
			high = middle
		} else {
			low = middle
		}
	}
	found := &culprit{invocation: passes[low], with: []string{limitTo(high)}, without: []string{limitTo(low)}}
	shows, _, afterErr := at(high)
	_, isCured, beforeErr := at(low)
	if shows && isCured {
		found.confirmation = "Built again, it shows if the passes stop after that one, and not if they stop before it."
	}
	return found, errors.Join(afterErr, beforeErr)
}

// truncated returns a function that judges the build with only its first n passes. Such code is worse
// than the baseline's anyway. So a time or a figure is compared with that of the baseline at the same point.
func (c *Case) truncated(ctx context.Context, passes []invocation) (func(n int) (shows, isCured bool, _ error), error) {
	var theirs []invocation
	if c.kind == slower || c.kind == worse {
		var err error
		if c.good == nil || c.good.major() != c.bad.major() {
			c.note("%s cannot switch single passes off, and the baseline has other passes; use LLVM 22 or later.",
				c.bad.tools.Version)
			return nil, nil
		} else if theirs, err = c.invocations(ctx, c.good); err != nil {
			return nil, err
		}
	}
	return func(n int) (bool, bool, error) {
		recipes := []recipe{c.bad.recipe(limitTo(n))}
		if theirs != nil {
			recipes = append(recipes, c.good.recipe(limitTo(samePoint(passes[:n], theirs))))
		}
		p, err := c.probe(ctx, recipes...)
		if err != nil {
			return false, false, err
		} else if theirs == nil {
			return p[0].Shows, c.cures(p[0], nil), nil
		}
		return c.between(p[0].Value, p[1].Value) > c.gap/2, c.cures(p[0], p[1].Value), nil
	}, nil
}

// samePoint returns how many of theirs have run when ours have: up to the last of ours that they have too.
func samePoint(ours, theirs []invocation) (n int) {
	places := map[[2]string][]int{}
	for i, in := range theirs {
		key := [2]string{in.pass, in.unit}
		places[key] = append(places[key], i+1)
	}
	for _, in := range ours {
		if key := [2]string{in.pass, in.unit}; len(places[key]) > 0 {
			n, places[key] = places[key][0], places[key][1:]
		}
	}
	return n
}

// indispensable matches the passes that are never switched off: the one that runs the inliner and most of
// the optimiser within it, and those that bring loops into the form without which later passes go wrong.
var indispensable = regexp.MustCompile(`^(scc-oz-module-inliner|inliner-(wrapper|ml-advisor)|lcssa$|loop-simplify$)`)

// suspects returns what to switch off: each pass, the latest first, and then each pair in which
// one's name holds the other's. Those, such as loop-unroll and loop-unroll-full, do each other's work.
func suspects(passes []invocation) (names []string) {
	for _, in := range slices.Backward(passes) {
		if !slices.Contains(names, in.pass) && !indispensable.MatchString(in.pass) {
			names = append(names, in.pass)
		}
	}
	singles := slices.Clip(names)
	for _, short := range singles {
		for _, long := range singles {
			if long != short && strings.Contains(long, short) {
				names = append(names, short+","+long)
			}
		}
	}
	return names
}

// mostConfirmed is how many of the passes that cure the symptom get a second look.
const mostConfirmed = 4

// disableEach switches off each pass in turn. Of those that cure the symptom it prefers the one that comes closest
// to the baseline, and then the latest, since an earlier one tends to be what prepares the code for it.
func (c *Case) disableEach(ctx context.Context, passes []invocation) (*culprit, error) {
	names := suspects(passes)
	var recipes []recipe
	for _, name := range names {
		recipes = append(recipes, c.bad.recipe(disable(name)))
	}
	probes, err := c.probe(ctx, recipes...)
	if err != nil {
		return nil, err
	}
	reference := c.value(c.Baseline)
	var curing []int
	for i, p := range probes {
		if c.cures(p, reference) {
			curing = append(curing, i)
		}
	}
	distance := func(i int) float64 {
		if probes[i].sha256 == c.Baseline.Build.SHA256 {
			return -1
		}
		return math.Abs(c.between(probes[i].Value, reference))
	}
	slices.SortStableFunc(curing, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	for n, i := range curing[:min(len(curing), mostConfirmed)] {
		if found, err := c.confirm(ctx, names[i]); found != nil || err != nil {
			for _, other := range curing[n+1:] {
				if !strings.Contains(names[other], ",") {
					c.others = append(c.others, names[other])
				}
			}
			return found, err
		}
	}
	c.note("Each pass was switched off in turn, and none accounts for it alone.")
	return nil, nil
}

// confirm measures the build without a pass again. A pass that costs the baseline as much explains no gap.
func (c *Case) confirm(ctx context.Context, pass string) (*culprit, error) {
	recipes := []recipe{c.bad.recipe(disable(pass))}
	if c.good != nil && c.gap > 0 {
		recipes = append(recipes, c.good.recipe(disable(pass)))
	}
	p, err := c.probe(ctx, recipes...)
	if err != nil || !c.cures(p[0], c.value(c.Baseline)) {
		return nil, err
	}
	if len(p) > 1 && p[1].Value != nil && !c.cures(p[0], p[1].Value) {
		c.note("Switching %s off helps, but it helps the baseline too.", pass)
		return nil, nil
	}
	found := &culprit{invocation: invocation{pass: pass}, without: []string{disable(pass)}}
	which, outcome := "that pass", "the failure is gone"
	if strings.Contains(pass, ",") {
		which = strings.Replace(pass, ",", " and ", 1) + ", which do each other's work,"
	}
	if v := p[0].Value; v != nil {
		outcome = "it " + c.words(v)
	}
	found.confirmation = fmt.Sprintf("With only %s switched off, %s.", which, outcome)
	return found, nil
}
