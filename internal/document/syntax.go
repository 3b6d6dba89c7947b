package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/clgap/clgap/internal/text"
)

// mistakes are common mistakes in TOML. The first that matches a refused line gives the remedy.
var mistakes = []struct {
	pattern *regexp.Regexp
	remedy  string
}{
	{regexp.MustCompile(`"[^"]*\\[^"\\]`),
		`in "…" a backslash starts an escape; write paths with /, or put them in '…'`},
	{regexp.MustCompile(`=\s*[-+]?\d+,\d|[\[,\s]\d+,0\d`),
		"a number takes a decimal point, not a comma, and only _ between thousands: 0.5, 1_000"},
	{regexp.MustCompile(`=\s*[\d.]+\s*(ms|s|m|h)\b`), `a time goes in quotes, as in "10s"`},
	{regexp.MustCompile(`[=\[,]\s*(True|False|TRUE|FALSE|NaN|NAN|-?Inf|-?INF)\b`),
		"true, false, nan and inf are written in lower case"},
	{regexp.MustCompile(`[=\[,]\s*[-+]?(\.\d|\d+\.(\D|$)|\d+\.\d+f)`),
		"a number has digits on both sides of its point, and no suffix: 0.5, 2.0"},
	{regexp.MustCompile(`=\s*\[?\s*([A-Za-z_(]|\d+\s*[*/<kKMG])`),
		`text and expressions go in quotes, as in "float" and "2 * n"`},
	{regexp.MustCompile(`^\s*(//|;)`), "a comment starts with #"},
	{regexp.MustCompile("^\\s*```"), "remove the lines with ```, which are Markdown"},
}

// firstByte matches the part of a parser's message that misreads the first byte of a UTF-8 sequence as a character.
var firstByte = regexp.MustCompile(` U\+00[C-F][0-9A-F] '.'`)

// syntaxError turns an error of the parser or the decoder into a message with the line and a remedy.
func syntaxError(file string, content []byte, err error) error {
	message, remedy := strings.TrimPrefix(err.Error(), "toml: "), ""
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, column := located.Position()
		file = fmt.Sprintf("%s:%d", file, row)
		lines := bytes.SplitN(content, []byte("\n"), row+1)
		if 1 <= row && row <= len(lines) && !strings.Contains(message, "already") {
			remedy = remedyAt(string(lines[row-1]), column-1)
		}
	}
	if strings.Contains(message, "too large") || strings.Contains(message, "out of range") {
		remedy = `write a large integer as a string, such as "0xffffffffffffffff"`
	}
	if remedy != "" {
		message = firstByte.ReplaceAllString(message, "") + "; " + remedy
	}
	return errors.New(printable(fmt.Sprintf("%s: not valid TOML: %s", file, message)))
}

// remedyAt returns the remedy for a known mistake near line[at], where parsing stopped, or "".
func remedyAt(line string, at int) string {
	const reach = 200
	at = min(max(at, 0), len(line))
	start := max(0, at-reach)
	line, at = line[start:min(len(line), at+reach)], at-start
	if remedy := text.Typographic(line[at:min(len(line), at+utf8.UTFMax)]); remedy != "" {
		return remedy
	}
	for _, mistake := range mistakes {
		for _, span := range mistake.pattern.FindAllStringIndex(line, -1) {
			if span[0] <= at && at <= span[1]+2 {
				return mistake.remedy
			}
		}
	}
	return text.Typographic(line)
}
