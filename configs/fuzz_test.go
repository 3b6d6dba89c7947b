package configs

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clgap/clgap/configs/internal/suitefile"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// FuzzLoad holds any suite file and data file to an error of one printable
// line that names the file, or to cases that can be launched.
func FuzzLoad(f *testing.F) {
	array := []byte(npy(">i2", "False", "(3,)", 0, 1, 0, 2, 0, 3))
	f.Add([]byte(fullSuite), array)
	f.Add([]byte(withArgument(`buffer = "short3", access = "inout", file = "data", expect = [1, 2, 3]`)), array)
	f.Add([]byte(withArgument(`buffer = "struct S", file = "data" }, { scalar = "struct S", value = [1, 2.5]`)),
		make([]byte, 16))
	files, _ := fs.Glob(corpus, "corpus/*.toml")
	for _, file := range files {
		text, _ := corpus.ReadFile(file)
		f.Add([]byte(strings.ReplaceAll(string(text), strings.TrimSuffix(filepath.Base(file), "toml")+"cl", "k.cl")),
			[]byte{})
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text, data []byte) {
		if strings.Contains(string(text), "..") || strings.Contains(string(text), `"/`) ||
			strings.Contains(string(text), "'/") {
			t.Skip("a path may lead out of the folder")
		}
		for name, content := range map[string][]byte{"k.cl": nil, "data": data} {
			if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		suite, err := suitefile.Read("suite.toml", dir, text)
		if refused(t, err) {
			return
		}
		for _, k := range suite.Kernels {
			layouts := map[string]spec.Type{}
			for _, name := range k.Structs {
				layouts[name] = spec.Type{Size: 8,
					Components: []spec.Component{{Scalar: spec.Short}, {Scalar: spec.Float, Offset: 4}}}
			}
			if k.Structs != nil {
				k.Template, err = LayOut(k, layouts)
			}
			if !refused(t, err) {
				bindEnds(t, k)
			}
		}
	})
}

func refused(t *testing.T, err error) bool {
	t.Helper()
	if err == nil {
		return false
	}
	if text := err.Error(); !strings.HasPrefix(text, "suite.toml") || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, unicode.IsControl) {
		t.Errorf("the error is not one printable line that starts with the file: %q", text)
	}
	return true
}

// bindEnds checks k at the first value of every parameter, and at the last.
func bindEnds(t *testing.T, k *spec.Kernel) {
	t.Helper()
	var first, last []any
	for _, p := range k.Params {
		first, last = append(first, p.Values[0]), append(last, p.Values[len(p.Values)-1])
	}
	for device, values := range map[spec.DeviceKind][]any{spec.GPU: first, spec.Emulator: last} {
		c, err := Case(k, device, values)
		if refused(t, err) || c == nil {
			continue
		}
		for _, b := range c.Buffers {
			if size := b.Size(); size < 1 || limit.Bytes(size) > limit.Buffer ||
				b.Fill.Data != nil && len(b.Fill.Data) != size || b.Expect != nil && len(b.Expect) != size {
				t.Errorf("buffer %q has %d bytes, %d of data and %d expected",
					b.Name, size, len(b.Fill.Data), len(b.Expect))
			}
		}
		for _, step := range c.Steps {
			for _, a := range step.Args {
				if a.Kind == spec.BufferArg && a.Buffer >= len(c.Buffers) ||
					a.Kind == spec.ScalarArg && len(a.Value) != a.Type.Size {
					t.Errorf("argument %+v does not suit the case", a)
				}
			}
		}
	}
}
