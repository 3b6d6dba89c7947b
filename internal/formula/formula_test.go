package formula

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"
)

type values map[string]any

func (v values) Lookup(name string) (any, error) { return v[name], nil }

func eval(text string) (any, error) {
	f, err := Compile(text, []string{"n", "WG", "T", "FAST", "count"})
	if err != nil {
		return nil, err
	}
	return f.Eval(values{"n": int64(1000), "WG": int64(64), "T": "float", "FAST": true, "count": int64(3)})
}

func TestValues(t *testing.T) {
	for text, want := range map[string]any{
		"n / 8":                       int64(125),
		"n / WG":                      15.625,
		"(n / 2) % WG":                int64(52),
		"(n * 0.5) % WG == 52":        true,
		"(n / 3) % 1 == 0":            false,
		"-7 % 3":                      int64(-1),
		"2 ** 62 + 1":                 int64(1<<62 + 1),
		"(2 ** 62 + 2) / 2":           int64(1<<61 + 1),
		"2 ** -1":                     0.5,
		"(-1) ** 9223372036854775807": int64(-1),
		"-2 ** 2":                     int64(-4),
		"0x10 + 1_000":                int64(1016),
		"count + 1":                   int64(4), // one of expr's builtins
		"min(n, WG, 99.5)":            int64(64),
		"max(n, WG)":                  int64(1000),
		"abs(WG - n)":                 int64(936),
		"ceil(n / WG)":                int64(16),
		"floor(n / WG)":               int64(15),
		"log2(WG) + sqrt(WG)":         int64(14),
		"roundup(n, WG)":              int64(1024),
		"roundup(WG, WG)":             int64(64),
		"roundup(-5, 4)":              int64(-4),
		"1 <= WG < n":                 true,
		"WG in [32, 64]":              true,
		"WG not in [32, 64]":          false,
		"T != 'half' and !FAST":       false,
		"FAST ? 1 : n / 0":            int64(1),
		"FAST || n / 0 > 1":           true,
	} {
		if got, err := eval(text); err != nil || got != want {
			t.Errorf("%s = %v (%T), %v; want %v (%T)", text, got, got, err, want, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"n / (WG - 64)":        errZero.Error(),
		"n % 0.0":              errZero.Error(),
		"2 ** 63":              errOverflow.Error(),
		"ceil(1e19)":           errOverflow.Error(),
		"99999999999999999999": errOverflow.Error(),
		"log2(0)":              "a step gives -Inf; keep every step finite",
		"2 ^ 3":                "there is no ^ operator; write ** for a power",
		"1 << 20":              "there is no << operator; write a * 2 ** b",
		"n // 2":               "there is no // operator; write floor(a / b)",
		"wg":                   `unknown name "wg"; did you mean "WG"?`,
		"m":                    `unknown name "m"; use n, WG, T, FAST or count`,
		"ciel(n)":              `unknown function "ciel"; did you mean "ceil"?`,
		"now()":                `unknown function "now"; use min, max, abs, ceil, floor, sqrt, log2 or roundup`,
		"roundup(n)":           "wrong number of arguments; write roundup(n, m)",
		"roundup(n, 0)":        "roundup cannot make a multiple of 0; give a whole number of at least 1",
		"n.x":                  "n.x is not supported; use arithmetic, comparisons, logic and functions",
		"T * 2":                `"float" is not a number; choose one with CONDITION ? 1 : 0`,
		"n && FAST":            "1000 is neither true nor false; compare it with something",
		"FAST == 1":            "true and 1 cannot be compared; write FLAG or !FLAG",
		"n n": `unexpected token Identifier("n") at column 3; ` +
			`write an expression such as "2 * (n + 1)"`,
	} {
		if got, err := eval(text); err == nil || err.Error() != want {
			t.Errorf("%s = %v, %v; want the error %s", text, got, err, want)
		}
	}
}

func TestIntegersAreExactOrRefused(t *testing.T) {
	edges := []int64{0, 1, 2, 3, 1 << 31, 3037000499, 3037000500, 1 << 32, 1 << 62, math.MaxInt64}
	for _, e := range slices.Clone(edges) {
		edges = append(edges, -e, -e-1)
	}
	for operator, exact := range map[string]func(z, x, y *big.Int) *big.Int{
		"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul,
	} {
		for _, a := range edges {
			for _, b := range edges {
				got, err := operators[operator]([]any{a, b})
				want := exact(new(big.Int), big.NewInt(a), big.NewInt(b))
				if want.IsInt64() && got != want.Int64() || !want.IsInt64() && !errors.Is(err, errOverflow) {
					t.Errorf("%d %s %d = %v, %v; exactly, it is %v", a, operator, b, got, err, want)
				}
			}
		}
	}
}
