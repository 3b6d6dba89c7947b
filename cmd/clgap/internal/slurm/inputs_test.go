package slurm

import (
	"os"
	"testing"

	"github.com/clgap/clgap/configs"
)

func TestEveryInputOutdatesAShard(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"program": "1", "k.cl": `#include "a.h"`, "a.h": "1", "b.h": "1",
		"x.bin": "1", "y.bin": "1", "k.co": "1", "suite.toml": `
[compiler.llvm.sweep]
header = ["", "-include b.h"]
[compiler.mine]
kind = "binary"
files = ["k.co"]
[kernel.k]
source = "k.cl"
params = { N = [1, 2] }
where = ["N > 1"]
global = [1]
args = [{ buffer = "uchar", file = "x.bin" }, { buffer = "uchar", access = "out", expect = "y.bin" }]
`}
	inputs := func() string {
		for name, content := range files {
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		s, err := configs.Load("suite.toml")
		if err != nil {
			t.Fatal(err)
		}
		sum, err := DigestInputs("program", s.Spec)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	for name := range files {
		before := inputs()
		if inputs() != before {
			t.Fatal("the same files give another digest")
		}
		if files[name] += "\n"; inputs() == before {
			t.Errorf("a change in %s goes unseen", name)
		}
	}
}
