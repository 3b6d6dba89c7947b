package result_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

// testdata/v1 holds real runs in the first format. Every release must read them, so they are never made again.
func TestReadsVersion1(t *testing.T) {
	for name, want := range map[string]string{
		"faults": "finished vendor:ok llvm:ok:ratio vendor:wrong llvm:wrong vendor:build_failed llvm:build_failed",
		"run":    "finished vendor:ok llvm:ok:ratio vendor:ok llvm:ok:ratio",
		"search": "finished llvm:ok llvm:ok:ratio",
		"build":  "finished vendor:ok llvm:ok vendor:ok llvm:ok",

		"specialized": "finished vendor:ok llvm:ok:ratio llvm:ok:ratio llvm:ok:ratio vendor:ok:ratio",
	} {
		t.Run(name, func(t *testing.T) {
			run, err := result.Read(filepath.Join("testdata/v1", name))
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(run); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
			for param, value := range run.Records[0].Params {
				if _, ok := value.(json.Number); !ok {
					t.Errorf("%s is %#v, want a json.Number", param, value)
				}
			}
			checkNothingIsLost(t, run)
		})
	}
}

// checkNothingIsLost finds every field of every line of a run's file in what was read.
func checkNothingIsLost(t *testing.T, run *result.Run) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(run.Dir, "results.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	values := []any{run}
	for _, rec := range run.Records {
		values = append(values, rec)
	}
	for line := range bytes.Lines(text) {
		var entry struct {
			Type string
			Data map[string]any
		}
		var trial struct {
			Data struct {
				result.Trial
				Of result.Pending `json:"of"`
			}
		}
		if err := json.Unmarshal(line, &entry); err != nil {
			t.Fatal(err)
		}
		if entry.Type == "trial" { // Read skips it, but a search that is resumed does not
			if err := json.Unmarshal(line, &trial); err != nil {
				t.Fatal(err)
			}
			delete(entry.Data, "key")
			values = append(values, trial.Data)
		}
		if !slices.ContainsFunc(values, func(value any) bool { return includes(asJSON(t, value), entry.Data) }) {
			t.Errorf("this line was not read in full: %s", line)
		}
	}
}

func asJSON(t *testing.T, value any) (generic any) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &generic)
	}
	if err != nil {
		t.Fatal(err)
	}
	return generic
}

// includes reports whether the JSON value got is want, but for any added keys.
func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key := range want {
			ok = ok && includes(object[key], want[key])
		}
		return ok
	case []any:
		list, ok := got.([]any)
		for i := range want {
			ok = ok && len(list) == len(want) && includes(list[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(got, want)
}

func outline(run *result.Run) string {
	text := "unfinished"
	if run.Finished {
		text = "finished"
	}
	for _, rec := range run.Records {
		if text += fmt.Sprintf(" %s:%s", rec.Compiler, rec.Status); rec.Comparison != nil {
			text += ":ratio"
		}
	}
	return text
}

func TestRead(t *testing.T) {
	line := func(entryType, data string) string {
		return fmt.Sprintf(`{"schema":1,"type":%q,"data":{%s}}`+"\n", entryType, data)
	}
	record := func(key, status, more string) string {
		return line("record", fmt.Sprintf(`"id":%[1]q,"key":%[1]q,"compiler":%[1]q,"baseline":"a","status":%q%s`,
			key, status, more))
	}
	start, end := line("start", `"plan":["a","b"]`), line("end", "")
	a, b := record("a", "ok", ""), record("b", "ok", `,"comparison":{"ratio":2}`)
	for name, test := range map[string]struct{ journal, want string }{
		"in the plan's order":         {start + b + a + end, "finished a:ok b:ok:ratio"},
		"a cut line":                  {start + a + b[:len(b)-1], "unfinished a:ok"},
		"a deleted line":              {start + a + end, "unfinished a:ok"},
		"resumed":                     {start + a + start + b + end, "finished a:ok b:ok:ratio"},
		"outdated by a new plan":      {start + a + b + line("start", `"plan":["a","c"]`), "unfinished a:ok"},
		"a baseline that fails later": {start + a + b + record("a", "crashed", "") + end, "finished a:crashed b:ok"},
		"unknown types and fields":    {start + line("note", "") + record("a", "ok", `,"new":1`), "unfinished a:ok"},
		"empty":                       {"", "holds no run yet"},
		"no start":                    {a + end, "has records but no start record"},
		"a field of the wrong type":   {start + line("record", `"status":1`), "results.jsonl:2: the line is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "results.jsonl"), []byte(test.journal), 0o666); err != nil {
				t.Fatal(err)
			}
			switch run, err := result.Read(dir); {
			case err != nil && !strings.Contains(err.Error(), test.want):
				t.Errorf("got %v, want %s", err, test.want)
			case err == nil && outline(run) != test.want:
				t.Errorf("got %s, want %s", outline(run), test.want)
			}
		})
	}
}

func TestHolds(t *testing.T) {
	for status, want := range map[result.Status]struct{ alone, swept bool }{
		result.OK: {true, true}, result.Unsupported: {true, true}, result.Wrong: {false, false},
		result.BuildFailed: {false, true}, result.LoadFailed: {false, true}, result.LaunchFailed: {false, true},
		result.Crashed: {false, true}, result.Timeout: {false, true},
	} {
		for swept, want := range map[bool]bool{false: want.alone, true: want.swept} {
			run := result.Run{Records: []result.Record{{Status: result.OK}, {Status: status, Swept: swept}}}
			if run.Holds() != want {
				t.Errorf("%s, swept %v: Holds() = %v", status, swept, !want)
			}
		}
	}
}

func TestAWholeRunWithNoOKVariantDoesNotHold(t *testing.T) {
	records := []result.Record{{Status: result.Unsupported}, {Status: result.BuildFailed, Swept: true}}
	for name, test := range map[string]struct {
		run  result.Run
		want bool
	}{
		"whole":      {result.Run{Records: records, Finished: true}, false},
		"one ok":     {result.Run{Records: append(records, result.Record{Status: result.OK}), Finished: true}, true},
		"a shard":    {result.Run{Records: records, Finished: true, Shard: &result.Shard{}}, true},
		"unfinished": {result.Run{Records: records}, true},
	} {
		if test.run.Holds() != test.want {
			t.Errorf("%s: Holds() = %v", name, !test.want)
		}
	}
}
