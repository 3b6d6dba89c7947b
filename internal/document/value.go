package document

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// A Value is a position in a document, with the value that is there, if any.
//
// A method that finds the wrong thing records an error and returns a zero
// value, so a reader can go on and ask Err at the end. The first error is kept.
type Value struct {
	source *source
	node   *node  // nil if the key is absent
	line   int    // of an absent key: its table's
	owner  string // such as `kernel "saxpy", argument 2`
	path   string // dotted key, from the owner's table
}

type source struct {
	file string
	err  error
}

// An Error is a fault at one place in a document.
type Error struct{ message string }

func (e *Error) Error() string { return e.message }

// Place returns v's file, line, owner and key, with which an error about v begins.
func (v Value) Place() string { return wording.Join(": ", v.Pos().String(), v.owner, v.path) }

// Errorf returns an error that begins with a Place.
func Errorf(place, format string, args ...any) error {
	return &Error{printable(place + ": " + fmt.Sprintf(format, args...))}
}

var unprintable = regexp.MustCompile(`\pC`)

// printable escapes the control characters of a message. From one that quotes
// a very long value it cuts the middle, and so keeps the place and the remedy.
func printable(message string) string {
	const end = 400
	if len(message) > 3*end {
		message = strings.ToValidUTF8(message[:end]+" … "+message[len(message)-end:], "")
	}
	return unprintable.ReplaceAllStringFunc(message,
		func(s string) string { return strings.Trim(strconv.Quote(s), `"`) })
}

// Failf records an error about v.
func (v Value) Failf(format string, args ...any) {
	if v.source.err == nil {
		v.Fail(Errorf(v.Place(), format, args...))
	}
}

// Fail records an error in v's document, unless it has one already.
func (v Value) Fail(err error) { v.source.err = cmp.Or(v.source.err, err) }

// Expected records that v is not the wanted kind of thing, or is absent.
func (v Value) Expected(wanted string) {
	if !v.Present() {
		v.Failf("missing; give %s", wanted)
		return
	}
	if text, _ := v.Scalar().(string); decimalComma.MatchString(text) {
		wanted += "; a number takes a decimal point, not a comma"
	}
	v.Failf("found %s; give %s", v.describe(), wanted)
}

var decimalComma = regexp.MustCompile(`^\s*[-+]?\d+,\d`)

func (v Value) describe() string {
	switch content := v.node.content.(type) {
	case table:
		return "a table"
	case list:
		return "a list"
	case date:
		return "a date or time"
	case string:
		return fmt.Sprintf("the string %q", content)
	case float64:
		return fmt.Sprintf("the float %v", content)
	default:
		return fmt.Sprint(content)
	}
}

// Err returns the first error recorded anywhere in v's document.
func (v Value) Err() error { return v.source.err }

// Pos returns v's line or, if v is absent, its table's.
func (v Value) Pos() spec.Pos { return spec.Pos{File: v.source.file, Line: v.line} }

// Present reports whether the document has a value here.
func (v Value) Present() bool { return v.node != nil }

// Key returns the name of one of Entries.
func (v Value) Key() string { return v.node.key }

// As returns v under a name that errors in it will carry, after any that it has.
func (v Value) As(format string, args ...any) Value {
	v.owner = strings.TrimPrefix(v.owner+", "+fmt.Sprintf(format, args...), ", ")
	v.path = ""
	return v
}

// Get returns the value of key in the table v. It may be absent.
func (v Value) Get(key string) Value {
	var child *node
	if v.Present() && v.node.content == (table{}) {
		child = v.node.byKey[key]
	}
	v.path = strings.TrimPrefix(v.path+"."+key, ".")
	return v.at(child)
}

func (v Value) at(n *node) Value {
	v.node = n
	if n != nil {
		v.line = n.line
	}
	return v
}

// Entries returns the values of a table in file order; none if v is absent.
// The example shows the user a right table.
func (v Value) Entries(example string) []Value {
	if !v.Present() {
		return nil
	}
	if v.node.content != (table{}) {
		v.Expected("a table, such as " + example)
		return nil
	}
	entries := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		entries[i] = v.Get(child.key)
	}
	return entries
}

// Table checks that v, if present, is a table with no keys but the known.
func (v Value) Table(example string, known ...string) {
	for _, entry := range v.Entries(example) {
		if key := entry.Key(); v.Err() == nil && !slices.Contains(known, key) {
			entry.path = v.path
			entry.Failf("unknown key %q; %s", key, wording.Remedy(key, known))
		}
	}
}

// Items returns the items of a list. Any other value counts as a list of one,
// and an absent one as an empty list.
func (v Value) Items() []Value {
	if !v.Present() {
		return nil
	}
	if v.node.content != (list{}) {
		return []Value{v}
	}
	items := make([]Value, len(v.node.children))
	for i, child := range v.node.children {
		items[i] = v.at(child)
	}
	return items
}

// Scalar returns v as an int64, float64, bool or string, or nil if it is none of them.
func (v Value) Scalar() any {
	if v.Present() {
		switch v.node.content.(type) {
		case int64, float64, bool, string:
			return v.node.content
		}
	}
	return nil
}

// Text returns v, which must be a string that is not empty.
func (v Value) Text(wanted string) string {
	text, _ := v.Scalar().(string)
	if text == "" {
		v.Expected(wanted)
	}
	return text
}

// Choice returns v, which must be one of known.
func (v Value) Choice(known ...string) string {
	text := v.Text(wording.Or(known) + ", in quotes")
	if !slices.Contains(known, text) {
		v.Failf("unknown value %q; %s", text, wording.Remedy(text, known))
		return ""
	}
	return text
}
