package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/clgap/clgap/internal/spec"
)

func TestSavedFormsOfASuite(t *testing.T) {
	clean := "# café\n" + withKeys("options = '''\n-Ié\n-DX'''\n")
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(clean)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String(strings.ReplaceAll(clean, "\n", "\r\n"))
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r"), latin1, wide} {
		k := mustLoad(t, text).Kernels[0]
		equal(t, "options", k.Options, []string{"-Ié", "-DX"})
		equal(t, "line", k.Pos.Line, 2)
	}
	_, err := load(t, wide[2:])
	wantPart(t, err, "UTF-16 without a byte-order mark; save it as UTF-8")
}

func TestPathsAsOnWindows(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "Données.bin"), []byte{1, 0, 2, 0}, 0o600); err != nil {
		t.Fatal(err)
	}
	text := withArgument(`buffer = "short", file = '` + dir + `\données.BIN'`)
	k := mustLoad(t, strings.Replace(text, `"k.cl"`, `'.\K.CL'`, 1)).Kernels[0]
	equal(t, "source", filepath.Base(k.Sources[0]), "k.cl")
	equal(t, "data", mustBind(t, k, spec.GPU, int64(0)).Buffers[1].Fill.Data, []byte{1, 0, 2, 0})
}

func TestSlipsAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		`vars.a = 2,5`:                "decimal point, not a comma",
		`vars = { a = 2,5 }`:          "decimal point, not a comma",
		`vars = { n = 1,048,576 }`:    "only _ between thousands",
		`local = [1,024]`:             "only _ between thousands",
		`vars.a = "2,5 * 2"`:          "decimal point, not a comma",
		`check.rtol = "0,01"`:         "decimal point, not a comma",
		`timeout.launch = "1,5s"`:     "decimal point, not a comma",
		`timeout.launch = 10`:         "with a unit",
		`timeout.launch = "10"`:       "with a unit",
		`timeout.launch = 10s`:        "a time goes in quotes",
		`local = [1.5]`:               "not a whole number",
		`vars.n = "4M"`:               "no unit or suffix",
		`vars.a = 2.0f`:               "no suffix",
		`vars.a = .5`:                 "digits on both sides",
		`local = [WG]`:                "go in quotes",
		`params.A = [True]`:           "lower case",
		`entry = “k”`:                 `type a plain "`,
		`entry = "k”`:                 `type a plain "`,
		`options = "–O3"`:             "type a plain -",
		`vars.n = "2 × 3"`:            "type a plain *",
		"entry =\u00a0'k'":            "type a plain space",
		`options = "-Iinc\sub"`:       "write paths with /",
		`// why`:                      "a comment starts with #",
		"```":                         "Markdown",
		`Local = [1]`:                 `did you mean "local"?`,
		`[Compiler.llvm]`:             `did you mean "compiler"?`,
		"[compiler.a]\nkind = 'LLVM'": `did you mean "llvm"?`,
		"vars.n = 1\nlocal = ['N']":   `did you mean "n"?`,
		`vars."\u001b[2J" = 1`:        `vars.\x1b[2J`,
	} {
		_, err := load(t, withKeys(keys))
		wantPart(t, err, "suite.toml:", want)
	}
	for keys, want := range map[string]string{
		`buffer = "Float", count = 1`:            `did you mean "float"?`,
		`buffer = "int", file = "data\new.npy"`:  "a backslash starts an escape",
		`buffer = "int", file = "~/no such.npy"`: "no shell expands",
	} {
		_, err := load(t, withArgument(keys))
		wantPart(t, err, want)
	}
}
