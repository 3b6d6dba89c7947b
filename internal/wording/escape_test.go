package wording

import "testing"

func TestEscapes(t *testing.T) {
	short := func(s string) string { return Shorten(s, 5) }
	for _, c := range []struct {
		escape   func(string) string
		in, want string
	}{
		{Line, "µs\ta\r\nb", "µs a  b"},
		{Line, "\x1b[2J\b\u009b\u202e\xff", `\x1b[2J\b\u009b\u202e` + "\ufffd"},
		{Markdown, `a\|b`, `a\\\|b`},
		{Markdown, "<b>&amp;", "&lt;b&gt;&amp;amp;"},
		{Markdown, "![a](b) `c` *d* ~e~ $f$", "!\\[a\\](b) \\`c\\` \\*d\\* \\~e\\~ \\$f\\$"},
		{Markdown, "__nv_sqrt_ build_failed", `\_\_nv_sqrt\_ build_failed`},
		{Markdown, "    # a", `\# a`},
		{Markdown, "1. a", `1\. a`},
		{Markdown, "- a", `\- a`},
		{Markdown, "-O3 1.08", "-O3 1.08"},
		{Cell, "-O3", "'-O3"},
		{Cell, "\t=1+1", "' =1+1"},
		{Cell, "'a", "''a"},
		{Cell, "1e-07", "1e-07"},
		{Cell, "", ""},
		{short, "αβγδε", "αβγδε"},
		{short, "αβγδεζ", "αβ…εζ"},
	} {
		if got := c.escape(c.in); got != c.want {
			t.Errorf("%q became %q, want %q", c.in, got, c.want)
		}
	}
}
