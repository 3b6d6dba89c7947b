package replay

import (
	"flag"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/clgap/clgap/internal/strategy"
)

var (
	folder = flag.String("spaces", "", "a folder of recorded spaces, *.csv.gz, for BenchmarkScores")
	seeds  = flag.Int("seeds", 12, "how many seeds BenchmarkScores tries")
)

// BenchmarkScores scores each strategy by the optimum over the best time found
// within 50, 100 and 200 evaluations: the median over seeds, then the mean over spaces.
//
//	go test ./cmd/clgap/internal/replay -run '^$' -bench Scores -v -spaces FOLDER
func BenchmarkScores(b *testing.B) {
	if *folder == "" {
		b.Skip("no recorded spaces: name a folder of *.csv.gz with -spaces")
	}
	paths, _ := filepath.Glob(filepath.Join(*folder, "*.csv.gz"))
	if len(paths) == 0 || *seeds < 1 {
		b.Fatalf("%d files *.csv.gz in %s and %d seeds: nothing to score", len(paths), *folder, *seeds)
	}
	for _, name := range strategy.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var mean [4]float64
				for _, path := range paths {
					figures := score(b, path, name)
					b.Logf("%s: %.3f", filepath.Base(path), figures)
					for i, f := range figures {
						mean[i] += f / float64(len(paths))
					}
				}
				for i, unit := range []string{"at-50", "at-100", "at-200", "cpu-s/search"} {
					b.ReportMetric(mean[i], unit)
				}
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// score returns the three median scores on one space, and the CPU seconds of a search.
func score(b *testing.B, path, name string) []float64 {
	space, err := Read(path)
	if err != nil {
		b.Fatal(err)
	}
	var scores [3][]float64
	began := cpuSeconds(b)
	for seed := range uint64(*seeds) {
		trace, err := space.Search(b.Context(), name, 200, seed)
		if err != nil {
			b.Fatal(err)
		}
		for i, n := range []int{50, 100, 200} {
			scores[i] = append(scores[i], reached(space, trace[:min(n, len(trace))]))
		}
	}
	var figures []float64
	for _, s := range scores {
		slices.Sort(s)
		figures = append(figures, (s[(len(s)-1)/2]+s[len(s)/2])/2)
	}
	return append(figures, (cpuSeconds(b)-began)/float64(*seeds))
}

func cpuSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
