package t1

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

// checkSpelling refuses a key that is nearly a missing field of the type that the value was decoded into.
// T1 lets tools add keys of their own, so others that are unknown are no error.
func checkSpelling(value any, t reflect.Type) error {
	if items, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for _, item := range items {
			if err := checkSpelling(item, t.Elem()); err != nil {
				return err
			}
		}
	}
	object, ok := value.(map[string]any)
	if !ok || t.Kind() != reflect.Struct {
		return nil
	}
	unknown := slices.Sorted(maps.Keys(object))
	var missing []string
	for field := range t.Fields() {
		i := slices.IndexFunc(unknown, func(key string) bool { return strings.EqualFold(key, field.Name) })
		if i < 0 {
			missing = append(missing, field.Name)
			continue
		}
		if err := checkSpelling(object[unknown[i]], field.Type); err != nil {
			return err
		}
		unknown = slices.Delete(unknown, i, i+1)
	}
	for _, key := range unknown {
		if near, ok := wording.Nearest(key, missing); ok {
			return fmt.Errorf("T1 has no key %q there; did you mean %q?", key, near)
		}
	}
	return nil
}
