package signature

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A ctype is a type, or an array of it. At most one of name, record, pointee
// and object is set; none for void and for what is not understood.
type ctype struct {
	name    string // of a scalar or vector, as a suite writes it
	record  *record
	pointee *ctype
	object  string

	dims            []int // of an array, outermost first
	space           Space
	isConst, isEnum bool
}

var (
	vectorAttribute = regexp.MustCompile(
		`__attribute__\(\((?:ext_vector_type\(|__vector_size__\()(\d+)(?: \* sizeof\([^)]*\))?\)\)\)`)
	unnamedTag = regexp.MustCompile(`(\w+::)*\((unnamed|anonymous)[^:]*:.*:\d+\)`)
	dimension  = regexp.MustCompile(`\[(\d*)\]`)
	word       = regexp.MustCompile(`[\pL_$][\pL\d_$]*`)
	image      = regexp.MustCompile(`^image([123]d(?:_array|_buffer)?)\w*_t$`)
	writable   = regexp.MustCompile(`\b__(write_only|read_write)\b`)
)

var builtins = map[string]string{
	"char": "char", "signed char": "char", "unsigned char": "uchar", "bool": "uchar", "_Bool": "uchar",
	"short": "short", "unsigned short": "ushort", "int": "int", "unsigned int": "uint",
	"long": "long", "unsigned long": "ulong", "__size_t": "ulong", "__ptrdiff_t": "long",
	"half": "half", "_Float16": "half", "__fp16": "half", "float": "float", "double": "double",
}

const sampler = "sampler_t"

var objects = map[string]string{"pipe": "a pipe", "queue_t": "a device queue"}

// typeOf returns the type of a declaration or an expression. The tree gives a type only as
// text, which cannot name a struct without a tag, so the caller passes that struct as tagless.
func (u *Unit) typeOf(n *Node, tagless *record) *ctype {
	text := n.Type.QualType
	if strings.Contains(text, "typeof") {
		text = cmp.Or(n.Type.DesugaredQualType, text)
	}
	return u.parseType(text, tagless)
}

func (u *Unit) parseType(text string, tagless *record) *ctype {
	text = unnamedTag.ReplaceAllString(text, "")
	lanes := ""
	if m := vectorAttribute.FindStringSubmatch(text); m != nil {
		lanes, text = m[1], strings.Replace(text, m[0], "", 1)
	}
	base, declarator, isPointer := strings.Cut(text, "*")
	t := u.qualified(base, tagless)
	if t.name != "" {
		t.name += lanes
	}
	if !isPointer {
		t.dims = slices.Concat(dimensions(base), t.dims)
		return t
	}
	if strings.Contains(declarator, "*") {
		last := strings.LastIndex(text, "*")
		return &ctype{pointee: &ctype{space: u.qualified(text[len(base):last], nil).space}}
	}
	if _, pointed, ok := strings.Cut(declarator, ")"); ok {
		t.dims = slices.Concat(dimensions(pointed), t.dims)
	}
	return &ctype{pointee: t}
}

func dimensions(text string) []int {
	var dims []int
	for _, m := range dimension.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(m[1]) // a flexible array has 0
		dims = append(dims, n)
	}
	return dims
}

// qualified reads a type's name and qualifiers.
func (u *Unit) qualified(text string, tagless *record) *ctype {
	var names []string
	var space Space
	isConst := false
	for _, w := range word.FindAllString(text, -1) {
		switch w {
		case "const":
			isConst = true
		case string(Global), string(Constant), string(Local):
			space = Space(w)
		case "volatile", "restrict", "__restrict", "__private", "__generic", "_Atomic",
			"__read_only", "__write_only", "__read_write", "read_only", "write_only":
		default:
			names = append(names, w)
		}
	}
	t := u.named(names, tagless)
	t.space, t.isConst = cmp.Or(space, t.space), isConst || t.isConst
	return &t
}

func (u *Unit) named(words []string, tagless *record) ctype {
	if len(words) == 0 {
		return ctype{}
	}
	switch first, name := words[0], strings.Join(words, " "); {
	case objects[first] != "" || first == sampler || image.MatchString(first):
		return ctype{object: first}
	case first == "enum":
		return ctype{name: "int", isEnum: true}
	case first == "struct" || first == "union":
		return ctype{record: cmp.Or(u.tags[strings.Join(words[1:], " ")], tagless)}
	case u.typedefs[name] != nil:
		return *u.typedefs[name]
	default:
		return ctype{name: builtins[name]}
	}
}

func (u *Unit) declareTypedef(n *Node) {
	var tagless *record
	for part := range n.All() {
		if part.Kind == "RecordType" && part.Decl != nil {
			tagless = u.tags[part.Decl.ID]
		}
	}
	t := u.typeOf(n, tagless)
	u.typedefs[n.Name] = t
	if r := t.record; r != nil && len(t.dims) == 0 && !n.IsImplicit {
		r.aliases = append(r.aliases, n.Name)
	}
}

func (t *ctype) element() Element {
	if t.record != nil {
		return t.record.laidOut
	}
	known, _ := spec.ParseType(t.name)
	return Element{Type: known, Enum: t.isEnum}
}

// LocalArray returns the dimensions of the __local array that n declares, or nil.
func (u *Unit) LocalArray(n *Node) []int {
	if t := u.typeOf(n, nil); t.space == Local {
		return t.dims
	}
	return nil
}
