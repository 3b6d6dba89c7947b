package capture

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

func TestEveryScalarReadsBackWithItsBits(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	write("k.cl", "")
	for _, scalar := range spec.Scalars {
		values := []uint64{0, 1, math.MaxUint64, 1 << (8*scalar.Size() - 1),
			scalar.FloatBits(math.Inf(1)), scalar.FloatBits(math.Inf(-1)), scalar.FloatBits(1e21), 0x15ae43fd}
		for len(values) < 200 {
			values = append(values, random.Uint64())
		}
		text := "[kernel.k]\nsource = 'k.cl'\nglobal = 1\nargs = [{ buffer = 'int', count = 1, access = 'out' }"
		var want [][]byte
		for _, bits := range values {
			arg := spec.Arg{Kind: spec.ScalarArg, Value: make([]byte, scalar.Size())}
			arg.Type, _ = spec.ParseType(string(scalar))
			scalar.Store(arg.Value, bits)
			keys, _ := new(suite).argument(arg, nil)
			text, want = text+fmt.Sprintf(",\n{ %s }", keys), append(want, arg.Value)
		}
		s, err := configs.Load(write("suite.toml", text+"]"))
		if err != nil {
			t.Fatal(err)
		}
		c, err := configs.Case(s.Spec.Kernels[0], spec.CPU, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, arg := range c.Steps[0].Args[1:] {
			if !bytes.Equal(arg.Value, want[i]) {
				t.Errorf("the %s %x reads back as %x", scalar, want[i], arg.Value)
			}
		}
	}
}
