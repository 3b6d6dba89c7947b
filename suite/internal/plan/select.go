package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// Select returns the kernels whose names match any of the patterns and that
// have any of the tags. An empty list rules out none.
func Select(s *spec.Suite, patterns, tags []string) ([]*spec.Kernel, error) {
	kernels, err := selectByName(s, patterns)
	if err != nil || len(tags) == 0 {
		return kernels, err
	}
	var known []string
	for _, k := range s.Kernels {
		known = append(known, k.Tags...)
	}
	slices.Sort(known)
	for _, tag := range tags {
		if !slices.Contains(known, tag) {
			return nil, fmt.Errorf("--tag %q: no kernel has it; the suite's tags are [%s], "+
				"and a kernel's table sets them with tags = [...]", tag, strings.Join(slices.Compact(known), ", "))
		}
	}
	kernels = slices.DeleteFunc(slices.Clone(kernels), func(k *spec.Kernel) bool {
		return !slices.ContainsFunc(k.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
	})
	if len(kernels) == 0 {
		return nil, fmt.Errorf("no kernel that --kernel names has the tag %s; drop one of the two",
			strings.Join(tags, " or "))
	}
	return kernels, nil
}

// CheckPattern returns an error for a value of --kernel that path.Match cannot take.
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("--kernel %q is no pattern; use a name, with * for any text", pattern)
	}
	return nil
}

func selectByName(s *spec.Suite, patterns []string) ([]*spec.Kernel, error) {
	if len(patterns) == 0 {
		return s.Kernels, nil
	}
	var names []string
	for _, k := range s.Kernels {
		names = append(names, k.Name)
	}
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		if err := CheckPattern(pattern); err != nil {
			return nil, err
		}
		matched := false
		for _, name := range names {
			if ok, _ := path.Match(pattern, name); ok || name == pattern {
				chosen[name], matched = true, true
			}
		}
		if !matched {
			return nil, fmt.Errorf("--kernel %q matches no kernel; the suite has %s",
				pattern, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Kernels), func(k *spec.Kernel) bool { return !chosen[k.Name] }), nil
}
