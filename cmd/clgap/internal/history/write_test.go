package history

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/suite/result"
)

func TestTheLatestChangeComesFirstWithinAMinuteToo(t *testing.T) {
	s := trend.Series{Kernel: "k", Changes: []trend.Change{{At: 1}, {At: 2}}}
	for i, status := range []result.Status{result.OK, result.Wrong, result.Crashed} {
		s.Points = append(s.Points, trend.Point{Run: i + 1, Time: time.Unix(int64(i), 0), Status: status})
	}
	var b strings.Builder
	check(t, WriteTrend(&b, []trend.Series{s}, "table"))
	if !regexp.MustCompile(`(?s)\nRun 3,.*\nRun 2,`).MatchString(b.String()) {
		t.Errorf("want run 3 before run 2:\n%s", &b)
	}
}
