package words

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		"":                       nil,
		" -mllvm\t-x=1 \n":       {"-mllvm", "-x=1"},
		`-I"my dir" -I'a "b"'`:   {"-Imy dir", `-Ia "b"`},
		`-Imy\ dir -DS=\"s\"`:    {"-Imy dir", `-DS="s"`},
		`"a\"\\\n" 'a\' ''`:      {`a"\\n`, `a\`, ""},
		`-I..\my\inc -Il’été`:    {`-I..\my\inc`, "-Il’été"},
		"$HOME ~ *.cl # `id`; a": {"$HOME", "~", "*.cl", "#", "`id`;", "a"},
	} {
		if got, err := Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", line, got, err, want)
		}
	}
	for _, line := range []string{`"a`, `a'`, `a\`, "–O3", "-I“a b”", "-DS=‘x’"} {
		if got, err := Split(line); err == nil {
			t.Errorf("Split(%q) = %q; want an error", line, got)
		}
	}
}
