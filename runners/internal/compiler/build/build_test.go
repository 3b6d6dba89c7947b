package build

import (
	"testing"

	"github.com/clgap/clgap/runners/internal/device"
)

func TestExplainPicksTheError(t *testing.T) {
	const warning = "k.cl:2:9: warning: unused variable 'error'\n    2 |   float error = 0;\n      |         ^~~~~\n"
	for _, c := range []struct{ log, want string }{
		{warning + "k.cl:3:1: error: expected ';'\nk.cl:4:1: error: expected '}'", "k.cl:3:1: error: expected ';'"},
		{warning + "LLVM ERROR: Cannot select", "LLVM ERROR: Cannot select"},
		{warning + "clang: Unknown command line argument '-no'.", "clang: Unknown command line argument '-no'."},
		{"note\nptxas fatal   : Unresolved extern function 'f'",
			"ptxas fatal   : Unresolved extern function 'f'"},
		{"note\nError in hsa_code section", "Error in hsa_code section"},
		{"Error(s) while linking: \nCannot find symbol f\nfailed", "Error(s) while linking: Cannot find symbol f"},
		{"clang: Unknown command line argument '-no'.  Try: 'clang --help'\nclang: Did you mean '--now'?",
			"clang: Unknown command line argument '-no'. Did you mean '--now'?"},
		{"it went badly\nand ended", "it went badly"},
	} {
		f := device.AsFault(Explain(&device.Fault{Detail: "clang failed"}, c.log))
		if f.Detail != c.want+"\nclang failed" {
			t.Errorf("%q: got %q", c.log, f.Detail)
		}
	}
}
