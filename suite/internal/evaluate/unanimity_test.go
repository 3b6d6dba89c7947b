package evaluate

import (
	"strings"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestUnanimityClaimsOnlyWhatItHasSeen(t *testing.T) {
	var details []string
	held := unanimity{done: func(v Result) error {
		details = append(details, v.Record.Detail)
		return nil
	}}
	for _, more := range []bool{true, false} {
		for _, compiler := range []string{"vendor", "llvm"} {
			_ = held.add(Result{Record: result.Record{Compiler: compiler, Status: result.Wrong}}) // done cannot fail
		}
		_ = held.end(&Workload{reference: "go"}, more)
	}
	if len(details) != 4 || !strings.HasPrefix(details[0], "With the first flags") ||
		details[1] != details[0] || details[2]+details[3] != "" {
		t.Errorf("got %q", details)
	}
}
