package history

import (
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestEachModelOfCardHasItsOwnSeries(t *testing.T) {
	db := must(Create(filepath.Join(t.TempDir(), "history.db")))
	defer db.Close()
	for n, c := range []struct {
		result.Device
		want string
	}{
		{result.Device{}, "gfx942"},
		{result.Device{ComputeUnits: 304}, "gfx942"},
		{result.Device{Board: "MI300X", ComputeUnits: 304, PCI: "0000:03:00.0"}, "gfx942"},
		{result.Device{Board: "MI325X", ComputeUnits: 304}, "gfx942 (MI325X, 304 CUs)"},
		{result.Device{Board: "MI300X", ComputeUnits: 38}, "gfx942 (MI300X, 38 CUs)"},
		{result.Device{Board: "MI300X", ComputeUnits: 304, PCI: "0000:c1:00.0"}, "gfx942"},
		{result.Device{Board: "MI325X", ComputeUnits: 304}, "gfx942 (MI325X, 304 CUs)"},
		{result.Device{}, "gfx942"},
	} {
		run := night(n, 1)
		run.Device = c.Device
		run.Device.Name, run.Device.Kind = "gfx942", "gpu"
		_, _, err := db.Add(must(Load(folder(t, run))), "")
		check(t, err)
		if got := must(db.Find("latest")).Device; got != c.want {
			t.Errorf("night %d is filed under %q, want %q", n, got, c.want)
		}
	}
	if series := must(db.Series(must(db.List()), nil)); len(series) != 6 || len(series[0].Points) != 5 {
		t.Errorf("got %d series, want 2 on each of 3 cards, and 5 points in the first", len(series))
	}
}
