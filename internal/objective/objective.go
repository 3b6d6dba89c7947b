// Package objective describes the static objectives: those that are read from a build, with no device.
package objective

import (
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Static returns the names of the objectives that need no device. Figure has an entry for each.
func Static() []string {
	return []string{string(result.Registers), string(result.Spills), string(result.CodeSize), string(result.Occupancy)}
}

// IsStatic reports whether o needs no device.
func IsStatic(o result.Objective) bool { return slices.Contains(Static(), string(o)) }

// StaticNames lists the static objectives as "a, b or c".
func StaticNames() string { return wording.Or(Static()) }

// Default returns the default objective: registers for a run that only builds for targets, and otherwise time.
func Default(targets []string) result.Objective {
	if len(targets) > 0 {
		return result.Registers
	}
	return result.Time
}

// Figure returns the figure that o stands for, or nil if it is unknown. r may be nil.
func Figure(r *result.Resources, o result.Objective) *int {
	if r == nil {
		return nil
	}
	return map[result.Objective]*int{
		result.Registers: r.Registers, result.Spills: r.Spills,
		result.CodeSize: r.CodeBytes, result.Occupancy: r.Occupancy,
	}[o]
}
