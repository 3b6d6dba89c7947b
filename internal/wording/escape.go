package wording

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Line returns s as one line of printable UTF-8. Line breaks and tabs become
// spaces, and any other control character a visible escape such as \x1b.
func Line(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			b.WriteByte(' ')
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Lines returns the lines of s that are not blank, each as Line makes it.
func Lines(s string) []string {
	var lines []string
	for line := range strings.Lines(s) {
		if line = strings.TrimRight(Line(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Shorten cuts the middle out of s if it has more than n characters. Names
// that are much alike tend to differ at their ends.
func Shorten(s string, n int) string {
	r := []rune(s)
	if len(r) <= n {
		return s
	}
	return string(r[:n/2]) + "…" + string(r[len(r)-(n-1)/2:])
}

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// An underscore within a word is no markup.
	inlineMarkup = regexp.MustCompile("[\\\\`*~|$#\\[\\]]|\\b_+|_+\\b")
	listMarker   = regexp.MustCompile(`^(\d+[.)]|[-+]+)( |$)`)
)

// HTML escapes s for the content of an element.
func HTML(s string) string { return entities.Replace(s) }

// Markdown returns s as one line that Markdown shows as it is, in a paragraph,
// a list item or a table's cell.
func Markdown(s string) string {
	s = inlineMarkup.ReplaceAllStringFunc(strings.TrimSpace(Line(s)), func(marks string) string {
		return strings.Repeat(`\`+marks[:1], len(marks))
	})
	if m := listMarker.FindStringSubmatch(s); m != nil {
		last := len(m[1]) - 1
		s = s[:last] + `\` + s[last:]
	}
	return HTML(s)
}

// Cell returns s as one line that a spreadsheet takes for text: an apostrophe
// goes before anything that could start a formula, and before an apostrophe,
// so that a program can always drop a leading one.
func Cell(s string) string {
	s = Line(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@'＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell joins arguments so that a POSIX shell, or a suite file, splits them into the same.
func Shell(args ...string) string {
	words := slices.Clone(args)
	for i, w := range words {
		if !bareWord.MatchString(w) {
			words[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
