package catalogue

import "github.com/clgap/clgap/internal/document"

// A table is one of a catalogue's, read by key.
type table struct{ document.Value }

// failf records a fault of key, or of the table if key is empty.
func (t table) failf(key, format string, args ...any) {
	if key != "" {
		t.Value = t.Get(key)
	}
	t.Failf(format, args...)
}

func (t table) has(key string) bool { return t.Get(key).Present() }

// keys returns the table's keys in the file's order. example shows a right table.
func (t table) keys(example string) (keys []string) {
	for _, v := range t.Entries(example) {
		keys = append(keys, v.Key())
	}
	return keys
}

// get returns the value of key, or zero if it is absent. wanted describes a right one.
func get[T any](t table, key, wanted string) T { return scalar[T](t.Get(key), wanted) }

func scalar[T any](v document.Value, wanted string) T {
	value, ok := v.Scalar().(T)
	if !ok && v.Present() {
		v.Expected(wanted)
	}
	return value
}

// list is get for a list, for which a single item may stand.
func list[T any](t table, key, wanted string) (values []T) {
	for _, item := range t.Get(key).Items() {
		values = append(values, scalar[T](item, wanted))
	}
	return values
}
