package history

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/internal/trend"
)

// The file stands for what users have stored, and is never made again. Its second run was timed beside its first.
func TestStoredPairsOpen(t *testing.T) {
	file := filepath.Join(t.TempDir(), DefaultFile)
	check(t, os.WriteFile(file, must(os.ReadFile("testdata/v1-pairs.db")), 0o600))
	db := must(Open(file))
	defer db.Close()
	want := map[string]float64{"vendor": 5.50, "llvm": 3.70}
	for _, s := range must(db.Series(must(db.List()), nil)) {
		if s.Metric != trend.Time {
			continue
		}
		pair := s.Points[1].Pair
		if !pair.Since.Equal(s.Points[0].Time) || math.Abs(pair.Ratio-want[s.Compiler]) > 0.01 || len(s.Changes) != 1 {
			t.Errorf("%s has the pair %+v and the changes %+v", s.Compiler, pair, s.Changes)
		}
		delete(want, s.Compiler)
	}
	if len(want) > 0 {
		t.Errorf("no series of times for %v", want)
	}
}
