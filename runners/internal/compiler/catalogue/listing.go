package catalogue

import (
	"fmt"
	"strings"
)

// A Listing is the output of `clgap catalogue`.
type Listing struct {
	Target    string            `json:"target"`
	Compilers []CompilerOptions `json:"compilers"`
	Warnings  []string          `json:"warnings,omitempty"`
}

// A CompilerOptions is one compiler's part of a Listing.
type CompilerOptions struct {
	Kind    string   `json:"kind"`
	Version string   `json:"version"`
	Options []option `json:"options"`
}

type option struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Ordered     bool     `json:"ordered,omitempty"`
	Relaxed     bool     `json:"relaxed,omitempty"`
	Choices     []choice `json:"choices"`
}

type choice struct {
	Label   string   `json:"label"`
	Flags   []string `json:"flags,omitempty"`
	Library string   `json:"library,omitempty"`
	Likely  bool     `json:"likely,omitempty"`
	Starts  []string `json:"starts,omitempty"`
}

// Add lists a compiler's options.
func (l *Listing) Add(kind, version string, entries []Entry) {
	c := CompilerOptions{Kind: kind, Version: version, Options: []option{}}
	for _, e := range entries {
		o := option{Name: e.Name, Description: e.Description, Ordered: e.Ordered, Relaxed: e.Relaxed}
		for i, ch := range e.Choices {
			o.Choices = append(o.Choices, choice{ch.Label, ch.Flags, ch.Library, i > 0 && i == e.Likely, ch.Starts})
		}
		c.Options = append(c.Options, o)
	}
	l.Compilers = append(l.Compilers, c)
}

func (l *Listing) String() string {
	var b strings.Builder
	for _, c := range l.Compilers {
		points, width := 1.0, 0
		for _, o := range c.Options {
			points, width = points*float64(len(o.Choices)), max(width, len(o.Name))
		}
		fmt.Fprintf(&b, "%s (%s) for %s: ", c.Kind, c.Version, l.Target)
		if len(c.Options) == 0 {
			b.WriteString("no options\n\n")
			continue
		}
		fmt.Fprintf(&b, "%.3g combinations\n", points)
		for _, o := range c.Options {
			fmt.Fprintf(&b, "  %-*s  %s\n", width, o.Name, o.summary())
			if o.Description != "" {
				fmt.Fprintf(&b, "  %-*s    %s\n", width, "", o.Description)
			}
		}
		b.WriteString("\n")
	}
	return b.String() + "Each option also has the stock choice, \"default\". --format json gives the flags.\n"
}

func (o *option) summary() string {
	var labels []string
	for _, ch := range o.Choices[1:] {
		marks := ch.Starts
		if ch.Likely {
			marks = append([]string{"likely"}, marks...)
		}
		if labels = append(labels, ch.Label); marks != nil {
			labels[len(labels)-1] += " (" + strings.Join(marks, ", ") + ")"
		}
	}
	if o.Relaxed {
		return strings.Join(labels, ", ") + " [relaxed]"
	}
	return strings.Join(labels, ", ")
}
