// Package stats holds the statistics that measuring, reports and trends must compute alike.
package stats

import "slices"

// Median returns the middle value, or the mean of the two middle values. values must not be empty.
func Median[T int64 | float64](values []T) float64 {
	sorted := append(make([]T, 0, 64), values...) // a short list stays on the stack
	slices.Sort(sorted)
	return (float64(sorted[(len(sorted)-1)/2]) + float64(sorted[len(sorted)/2])) / 2
}
