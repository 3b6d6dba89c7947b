package signature

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A node is one line of the metadata of LLVM IR: a record of debug information, or a list.
type node struct {
	kind   string // such as DICompositeType; empty for a list
	fields map[string]string
	items  []string
}

// metadata holds the nodes by their names, such as "!12".
type metadata map[string]node

var (
	metadataLine = regexp.MustCompile(`(?m)^(!\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$`)
	metadataPart = regexp.MustCompile(`(?:(\w+): )?("[^"]*"|[^,]+)(?:, |$)`)
)

func readMetadata(ir string) metadata {
	all := metadata{}
	for _, line := range metadataLine.FindAllStringSubmatch(ir, -1) {
		n := node{kind: line[2], fields: map[string]string{}}
		for _, part := range metadataPart.FindAllStringSubmatch(line[3], -1) {
			if value := strings.Trim(part[2], `"`); part[1] == "" {
				n.items = append(n.items, value)
			} else {
				n.fields[part[1]] = value
			}
		}
		all[line[1]] = n
	}
	return all
}

func (n node) tag() string { return strings.TrimPrefix(n.fields["tag"], "DW_TAG_") }

func (n node) number(key string) int {
	value, _ := strconv.Atoi(n.fields[key]) // debug information leaves out a 0
	return value
}

// list returns the nodes of the list that a field names.
func (m metadata) list(n node, key string) (nodes []node) {
	for _, name := range m[n.fields[key]].items {
		nodes = append(nodes, m[name])
	}
	return nodes
}

// bare returns a type without its typedefs and qualifiers, with the names of those typedefs.
func (m metadata) bare(n node) (_ node, aliases []string, isConst bool) {
	for slices.Contains([]string{"typedef", "const_type", "volatile_type", "restrict_type", "atomic_type"}, n.tag()) {
		if isConst = isConst || n.tag() == "const_type"; n.tag() == "typedef" {
			aliases = append(aliases, n.fields["name"])
		}
		n = m[n.fields["baseType"]]
	}
	return n, aliases, isConst
}

// unarrayed is bare for the elements of an array of any rank, with their number. Another type is one element.
func (m metadata) unarrayed(n node) (_ node, aliases []string, isConst bool, count int) {
	n, aliases, isConst = m.bare(n)
	if n.tag() != "array_type" {
		return n, aliases, isConst, 1
	}
	element, aliases, inner, count := m.unarrayed(m[n.fields["baseType"]])
	for _, side := range m.list(n, "elements") {
		count *= max(side.number("count"), 0)
	}
	return element, aliases, isConst || inner, count
}

// halves are the structs in which the vendors' headers wrap a 16-bit float or a pair of them.
var halves = regexp.MustCompile(`^(?:__nv_|__hip_|hip_|__)(half2?|bfloat162?)(?:_raw)?$`)

// vectors are the vector types, which are structs too.
var vectors = regexp.MustCompile(`^(?:(u?(?:char|short|int|long)|float|double)(?:long)?([1-4])(?:_\d+a)?|` +
	`HIP_vector_type<.*, ([1-4])U?>)$`)

// plain returns the scalar or vector that a suite has for a bare type.
func (m metadata) plain(n node) (spec.Type, bool) {
	name, bytes := n.fields["name"], n.number("size")/8
	if found := halves.FindStringSubmatch(name); found != nil {
		return spec.ParseType(found[1])
	} else if found := vectors.FindStringSubmatch(name); found != nil {
		if parameters := m.list(n, "templateParams"); len(parameters) > 0 {
			lane, _, _ := m.bare(m[parameters[0].fields["type"]])
			t, _ := m.plain(lane)
			found[1] = t.Name
		}
		t, ok := spec.ParseType(found[1] + strings.TrimSuffix(found[2]+found[3], "1"))
		return t.Packed(), ok && t.Packed().Size == bytes
	}
	integer := map[int]string{1: "char", 2: "short", 4: "int", 8: "long"}[bytes]
	switch encoding := n.fields["encoding"]; {
	case name == "__bf16":
		return spec.ParseType(string(spec.BFloat))
	case encoding == "DW_ATE_float":
		return spec.ParseType(map[int]string{2: "half", 4: "float", 8: "double"}[bytes])
	case strings.HasPrefix(encoding, "DW_ATE_signed"), n.tag() == "enumeration_type":
		return spec.ParseType(integer)
	case encoding != "":
		return spec.ParseType("u" + integer)
	}
	return spec.Type{}, false
}

// element lays out a bare type. It has no size if it is void, or otherwise unknown.
func (m metadata) element(n node, aliases []string) Element {
	if t, ok := m.plain(n); ok {
		return Element{Type: t, Enum: n.tag() == "enumeration_type"}
	} else if n.kind != "DICompositeType" {
		return Element{}
	}
	name, _, _ := strings.Cut(cmp.Or(n.fields["name"], cmp.Or(aliases...)), "<")
	w := &flattener{Element: Element{Struct: true, Type: spec.Type{Name: "struct " + name, Size: n.number("size") / 8}}}
	if m.flatten(w, n, "", 0); w.Obstacle == "" && len(w.Type.Components) == 0 {
		w.Obstacle = "it has no fields"
	}
	if w.Obstacle != "" {
		w.Type.Components = nil
	}
	return w.Element
}

// flatten adds the scalars of a member that starts at a byte of its struct.
func (m metadata) flatten(w *flattener, member node, name string, start int) {
	n, _, _, count := m.unarrayed(member)
	leaf, isLeaf := m.plain(n)
	for i := 0; i < count && w.Obstacle == ""; i++ {
		own, at := name, start+i*n.number("size")/8
		if count > 1 {
			own = fmt.Sprintf("%s[%d]", name, i)
		}
		switch {
		case len(w.Type.Components) > maxComponents:
			w.refuse("", fmt.Sprintf("holds more than %d numbers", maxComponents))
		case isLeaf:
			for _, c := range leaf.Components {
				w.Type.Components = append(w.Type.Components,
					spec.Component{Name: own + c.Name, Scalar: c.Scalar, Offset: at + c.Offset})
			}
		case n.tag() == "pointer_type":
			w.refuse(own, "is a pointer")
		case n.tag() == "union_type":
			w.refuse(own, "is or holds a union")
		case n.kind != "DICompositeType":
			w.refuse(own, "has a type that a suite cannot name")
		default:
			m.flattenFields(w, n, own, at)
		}
	}
}

func (m metadata) flattenFields(w *flattener, record node, name string, start int) {
	for _, f := range m.list(record, "elements") {
		own, flags := strings.TrimSuffix(name+"."+f.fields["name"], "."), f.fields["flags"]
		if strings.Contains(flags, "BitField") {
			w.refuse(own, "is a bit field")
		} else if f.tag() == "inheritance" || f.tag() == "member" && !strings.Contains(flags, "StaticMember") {
			m.flatten(w, m[f.fields["baseType"]], own, start+f.number("offset")/8)
		}
	}
}
