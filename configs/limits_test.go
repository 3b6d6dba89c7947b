package configs

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// numbered joins n copies of format, each given its number and the next.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"%.0[3]s", i, i+1, "")
	}
	return b.String()
}

func wantPart(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || len(err.Error()) > 1500 {
			t.Errorf("got %.2000v, want a short error with %q", err, part)
		}
	}
}

const (
	oneOutput = "source = 'k.cl'\nargs = [{ name = 'y', buffer = 'int', count = 1, access = 'out' }]\n"
	repeated  = oneOutput + "steps = [{ entry = 'k', global = 1, args = ['y'], repeat = %d }]\n"
)

func TestPastALimit(t *testing.T) {
	nested := func(open, inner, end string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(end, n)
	}
	for _, c := range []struct{ name, text, want string }{
		{"file", strings.Repeat("#", 5<<20), "5 MiB, where the limit is 4 MiB; move long lists"},
		{"lists", withKeys("tags = " + nested("[", "", "]", 40)),
			"suite.toml:5: tables and lists are nested more than 32 deep"},
		{"brackets", withKeys("tags = " + strings.Repeat("[", 1<<20)), "nested more than"},
		{"tables", withKeys("a = " + nested("{ a = ", "1", "}", 40)), "nested more than 32 deep"},
		{"dots", withKeys(strings.Repeat("a.", 1<<20) + "a = 1"), "nested more than 32 deep"},
		{"keys", numbered(200_000, "k%[1]d = 1\n"), "suite.toml:20001: the file has more than 20000 keys"},
		{"key", strings.Repeat("k", 1001) + " = 1", "a key has 1001 characters"},
		{"length", withKeys("vars.n = '" + strings.Repeat("1", 1<<20) + "'"),
			"1048576 characters, and the limit is 4096"},
		{"depth", withKeys("vars.n = '" + nested("abs(", "1", ")", 201) + "'"), "nested more than 200 deep"},
		{"names", withKeys(numbered(1001, "vars.v%d = 'v%d'\n")), "1001 params and vars, and the limit is 1000"},
		{"kernels", numbered(1001, "[kernel.k%[1]d]\n"), "1001 kernels, and the limit is 1000"},
		{"compilers", numbered(1001, "[compiler.c%[1]d]\n"), "1001 compilers, and the limit is 1000"},
		{"arguments", "[kernel.k]\nsource = 'k.cl'\nglobal = 1\nargs = [" + strings.Repeat("{},", 251) + "]",
			"251 arguments, and the limit is 250"},
		{"launches", "[kernel.k]\n" + fmt.Sprintf(repeated, 1<<40), "over 100000 launches"},
		{"all launches", numbered(11, "[kernel.k%[1]d]\n"+fmt.Sprintf(repeated, 100_000)),
			`"k10": with it the suite has over 1000000 launches`},
		{"buffer", withArgument(`buffer = "float4", count = "2 ** 33"`),
			"makes a buffer of 128 GiB, and the limit is 64 GiB"},
		{"case", withArgument(strings.Repeat(`buffer = "char", count = "2 ** 36" }, { `, 4) +
			`buffer = "char", count = "2 ** 36"`), "320 GiB together"},
		{"long value", withArgument(`buffer = "` + strings.Repeat("x", 1<<20) + `"`), "; use char"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := load(t, c.text)
			wantPart(t, err, c.want)
		})
	}
}

func TestAtTheLimits(t *testing.T) {
	last := limit.Names - 2
	chain := numbered(last, "vars.v%d = 'max(v%[2]d, v%[2]d) + 1'\n") + fmt.Sprintf("vars.v%d = 'P'\nparams.P = 2\n",
		last)
	k := mustLoad(t, withKeys(chain)).Kernels[0]
	equal(t, "the end of the chain", mustBind(t, k, spec.GPU, int64(2)).Vars["v0"], any(int64(limit.Names)))

	sweep := mustLoad(t, withKeys("[compiler.llvm.sweep]\nx = ["+numbered(100_000, "'-DX=%[1]d',")+"]"))
	equal(t, "choices", len(sweep.Compilers[0].Sweep[0].Choices), 100_000)

	many := mustLoad(t, numbered(limit.Kernels, "[kernel.k%[1]d]\nglobal = 1\n"+oneOutput))
	equal(t, "kernels", len(many.Kernels), limit.Kernels)
}

func TestOnlyRegularFilesOfBoundedSizeAreOpened(t *testing.T) {
	dir := t.TempDir()
	pipe, huge := dir+"/pipe", dir+"/huge.bin"
	for _, err := range []error{
		syscall.Mkfifo(pipe, 0o600), os.WriteFile(huge, nil, 0o600), os.Truncate(huge, 17<<30),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		pipe: "not a regular file", os.DevNull: "not a regular file", dir: "it is a folder",
		huge: "17 GiB, where the limit is",
	} {
		_, err := Load(path)
		wantPart(t, err, want)
		_, err = load(t, withArgument(fmt.Sprintf(`buffer = "int", file = %q`, path)))
		wantPart(t, err, want)
		_, err = load(t, strings.Replace(withKeys(""), "k.cl", path, 1))
		wantPart(t, err, want)
	}
}
