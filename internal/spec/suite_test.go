package spec

import "testing"

func TestPosLeavesOutAnUnknownLine(t *testing.T) {
	for pos, want := range map[Pos]string{{"suite.toml", 14}: "suite.toml:14", {"suite.toml", 0}: "suite.toml"} {
		if got := pos.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
