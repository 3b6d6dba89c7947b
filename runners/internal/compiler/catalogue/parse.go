package catalogue

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/text"
	"github.com/clgap/clgap/internal/wording"
)

const (
	placeholder = "{}" // where a template takes each value
	maxChoices  = 64
)

var optionName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*$`)

// parse reads a catalogue's options in the file's order.
func parse(file string, content []byte, byUser bool) ([]Entry, error) {
	root, err := document.Parse(file, content)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, section := range root.Entries("[llvm.NAME]") {
		if section.Key() != "llvm" && section.Key() != "vendor" {
			section.Failf("a catalogue has only tables [llvm.NAME] and [vendor.NAME], one for each option")
		}
		for _, option := range section.Entries("[" + section.Key() + ".NAME]") {
			if !optionName.MatchString(option.Key()) {
				option.Failf("name an option with letters, digits, - and _")
			}
			e := Entry{pos: option.Pos(), byUser: byUser, vendor: section.Key() == "vendor"}
			e.Name = option.Key()
			e.read(table{option})
			entries = append(entries, e)
		}
	}
	return entries, root.Err()
}

func (e *Entry) read(t table) {
	t.Table("[llvm.NAME]", "description", "flags", "choices", "attribute", "library", "values", "from", "to", "step",
		"factor", "likely", "starts", "relaxed", "unless", "min_llvm", "max_llvm", "targets", "languages", "off")
	e.Description = get[string](t, "description", "a line of text, in quotes")
	e.Relaxed = get[bool](t, "relaxed", "true or false")
	e.off = get[bool](t, "off", "true or false")
	e.unless = list[string](t, "unless", "a flag in quotes, or a list of them")
	e.minLLVM = int(get[int64](t, "min_llvm", "a major version, such as 19"))
	e.maxLLVM = int(get[int64](t, "max_llvm", "a major version, such as 19"))
	if t.has("max_llvm") && e.maxLLVM < max(e.minLLVM, 1) {
		t.failf("max_llvm", "no version is within the bounds; raise it")
	}
	e.targets = list[string](t, "targets", `patterns such as ["gfx9*", "sm_90"]`)
	for _, pattern := range e.targets {
		if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, ":") {
			t.failf("targets", `%q is no pattern of processors; write one such as "gfx9*"`, pattern)
		}
	}
	for _, language := range t.Get("languages").Items() {
		e.languages = append(e.languages, language.Choice(spec.LanguageKeys()...))
	}
	e.Choices = []spec.Choice{{Label: "default"}}
	if !e.off {
		e.readChoices(t)
		e.Likely = e.readChoice(t.Get("likely"))
		for _, start := range t.Get("starts").Entries(`{ deep = 64 }`) {
			if !optionName.MatchString(start.Key()) {
				start.Failf("name a start with letters, digits, - and _")
			}
			if i := e.readChoice(start); i > 0 {
				e.Choices[i].Starts = append(e.Choices[i].Starts, start.Key())
			}
		}
	}
}

func (e *Entry) readChoices(t table) {
	forms := []string{"flags", "choices", "attribute", "library"}
	forms = slices.DeleteFunc(forms, func(key string) bool { return !t.has(key) })
	if len(forms) != 1 {
		t.failf("", "give exactly one of flags, choices, attribute and library, or off = true")
		return
	}
	form, values := forms[0], e.readValues(t)
	hasPlaceholder := slices.ContainsFunc(t.Get(form).Items(), func(v document.Value) bool {
		return strings.Contains(fmt.Sprint(v.Scalar()), placeholder)
	})
	if hasPlaceholder != (values != nil) || values != nil && form != "flags" && form != "attribute" {
		t.failf(form, "write %s in flags or attribute, and give values (or from and to) for it; or have neither",
			placeholder)
	}
	if e.vendor && (form == "attribute" || form == "library") {
		t.failf(form, "only LLVM takes this key; move the option to [llvm.%s]", e.Name)
	}
	if values == nil {
		values = []string{"on"}
	}
	switch form {
	case "flags":
		for _, value := range values {
			e.add(t, form, spec.Choice{Label: value, Flags: replaced(readFlags(t, form), placeholder, value)})
		}
	case "attribute":
		template := get[string](t, form, `one in quotes, such as "amdgpu_num_vgpr({})"`)
		e.attributes = []string{""}
		for _, value := range values {
			e.add(t, form, spec.Choice{Label: value})
			e.attributes = append(e.attributes, strings.ReplaceAll(template, placeholder, value))
		}
	case "choices":
		choices := table{t.Get(form)}
		for _, v := range choices.Entries(`{ small = "-Os", plain = "-O2" }`) {
			e.add(t, form, spec.Choice{Label: v.Key(), Flags: readFlags(choices, v.Key())})
		}
	case "library":
		for _, library := range list[string](t, form, `a list such as ["libclc"]`) {
			if e.byUser && !slices.Contains(spec.Libraries, library) {
				t.failf(form, "%q is no library; %s", library, wording.Remedy(library, spec.Libraries))
			}
			e.add(t, form, spec.Choice{Label: library, Library: library})
		}
	}
	if len(e.Choices) < 2 {
		t.failf(form, "it is empty; give at least one choice")
	}
}

func (e *Entry) add(t table, key string, choice spec.Choice) {
	if slices.Contains(e.labels(), choice.Label) {
		t.failf(key, "the option has the choice %q already; remove or rename one", choice.Label)
	}
	if len(e.Choices) > maxChoices {
		t.failf(key, "more than %d choices; give fewer, or a larger step", maxChoices)
		return
	}
	e.Choices = append(e.Choices, choice)
}

func (e *Entry) labels() (labels []string) {
	for _, choice := range e.Choices {
		labels = append(labels, choice.Label)
	}
	return labels
}

// readValues returns the listed values or those of the range, and nil if there is neither.
func (e *Entry) readValues(t table) (values []string) {
	isRange := t.has("from") || t.has("to") || t.has("step") || t.has("factor")
	if t.has("values") == isRange {
		if isRange {
			t.failf("values", "give values, or from and to, not both")
		}
		return nil
	}
	var numbers []int64
	if isRange {
		numbers = readRange(t)
	}
	for _, value := range list[any](t, "values", "whole numbers, or words in quotes") {
		switch value := value.(type) {
		case int64:
			numbers = append(numbers, value)
		case string, bool:
			values = append(values, fmt.Sprint(value))
		default:
			t.failf("values", "give whole numbers, or words in quotes")
		}
	}
	slices.Sort(numbers)
	e.Ordered = values == nil && len(numbers) > 1
	for _, n := range numbers {
		values = append(values, fmt.Sprint(n))
	}
	return values
}

// readRange returns the numbers of a range. It stops just past maxChoices, so that add reports the excess.
func readRange(t table) (numbers []int64) {
	number := func(key string, absent int64) int64 {
		if !t.has(key) {
			return absent
		}
		n := get[int64](t, key, "a whole number")
		if n != int64(int32(n)) {
			t.failf(key, "it needs more than 32 bits; list such numbers in values")
		}
		return n
	}
	from, to, step, factor := number("from", 0), number("to", 0), number("step", 1), number("factor", 1)
	switch {
	case !t.has("from") || !t.has("to") || from > to:
		t.failf("from", "a range needs from and to, with from no greater than to")
	case t.has("step") && t.has("factor"):
		t.failf("factor", "give step or factor, not both")
	case step < 1:
		t.failf("step", "give 1 or more")
	case t.has("factor") && (factor < 2 || from < 1):
		t.failf("factor", "give 2 or more, and start from 1 or more")
	case t.has("factor"):
		step = 0
	}
	for n := from; t.Err() == nil && n <= to && len(numbers) <= maxChoices; n = n*factor + step {
		numbers = append(numbers, n)
	}
	return numbers
}

// readFlags cuts a string at white space, and takes a list's items as they are.
func readFlags(t table, key string) []string {
	const wanted = `flags in quotes, such as "-mllvm -disable-lsr", or a list of single arguments`
	flags := list[string](t, key, wanted)
	if line, ok := t.Get(key).Scalar().(string); ok {
		if strings.ContainsAny(line, `"'`) {
			t.failf(key, `quotes group nothing here; write a list of single arguments, such as ["-DA=1 + 1"]`)
		}
		flags = strings.Fields(line)
	}
	switch typo := text.Typographic(strings.Join(flags, " ")); {
	case typo != "":
		t.failf(key, "%s", typo)
	case len(flags) == 0:
		t.failf(key, "it is empty, and every option has the stock choice already; remove it")
	case !strings.HasPrefix(flags[0], "-"):
		t.failf(key, "%q is no flag; give %s", flags[0], wanted)
	case flags[len(flags)-1] == "-mllvm" || flags[len(flags)-1] == "-Xclang":
		t.failf(key, "%s needs a flag after it", flags[len(flags)-1])
	}
	return flags
}

func replaced(flags []string, old, value string) []string {
	flags = slices.Clone(flags)
	for i := range flags {
		flags[i] = strings.ReplaceAll(flags[i], old, value)
	}
	return flags
}

// readChoice returns the index of the choice that v names, or 0 if v is absent.
func (e *Entry) readChoice(v document.Value) int {
	label := fmt.Sprint(v.Scalar())
	switch i := slices.Index(e.labels(), label); {
	case i >= 0:
		return i
	case !v.Present(), label == "false":
	case v.Scalar() == nil:
		v.Expected("one choice")
	case label == "true" && len(e.Choices) == 2:
		return 1
	default:
		v.Failf("%s is none of the choices; %s", label, wording.Remedy(label, e.labels()[1:]))
	}
	return 0
}
