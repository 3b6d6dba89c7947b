package history

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/suite/result"
)

// A variant gathers its series while the points are read.
type variant struct {
	name   trend.Series
	points map[string][]trend.Point // by metric
}

// Series returns the series of the given runs, as List orders them, with their
// changes. With globs, it keeps to the kernels that match one.
func (db *DB) Series(runs []Entry, globs []string) ([]trend.Series, error) {
	variants, err := db.variants(globs)
	if err != nil {
		return nil, err
	}
	pairs, err := db.pairs()
	if err != nil {
		return nil, err
	}
	order := map[int]int{}
	for i, e := range runs {
		order[e.Run] = i
	}
	var (
		run, id                                 int64
		status                                  string
		ns, ratio, registers, spills, occupancy sql.NullFloat64
		setup                                   trend.Setup
	)
	fields := []any{&run, &id, &status, &ns, &ratio, &registers, &spills, &occupancy,
		&setup.Toolchain, &setup.Binary, &setup.Inputs, &setup.Launch}
	const columns = "run, variant, status, time_ns, ratio, registers, spills, occupancy, " +
		"toolchain, binary, inputs, launch"
	err = db.each("SELECT "+columns+" FROM points", fields, func() {
		i, listed := order[int(run)]
		v := variants[id]
		if !listed || v == nil {
			return
		}
		e := runs[i]
		setup.Driver = e.Driver
		p := trend.Point{Run: e.Run, Time: e.Started, Commit: e.Commit, Status: result.Status(status),
			Ratio: ratio.Float64, Setup: setup, Pair: pairs[pairKey{e.Run, v.name.ID}]}
		if v.name.Device != "" {
			v.add(trend.Time, p, ns)
			return
		}
		// Only the series of registers includes failed builds, so that each failure is reported once.
		v.add(trend.Registers, p, registers)
		if p.Status == result.OK && spills.Valid {
			v.add(trend.Spills, p, spills)
		}
		if p.Status == result.OK && occupancy.Valid {
			v.add(trend.Occupancy, p, occupancy)
		}
	})
	if err != nil {
		return nil, err
	}
	all := []trend.Series{}
	for _, id := range slices.Sorted(maps.Keys(variants)) {
		for _, metric := range []string{trend.Time, trend.Registers, trend.Spills, trend.Occupancy} {
			s := variants[id].name
			if s.Metric, s.Points = metric, variants[id].points[metric]; len(s.Points) > 0 {
				slices.SortFunc(s.Points, func(a, b trend.Point) int { return order[a.Run] - order[b.Run] })
				s.Detect()
				all = append(all, s)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b trend.Series) int {
		return cmp.Or(cmp.Compare(a.Device, b.Device), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Kernel, b.Kernel))
	})
	return all, nil
}

func (v *variant) add(metric string, p trend.Point, value sql.NullFloat64) {
	if p.Status == result.OK {
		p.Value = value.Float64
	}
	v.points[metric] = append(v.points[metric], p)
}

// variants returns the variants whose kernels match a glob, by id. A glob that
// matches nothing is an error, since --fail-within would then always pass.
func (db *DB) variants(globs []string) (map[int64]*variant, error) {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("--kernel %q: %w; use *, ? and [a-z]", glob, err)
		}
	}
	variants, used := map[int64]*variant{}, map[string]bool{}
	var id int64
	var s trend.Series
	err := db.each("SELECT id, variant, device, target, kernel, params, compiler, flags FROM variants",
		[]any{&id, &s.ID, &s.Device, &s.Target, &s.Kernel, &s.Params, &s.Compiler, &s.Flags}, func() {
			wanted := len(globs) == 0
			for _, glob := range globs {
				if match, _ := path.Match(glob, s.Kernel); match { // the pattern was checked above
					wanted, used[glob] = true, true
				}
			}
			if wanted {
				variants[id] = &variant{s, map[string][]trend.Point{}}
			}
		})
	if err != nil {
		return nil, err
	}
	for _, glob := range globs {
		if !used[glob] {
			return nil, fmt.Errorf("no kernel in %s matches %q; `clgap history trend` lists them all", db.path, glob)
		}
	}
	return variants, nil
}

// Regressions counts the regressions that became certain in one of the last n runs.
func Regressions(series []trend.Series, runs []Entry, n int) (count int) {
	recent := map[int]bool{}
	for _, e := range runs[max(0, len(runs)-n):] {
		recent[e.Run] = true
	}
	for _, s := range series {
		for _, c := range s.Changes {
			if c.Regression && recent[s.Points[c.Found].Run] {
				count++
			}
		}
	}
	return count
}
