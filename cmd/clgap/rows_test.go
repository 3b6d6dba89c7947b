package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// rows asserts that some rows of a JSON answer meet all conditions: at least
// one, exactly N, or with ! none.
//
//	[!] rows [-count=N] [-in=KEY] FILE [PATH=TEXT | PATH~REGEXP | PATH>NUMBER]...
//
// FILE may be stdout. The rows are the list under KEY, by default "rows"; those
// of a .jsonl file are its records. A PATH is keys and indices joined by dots.
// A list reads as its items joined by spaces, and what is absent as empty.
func rows(ts *testscript.TestScript, negated bool, args []string) {
	flags := flag.NewFlagSet("rows", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	count, key := flags.Int("count", -1, ""), flags.String("in", "rows", "")
	if flags.Parse(args) != nil || flags.NArg() == 0 || negated && *count >= 0 {
		ts.Fatalf("usage: [!] rows [-count=N] [-in=KEY] FILE [CONDITION...]")
	}
	if negated {
		*count = 0
	}
	matching := readRows(ts, flags.Arg(0), *key)
	for _, condition := range flags.Args()[1:] {
		matching = slices.DeleteFunc(matching, func(row any) bool { return !meets(ts, row, condition) })
	}
	switch {
	case *count < 0 && len(matching) == 0:
		ts.Fatalf("no row matches")
	case *count >= 0 && len(matching) != *count:
		ts.Fatalf("%d rows match, want %d: %v", len(matching), *count, matching)
	}
}

func readRows(ts *testscript.TestScript, file, key string) (all []any) {
	decode := func(text string) (value any) {
		if !json.Valid([]byte(text)) {
			ts.Fatalf("%s is not JSON: %s", file, text)
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		ts.Check(decoder.Decode(&value))
		return value
	}
	if !strings.HasSuffix(file, ".jsonl") {
		list, ok := lookUp(decode(ts.ReadFile(file)), key).([]any)
		if !ok {
			ts.Fatalf("%s has no list %q", file, key)
		}
		return list
	}
	for line := range strings.Lines(ts.ReadFile(file)) {
		if entry := decode(line); lookUp(entry, "type") == "record" {
			all = append(all, lookUp(entry, "data"))
		}
	}
	return all
}

func meets(ts *testscript.TestScript, row any, condition string) bool {
	at := strings.IndexAny(condition, "=~>")
	if at < 1 {
		ts.Fatalf("%q is no condition; write PATH=TEXT, PATH~REGEXP or PATH>NUMBER", condition)
	}
	got, want := asText(lookUp(row, condition[:at])), condition[at+1:]
	switch condition[at] {
	case '~':
		matched, err := regexp.MatchString(want, got)
		ts.Check(err)
		return matched
	case '>':
		bound, err := strconv.ParseFloat(want, 64)
		ts.Check(err)
		number, err := strconv.ParseFloat(got, 64)
		return err == nil && number > bound
	}
	return got == want
}

func lookUp(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		switch outer := value.(type) {
		case map[string]any:
			value = outer[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(outer) {
				return nil
			}
			value = outer[i]
		default:
			return nil
		}
	}
	return value
}

func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, asText(item))
		}
		return strings.Join(items, " ")
	}
	return fmt.Sprint(value)
}
