// Package objective knows the objectives that a build alone can tell, with no device.
package objective

import (
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

type static struct {
	name   result.Objective
	figure func(*result.Resources) *int
}

var statics = []static{
	{result.Registers, func(r *result.Resources) *int { return r.Registers }},
	{result.Spills, func(r *result.Resources) *int { return r.Spills }},
	{result.CodeSize, func(r *result.Resources) *int { return r.CodeBytes }},
	{result.Occupancy, func(r *result.Resources) *int { return r.Occupancy }},
}

func index(o result.Objective) int {
	return slices.IndexFunc(statics, func(s static) bool { return s.name == o })
}

// IsStatic reports whether o needs no device.
func IsStatic(o result.Objective) bool { return index(o) >= 0 }

// Static returns the names of the objectives that need no device.
func Static() (names []string) {
	for _, s := range statics {
		names = append(names, string(s.name))
	}
	return names
}

// StaticNames lists them as "a, b or c".
func StaticNames() string { return wording.Or(Static()) }

// Default returns the objective of a run that only builds for some targets, or that has a device if there are none.
func Default(targets []string) result.Objective {
	if len(targets) > 0 {
		return result.Registers
	}
	return result.Time
}

// Figure returns the figure that o stands for, or nil if it is unknown. r may be nil.
func Figure(r *result.Resources, o result.Objective) *int {
	if r == nil || !IsStatic(o) {
		return nil
	}
	return statics[index(o)].figure(r)
}
