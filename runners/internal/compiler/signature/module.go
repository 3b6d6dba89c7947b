package signature

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
)

// The syntax tree of a source in CUDA or HIP has all of the vendor's headers, and is
// too large to read. Its IR has only what the device needs, and debug information has the types.
var (
	definition = regexp.MustCompile(`(?ms)^define ([^@\n]*)@("[^"]+"|[\w$.]+)\([^\n]*? !dbg (!\d+)[^\n]*\{$(.*?)^}`)
	variable   = regexp.MustCompile(
		`(?m)^@([\w$.]+) = [^\n]*addrspace\([14]\) externally_initialized [^\n]*!dbg (!\d+)`)
	blankConstant = regexp.MustCompile(`addrspace\(4\).* (zeroinitializer|0|0\.0+e\+00), align`)
	unsized       = regexp.MustCompile(`(?m)^@([\w$.]+) = external [^\n]*addrspace\(3\)`)
	sized         = regexp.MustCompile(`(?m)^@([\w$.]+) = [^\n]*addrspace\(3\) global \[([1-9]\d*) x (?:\[(\d+) x )?`)
	textureObject = regexp.MustCompile(`^(cuda|hip)(Texture|Surface)Object_t$`)
	// synchronizing matches the functions, and ordered the instructions, by which a thread may see another's writes.
	synchronizing = regexp.MustCompile(`(?i)sync|bar|fence|atom|shfl|permute|swizzle|dpp|vote|ballot`)
	ordered       = regexp.MustCompile(`\b(atomic|atomicrmw|cmpxchg|fence|volatile|asm)\b|call [^@\n]*%\d+\(`)
	mention       = regexp.MustCompile(`@([\w$.]+)`)
	// annotated matches a kernel in the IR that clang wrote for NVPTX before version 20.
	annotated  = regexp.MustCompile(`!\{ptr @([\w$.]+), !"kernel", i32 1\}`)
	coordinate = regexp.MustCompile(`(?i)(?:(?:thread|block)Idx.*_|sreg\.(?:tid|ctaid)\.)([xyz])(?:Ev|cv\w+)?$`)
)

// A module is IR with debug information.
type module struct {
	metadata
	*Program
	bodies map[string]string
	shared map[string]bool  // the arrays in dynamic shared memory
	tiles  map[string][]int // the shapes of those in static shared memory
}

// FromIR returns what the front end's IR of a source in CUDA or HIP declares.
func FromIR(ir string) *Program {
	m := module{readMetadata(ir), &Program{Structs: map[string]Element{}, IsCPlusPlus: true},
		map[string]string{}, map[string]bool{}, map[string][]int{}}
	for _, found := range variable.FindAllStringSubmatch(ir, -1) {
		n, aliases, _, count := m.unarrayed(m.metadata[m.metadata[m.metadata[found[2]].fields["var"]].fields["type"]])
		m.Variables = append(m.Variables, Variable{Symbol: found[1], Element: m.named(n, aliases), Count: count,
			IsForHost: blankConstant.MatchString(found[0])})
	}
	for _, found := range unsized.FindAllStringSubmatch(ir, -1) {
		m.shared[found[1]] = true
	}
	for _, found := range sized.FindAllStringSubmatch(ir, -1) {
		for _, digits := range found[2:] {
			if side, err := strconv.Atoi(digits); err == nil {
				m.tiles[found[1]] = append(m.tiles[found[1]], side)
			}
		}
	}
	isKernel, functions := map[string]bool{}, definition.FindAllStringSubmatch(ir, -1)
	for _, found := range annotated.FindAllStringSubmatch(ir, -1) {
		isKernel[found[1]] = true
	}
	for _, f := range functions {
		m.bodies[f[2]] = f[4]
	}
	names := m.parameterNames()
	for _, f := range functions {
		if !isKernel[f[2]] && !strings.Contains(f[1], "_kernel ") {
			continue
		} else if m.Symbols = append(m.Symbols, f[2]); symbol.IsMarker(f[2]) {
			continue
		}
		k := Kernel{Symbol: f[2], UsesGroups: true}
		for i, t := range m.list(m.metadata[m.metadata[f[3]].fields["type"]], "types")[1:] {
			k.Params = append(k.Params, m.param(t, names[[2]string{f[3], strconv.Itoa(i + 1)}]))
		}
		m.study(&k)
		m.Kernels = append(m.Kernels, k)
	}
	for i, name := range symbol.Listed(m.Symbols) {
		m.Kernels[i].Name = name
	}
	return m.Program
}

// parameterNames returns each parameter's name by its function and its number.
func (m module) parameterNames() map[[2]string]string {
	names := map[[2]string]string{}
	for _, n := range m.metadata {
		if n.fields["arg"] != "" {
			names[[2]string{n.fields["scope"], n.fields["arg"]}] = n.fields["name"]
		}
	}
	return names
}

func (m module) param(t node, name string) Param {
	p := Param{Name: name, IsCPlusPlus: true}
	n, aliases, _ := m.bare(t)
	if slices.ContainsFunc(aliases, textureObject.MatchString) {
		p.Object = "a texture or a surface"
	}
	if strings.HasSuffix(n.tag(), "pointer_type") || strings.HasSuffix(n.tag(), "reference_type") {
		p.Space = Global
		if n, aliases, p.Const, _ = m.unarrayed(m.metadata[n.fields["baseType"]]); n.tag() == "pointer_type" {
			p.Object = "a pointer to pointers"
		}
	}
	p.Element = m.named(n, aliases)
	return p
}

// named lays out a type, and notes it under all its names if it is a struct.
func (m module) named(n node, aliases []string) Element {
	e := m.element(n, aliases)
	for i, short := 2, e.Type.Name; e.Struct; i++ { // namespaces and templates give several structs one name
		if other, known := m.Structs[strings.TrimPrefix(e.Type.Name, "struct ")]; !known ||
			reflect.DeepEqual(other, e) {
			break
		}
		e.Type.Name = short + "_" + strconv.Itoa(i)
	}
	for _, name := range append(aliases, strings.TrimPrefix(e.Type.Name, "struct ")) {
		if _, known := m.Structs[name]; e.Struct && !known {
			m.Structs[name] = e
		}
	}
	return e
}

// study finds what a kernel and the functions that it calls use.
func (m module) study(k *Kernel) {
	seen := map[string]bool{k.Symbol: true}
	for todo := []string{k.Symbol}; len(todo) > 0; todo = todo[1:] {
		name := todo[0]
		if found := coordinate.FindStringSubmatch(name); found != nil {
			k.Dimensions = max(k.Dimensions, 1+strings.Index("xyz", strings.ToLower(found[1])))
		}
		if i := slices.IndexFunc(m.Variables, func(v Variable) bool { return v.Symbol == name }); i >= 0 {
			k.Variables = append(k.Variables, m.Variables[i])
		}
		k.Synchronizes = k.Synchronizes || synchronizing.MatchString(name) || ordered.MatchString(m.bodies[name])
		k.HasDynamicShared = k.HasDynamicShared || m.shared[name]
		if len(m.tiles[name]) > len(k.Tile) {
			k.Tile = m.tiles[name]
		}
		for _, found := range mention.FindAllStringSubmatch(m.bodies[name], -1) {
			if !seen[found[1]] {
				seen[found[1]], todo = true, append(todo, found[1])
			}
		}
	}
}
