package reports

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

// These limits count bytes. GitHub counts characters, so counting bytes errs on the safe side.
const (
	// commentLimit is under GitHub's 65,536 characters, with room for what a workflow adds.
	commentLimit = 60_000
	// sectionLimit applies to each section that is visible before the reader expands the details.
	sectionLimit = 12_000
	lineLimit    = 4_000
)

// A comment is Markdown that fits into a pull-request comment, whatever is put into it.
type comment struct {
	*bytes.Buffer
	// whole says where to find what was cut.
	whole string
}

// section adds the output of write, cut to sectionLimit.
func (c comment) section(write func(*bytes.Buffer)) { c.add(sectionLimit, write) }

// folded adds a section that the reader opens. It may take all the room that is left.
func (c comment) folded(title string, write func(*bytes.Buffer)) {
	fmt.Fprintf(c, "\n<details>\n<summary>%s</summary>\n", title)
	c.add(commentLimit-c.Len(), write)
	c.WriteString("\n</details>\n")
}

// add appends at most room bytes of the output of write. It cuts only between lines, and closes a <pre>
// block that the cut leaves open.
func (c comment) add(room int, write func(*bytes.Buffer)) {
	var b bytes.Buffer
	write(&b)
	inBlock := false
	for line := range strings.Lines(b.String()) {
		if len(line) > lineLimit {
			line = strings.ToValidUTF8(line[:lineLimit], "") + "…\n"
		}
		if room -= len(line); room < 0 {
			if inBlock {
				c.WriteString("</pre>\n")
			}
			fmt.Fprintf(c, "\nCut to fit a comment; %s.\n", c.whole)
			return
		}
		c.WriteString(line)
		inBlock = line == "<pre>\n" || inBlock && line != "</pre>\n"
	}
}

// chart links to the image file below imageURL, or without one shows the
// lines of text. GitHub drops inline SVG and data URLs.
func (c comment) chart(title, imageURL, file string, text []string) {
	c.section(func(b *bytes.Buffer) {
		switch {
		case imageURL != "":
			fmt.Fprintf(b, "\n![%s](%s/%s)\n", title, linkEscapes.Replace(strings.TrimSuffix(imageURL, "/")), file)
		case len(text) > 0:
			fmt.Fprintf(b, "\n<pre>\n%s\n</pre>\n", wording.HTML(strings.Join(text, "\n")))
		}
	})
}

var linkEscapes = strings.NewReplacer(
	" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", `"`, "%22")

// CheckImageURL returns an error unless prefix is empty, or a web address that a file's name can follow.
func CheckImageURL(prefix string) error {
	u, err := url.Parse(prefix)
	if prefix != "" &&
		(err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || strings.ContainsAny(prefix, "?#")) {
		return fmt.Errorf("%q cannot lead to an image; "+
			"give the address of the folder where you publish it, such as https://example.org/runs/42", prefix)
	}
	return nil
}

func markdownWarnings(b *bytes.Buffer, warnings []string) {
	if len(warnings) > 0 {
		b.WriteString("\n### Warnings\n\n")
	}
	for _, warning := range warnings {
		fmt.Fprintf(b, "- %s\n", wording.Markdown(warning))
	}
}
