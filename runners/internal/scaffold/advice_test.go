package scaffold

import (
	"regexp"
	"strings"
	"testing"
)

func TestAdviceNamesOnlyMacros(t *testing.T) {
	flag := regexp.MustCompile(`-D \S+( or)?`)
	for _, c := range []struct{ text, missing, want string }{
		{"void f() { T a = g(1, N), *b, c[2]; a = c[0]; }", "T a b c N", "-D T=VALUE -D N=VALUE"},
		{"void f() { for (T i = 0; i < N; i++) { const T *p = i * M; } }", "T i p N M",
			"-D T=VALUE -D N=VALUE -D M=VALUE"},
		{"int f() { /* T N; */ g(A * B); return N; }", "A B N g", "-D A=VALUE -D B=VALUE -D N=VALUE"},
		{"#if defined(SINGLE)\ntypedef float T;\n#elif BITS == 64\n#define T double\n#endif\nvoid f() { T x; }",
			"T x", "-D SINGLE or -D BITS=64"},
		{"#ifndef GUARD\n#ifndef FAST\n#else\n#define N 4\n#endif\n#endif\n", "N", "-D FAST"},
	} {
		advice := strings.Join(advise(strings.Fields(c.missing), c.text), "\n")
		if got := strings.Join(flag.FindAllString(advice, -1), " "); got != c.want {
			t.Errorf("%q: the advice is %q, want %s", c.text, advice, c.want)
		}
	}
}
