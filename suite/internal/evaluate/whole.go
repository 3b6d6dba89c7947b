package evaluate

import (
	"context"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// Whole builds the variants of one file for one target, and returns a row of results for each kernel
// that it finds. A file that no variant can build has one row. unread has the error of each variant whose
// sources could not be read. The variants are built in turn and in a random order, so that their times compare.
func Whole(ctx context.Context, variants []*Variant, unread []error) (rows [][]Result, _ error) {
	wholes := make([]Result, len(variants))
	kernels := make([]map[string]Result, len(variants))
	for _, i := range rand.Perm(len(variants)) {
		v := variants[i]
		if unread[i] != nil {
			wholes[i].Record = v.Planned
			wholes[i].Record.Status, wholes[i].Record.Detail = result.BuildFailed, unread[i].Error()
			continue
		}
		a, found, err := v.Source.BuildWhole(ctx)
		if err != nil {
			return nil, err
		}
		wholes[i], kernels[i] = assemble(v, a, runners.Outcome{}, nil), map[string]Result{}
		for _, k := range found {
			own := wholes[i]
			if own.Record.Build.Resources, own.Files = k.Resources, map[string][]byte{}; k.Listing != nil {
				own.Files["kernel.s"] = k.Listing
			}
			kernels[i][k.Name] = own
		}
	}
	var names []string
	for _, found := range kernels {
		names = slices.AppendSeq(names, maps.Keys(found))
	}
	if len(names) == 0 && slices.ContainsFunc(wholes, func(r Result) bool { return r.Record.Status != result.OK }) {
		file := filepath.Base(variants[0].Planned.File)
		names = []string{strings.TrimSuffix(file, filepath.Ext(file))}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		rows = append(rows, rowOf(name, wholes, kernels))
	}
	return rows, nil
}

// rowOf returns each variant's result for a kernel. The first kernel of a binary takes the binary and its log along.
func rowOf(name string, wholes []Result, kernels []map[string]Result) (row []Result) {
	for i := range wholes {
		res, found := kernels[i][name]
		whole := &wholes[i]
		if found {
			maps.Copy(res.Files, whole.Files)
			res.Record.Build.Log, res.Record.Warnings = whole.Record.Build.Log, whole.Record.Warnings
			whole.Files, whole.Record.Build.Log, whole.Record.Warnings = nil, "", nil
		} else if res = *whole; res.Record.Status == result.OK {
			res.Files, res.Record.Status, res.Record.Detail = nil, result.Unsupported, "this build has no such kernel"
			if len(kernels[i]) == 0 {
				res.Record.Detail = "the file builds, and has no kernel"
			}
		}
		rec := &res.Record
		rec.Kernel, rec.ID, rec.Baseline = name, digest.Of(rec.ID, name)[:12], digest.Of(rec.Baseline, name)[:12]
		row = append(row, res)
	}
	return row
}
