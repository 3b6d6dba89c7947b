package catalogue

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/text"
)

// A document is a TOML file with the place of each key. It keeps the first error found in it.
type document struct {
	file    string
	content []byte
	offsets map[string]int // by dotted path
	err     error
}

// A table is one of a document's.
type table struct {
	*document
	path   string
	values map[string]any
}

func decode(file string, raw []byte) (table, error) {
	content, err := text.Decode(raw)
	if err != nil {
		return table{}, fmt.Errorf("%s: %w", file, err)
	}
	root := table{document: &document{file: file, content: content, offsets: map[string]int{}}}
	if err := toml.Unmarshal(content, &root.values); err != nil {
		pos, remedy := spec.Pos{File: file}, `write TOML, such as flags = "-O2" under [llvm.NAME]`
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			pos.Line, _ = syntax.Position()
			if lines := strings.Split(string(content), "\n"); pos.Line <= len(lines) && text.Typographic(lines[pos.Line-1]) != "" {
				remedy = text.Typographic(lines[pos.Line-1])
			}
		}
		return table{}, fmt.Errorf("%s: %s; %s", pos, strings.TrimPrefix(err.Error(), "toml: "), remedy)
	}
	var parser unstable.Parser
	parser.Reset(content)
	for header := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			root.locate(header, node)
		} else {
			header = root.locate("", node)
		}
	}
	return root, nil
}

// locate notes where the keys of a header or an assignment first stand, and returns its path.
func (d *document) locate(path string, node *unstable.Node) string {
	for keys := node.Key(); keys.Next(); {
		path = join(path, string(keys.Node().Data))
		if _, seen := d.offsets[path]; !seen {
			d.offsets[path] = int(keys.Node().Raw.Offset)
		}
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			if children.Node().Kind == unstable.KeyValue {
				d.locate(path, children.Node())
			}
		}
	}
	return path
}

func join(path, key string) string { return strings.Trim(path+"."+key, ".") }

// pos returns the line of key or, if it is absent, the table's.
func (t table) pos(key string) spec.Pos {
	offset, ok := t.offsets[join(t.path, key)]
	if !ok {
		offset = t.offsets[t.path]
	}
	return spec.Pos{File: t.file, Line: 1 + strings.Count(string(t.content[:offset]), "\n")}
}

func (t table) failf(key, format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("%s: %s: %s", t.pos(key), join(t.path, key), fmt.Sprintf(format, args...))
	}
}

func (t table) has(key string) bool { return t.values[key] != nil }

// keys returns the table's keys in the file's order.
func (t table) keys() []string {
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int { return t.offsets[join(t.path, a)] - t.offsets[join(t.path, b)] })
}

// only checks that the table has no keys but the known.
func (t table) only(known ...string) {
	for _, key := range t.keys() {
		if !slices.Contains(known, key) {
			t.failf(key, "unknown key; %s", remedy(key, known))
		}
	}
}

func remedy(word string, known []string) string {
	for _, candidate := range known {
		if levenshtein.ComputeDistance(strings.ToLower(word), candidate) <= len(candidate)/4+1 {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	return "use one of " + strings.Join(known, ", ")
}

func (t table) table(key, wanted string) table {
	return table{t.document, join(t.path, key), get[map[string]any](t, key, wanted)}
}

// get returns the value of key, or zero if it is absent. wanted describes a right one.
func get[T any](t table, key, wanted string) T {
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.failf(key, "give %s", wanted)
	}
	return value
}

// list is get for a list, for which a single item may stand.
func list[T any](t table, key, wanted string) (values []T) {
	items, isList := t.values[key].([]any)
	if !isList && t.has(key) {
		items = []any{t.values[key]}
	}
	for _, item := range items {
		value, ok := item.(T)
		if !ok {
			t.failf(key, "give %s", wanted)
		}
		values = append(values, value)
	}
	return values
}
