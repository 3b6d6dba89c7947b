package explain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// subject returns the variant to explain, and how many other combinations of params it was chosen from.
func (q Question) subject(run *result.Run) (stock *result.Record, others int, err error) {
	if q.Variant == "" {
		records, err := q.records(run, false)
		if err != nil {
			return nil, 0, err
		}
		return q.choose(run, records)
	}
	switch stock = find(run, func(r *result.Record) bool { return r.ID == q.Variant && q.names(r) }); {
	case stock == nil:
		return nil, 0, fmt.Errorf("the run in %s has no variant %q of %q; "+
			"`clgap report %[1]s --format csv` lists the ids", q.Dir, q.Variant, q.Kernel)
	case stock.Search != nil:
		return nil, 0, fmt.Errorf("%s is a search's winner, which is explained without --variant", q.Variant)
	}
	return stock, 0, nil
}

// names reports whether the question is about a record's kernel. In a build of
// files, it may name the file too, or the file alone, by any end of its path.
func (q Question) names(rec *result.Record) bool {
	end := "/" + filepath.Clean(q.Kernel)
	matches := func(path string) bool { return q.Kernel == path || strings.HasSuffix("/"+path, end) }
	return q.Kernel == rec.Kernel || pin.Name(rec) != rec.Kernel && (matches(rec.File) || matches(pin.Name(rec)))
}

// records returns the records of the question's kernel and target. With anyTarget, it need not name a target.
func (q Question) records(run *result.Run, anyTarget bool) (records []*result.Record, err error) {
	var kernels, targets []string
	for i := range run.Records {
		rec := &run.Records[i]
		if kernels = append(kernels, pin.Name(rec)); !q.names(rec) {
			continue
		}
		target := cmp.Or(rec.Target, run.Device.Target)
		if targets = append(targets, target); q.Target == "" || strings.EqualFold(q.Target, target) {
			records = append(records, rec)
		}
	}
	switch targets = distinct(targets); {
	case len(targets) == 0:
		return nil, fmt.Errorf("the run in %s has no kernel %q; it has [%s]",
			q.Dir, q.Kernel, wording.Shorten(strings.Join(distinct(kernels), ", "), 1000))
	case len(records) == 0 && len(run.Paths) > 0:
		return nil, fmt.Errorf("the run in %s has %q only for [%s]; where its file did not build, name the file",
			q.Dir, q.Kernel, strings.Join(targets, ", "))
	case len(records) == 0:
		return nil, fmt.Errorf("the run in %s has no target %q; it has [%s]",
			q.Dir, q.Target, strings.Join(targets, ", "))
	case len(targets) > 1 && q.Target == "" && !anyTarget:
		return nil, fmt.Errorf("the run in %s has several targets; choose one of %s with --target",
			q.Dir, strings.Join(targets, ", "))
	}
	return records, nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// choose returns the variant to explain: of one compiler with its first set of flags, the combination of
// params with the widest gap. others is the number of its other combinations.
func (q Question) choose(run *result.Run, records []*result.Record) (stock *result.Record, others int, err error) {
	compared := slices.DeleteFunc(slices.Clone(records), func(r *result.Record) bool {
		return r.Search != nil || r.ID == r.Baseline || q.Compiler != "" && r.Compiler != q.Compiler
	})
	if len(compared) == 0 {
		// If the baseline's own compiler was searched, the baseline is the stock variant.
		if i := slices.IndexFunc(records, func(r *result.Record) bool {
			return r.ID == r.Baseline && (q.Compiler == "" || r.Compiler == q.Compiler)
		}); i >= 0 {
			return records[i], 0, nil
		}
		var names []string
		for _, r := range records {
			names = append(names, r.Compiler)
		}
		return nil, 0, fmt.Errorf("the run in %s has no variant of %q to explain; give --compiler one of [%s]",
			q.Dir, q.Kernel, strings.Join(distinct(names), ", "))
	}
	isLLVM := func(r *result.Record) bool { return pin.Tools(run, r).Kind == string(spec.LLVM) }
	first := compared[max(0, slices.IndexFunc(compared, isLLVM))]
	compared = slices.DeleteFunc(compared, func(r *result.Record) bool {
		return r.Compiler != first.Compiler || !slices.Equal(r.Flags, first.Flags)
	})
	byGap := func(a, b *result.Record) int { return cmp.Compare(gap(run, a), gap(run, b)) }
	return slices.MaxFunc(compared, byGap), len(compared) - 1, nil
}

// gap is a variant's time over its baseline's or, if nothing was timed, the ratio of their registers.
// It is -1 for a failed variant.
func gap(run *result.Run, rec *result.Record) float64 {
	base := find(run, func(r *result.Record) bool { return r.ID == rec.Baseline })
	switch {
	case rec.Status != result.OK:
		return -1
	case rec.Comparison != nil:
		return rec.Comparison.Ratio
	case rec.Timing == nil && base != nil:
		own, hasOwn := figure(rec.Build.Resources, result.Registers)
		if other, ok := figure(base.Build.Resources, result.Registers); ok && hasOwn && other > 0 {
			return float64(own) / float64(other)
		}
	}
	return 0
}
