package history

import (
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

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

func TestTheListFitsATerminalAndGivesASetUpOnce(t *testing.T) {
	e := Entry{Run: 1000, Commit: strings.Repeat("a", 40), Device: "a device with a name of some length",
		Driver: "a driver with a long version", Compilers: "llvm: clang 22.1.8; vendor: the driver's compiler"}
	var b strings.Builder
	check(t, WriteList(&b, []Entry{e, e}, "table"))
	for line := range strings.SplitSeq(b.String(), "\n") {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("this line is too wide: %s", line)
		}
	}
	if got := strings.Count(b.String(), e.Driver); got != 1 {
		t.Errorf("the driver is named %d times:\n%s", got, &b)
	}
}
