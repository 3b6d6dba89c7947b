package t1

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/clgap/clgap/internal/wording"
)

// mostSlips is by how many letters a misspelt key differs from the right one, at most.
const mostSlips = 2

// checkSpelling refuses a key that is nearly a missing field of the type that the value at path was decoded into.
// T1 lets tools add keys of their own, so others that are unknown are no error.
func checkSpelling(path string, value any, t reflect.Type) error {
	if items, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for i, item := range items {
			if err := checkSpelling(fmt.Sprintf("%s[%d]", path, i), item, t.Elem()); err != nil {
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
		if err := checkSpelling(wording.Join(".", path, unknown[i]), object[unknown[i]], field.Type); err != nil {
			return err
		}
		unknown = slices.Delete(unknown, i, i+1)
	}
	for _, key := range unknown {
		near, ok := wording.Nearest(key, missing)
		if ok && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(near)) <= mostSlips {
			return fmt.Errorf("T1 has no key %q; did you mean %q? If it is another tool's, remove it",
				wording.Join(".", path, key), near)
		}
	}
	return nil
}

// respell gives each word of a kernel the case that it has in T1, and refuses one that T1 lacks.
func (k *kernel) respell() (err error) {
	oneOf := func(key string, word *string, known ...string) {
		if i := slices.IndexFunc(known, func(w string) bool { return strings.EqualFold(w, *word) }); i >= 0 {
			*word = known[i]
		} else if *word != "" {
			err = cmp.Or(err, fmt.Errorf("clgap knows no %s %q; %s", key, *word, wording.Remedy(*word, known)))
		}
	}
	fills := []string{"Constant", "Random", "Generator", "Script", "BinaryRaw", "BinaryHDF"}
	oneOf("Language", &k.Language, "OpenCL", "CUDA", "HIP")
	oneOf("GlobalSizeType", &k.GlobalSizeType, "OpenCL", "CUDA", "HIP", "Vulkan")
	for i := range k.Arguments {
		a := &k.Arguments[i]
		oneOf("MemoryType", &a.MemoryType, "Scalar", "Vector", "Local", "Symbol")
		oneOf("MemType", &a.MemType, "Constant", "Global")
		oneOf("AccessType", &a.AccessType, "ReadOnly", "WriteOnly", "ReadWrite")
		oneOf("FillType", &a.FillType, fills...)
	}
	for i := range k.ReferenceArguments {
		r := &k.ReferenceArguments[i]
		oneOf("FillType", &r.FillType, fills...)
		oneOf("ValidationMethod", &r.ValidationMethod,
			"AbsoluteDifference", "SideBySideComparison", "SideBySideRelativeComparison")
	}
	return err
}
