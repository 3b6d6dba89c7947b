package catalogue

import "github.com/clgap/clgap/internal/document"

// A table is a TOML table of a catalogue file.
type table struct{ document.Value }

// failf records an error at key, or at the table if key is empty.
func (t table) failf(key, format string, args ...any) {
	if key != "" {
		t.Value = t.Get(key)
	}
	t.Failf(format, args...)
}

func (t table) has(key string) bool { return t.Get(key).Present() }

// get returns the value of key, or zero if it is absent. wanted describes a valid value, for the error.
func get[T any](t table, key, wanted string) T { return scalar[T](t.Get(key), wanted) }

func scalar[T any](v document.Value, wanted string) T {
	value, ok := v.Scalar().(T)
	if !ok && v.Present() {
		v.Expected(wanted)
	}
	return value
}

// list is like get, for a list. A single item counts as a list of one.
func list[T any](t table, key, wanted string) (values []T) {
	for _, item := range t.Get(key).Items() {
		values = append(values, scalar[T](item, wanted))
	}
	return values
}
