package signature

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// maxComponents is the most scalars that one struct may hold.
const maxComponents = 1 << 16

// A record is a struct or a union.
type record struct {
	keyword, tag string
	aliases      []string // the typedefs of it
	fields       []field
	complete     bool
	laidOut      Element
}

type field struct {
	name string // empty for an anonymous struct, whose fields are its parent's
	*ctype
}

func (u *Unit) declareRecord(n *Node) *record {
	r := u.tags[n.Name]
	if r == nil {
		r = &record{keyword: n.TagUsed, tag: n.Name, laidOut: Element{Struct: true}}
	}
	if u.tags[n.ID] = r; n.Name != "" {
		u.tags[n.Name] = r
	}
	r.complete = r.complete || n.CompleteDefinition
	var last *record
	for _, member := range n.Inner {
		switch member.Kind {
		case "RecordDecl":
			last = u.declareRecord(member)
		case "EnumDecl":
			u.declareEnum(member)
		case "FieldDecl":
			r.fields = append(r.fields, field{member.Name, u.typeOf(member, last)})
		}
	}
	return r
}

// spelling returns how OpenCL C names the type, or "" if it cannot.
func (r *record) spelling() string {
	switch {
	case len(r.aliases) > 0: // first, because a typedef can add an alignment
		return r.aliases[0]
	case r.tag != "":
		return r.keyword + " " + r.tag
	}
	return ""
}

// An oracle returns the value of a constant expression of OpenCL C.
type oracle func(expression string) int

// layOut fills in Structs with the sizes and offsets that ask gives.
func (u *Unit) layOut(ask oracle) {
	seen := map[*record]bool{}
	for _, key := range slices.Sorted(maps.Keys(u.tags)) {
		r := u.tags[key]
		if seen[r] || r.spelling() == "" {
			continue
		}
		seen[r] = true
		names := slices.Clone(r.aliases)
		if r.tag != "" {
			names = append(names, r.tag)
		}
		w := &flattener{ask: ask, root: r.spelling(),
			Element: Element{Struct: true, Type: spec.Type{Name: "struct " + names[0]}}}
		if r.complete {
			w.Type.Size = ask("sizeof(" + w.root + ")")
		}
		if w.record(r, "", "", 0); w.Obstacle == "" && len(w.Type.Components) == 0 {
			w.Obstacle = "it has no fields"
		}
		if w.Obstacle != "" {
			w.Type.Components = nil
		}
		r.laidOut = w.Element
		for _, name := range names {
			u.Structs[name] = w.Element
		}
	}
}

// A flattener lists the scalars of one struct. Its methods take a member's name, such as .a[2].b;
// first, the same name with every index zero; and shift, the distance in bytes between those two.
type flattener struct {
	Element
	ask  oracle
	root string
}

func (w *flattener) refuse(name, what string) {
	subject := "it"
	if name != "" {
		subject = "its field " + name[1:]
	}
	w.Obstacle = cmp.Or(w.Obstacle, subject+" "+what)
}

func (w *flattener) record(r *record, name, first string, shift int) {
	if r.keyword == "union" {
		w.refuse(name, "is or holds a union")
	}
	for _, f := range r.fields {
		selector := ""
		if f.name != "" {
			selector = "." + f.name
		}
		w.member(f.ctype, f.dims, name+selector, first+selector, shift)
	}
}

func (w *flattener) member(t *ctype, dims []int, name, first string, shift int) {
	switch {
	case w.Obstacle != "":
	case len(w.Type.Components) > maxComponents:
		w.refuse("", fmt.Sprintf("holds more than %d numbers", maxComponents))
	case t.pointee != nil:
		w.refuse(name, "is a pointer")
	case len(dims) > 0:
		stride := w.ask(fmt.Sprintf("sizeof((*(__global %s *)0)%s[0])", w.root, first))
		for i := 0; i < min(dims[0], 2*maxComponents) && w.Obstacle == ""; i++ {
			w.member(t, dims[1:], fmt.Sprintf("%s[%d]", name, i), first+"[0]", shift+i*stride)
		}
	case t.record != nil:
		w.record(t.record, name, first, shift)
	default:
		w.leaf(t, name, first, shift)
	}
}

func (w *flattener) leaf(t *ctype, name, first string, shift int) {
	leaf, ok := spec.ParseType(t.name)
	if !ok || first == "" {
		w.refuse(name, "has a type that a suite cannot name")
		return
	}
	if t.isEnum { // which may be packed, or wide
		narrow := map[int]spec.Scalar{1: spec.Char, 2: spec.Short, 8: spec.Long}
		size := w.ask(fmt.Sprintf("sizeof((*(__global %s *)0)%s)", w.root, first))
		leaf.Components[0].Scalar = cmp.Or(narrow[size], spec.Int)
	}
	offset := shift + w.ask(fmt.Sprintf("__builtin_offsetof(%s, %s)", w.root, first[1:]))
	for _, c := range leaf.Components {
		w.Type.Components = append(w.Type.Components,
			spec.Component{Name: name + c.Name, Scalar: c.Scalar, Offset: offset + c.Offset})
	}
}

const answerPrefix = "clgap_answer_"

// questions returns OpenCL C that makes clang evaluate all that layOut asks,
// and the expressions in the order of their answers' numbers.
func (u *Unit) questions() (text string, expressions []string) {
	var b strings.Builder
	asked := map[string]bool{}
	u.layOut(func(expression string) int {
		if !asked[expression] {
			asked[expression] = true
			for _, name := range word.FindAllString(expression, -1) {
				fmt.Fprintf(&b, "#undef %s\n", name) // a later macro may have a field's name
			}
			fmt.Fprintf(&b, "enum { %s%d = %s };\n", answerPrefix, len(expressions), expression)
			expressions = append(expressions, expression)
		}
		return 0
	})
	return b.String(), expressions
}
