package result_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

// testdata/v1 is a real run in the first format. Every release must read it, so it is never made again.
func TestReadsVersion1(t *testing.T) {
	run, err := result.Read("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(run), "finished vendor:ok llvm:ok:ratio vendor:wrong llvm:wrong vendor:build_failed llvm:build_failed"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if got := run.Records[2].Params["MODE"]; got != json.Number("1") {
		t.Errorf("MODE is %#v, want the json.Number 1", got)
	}

	// No field of the file may be lost or renamed.
	text, err := os.ReadFile("testdata/v1/results.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	values := []any{run}
	for _, rec := range run.Records {
		values = append(values, rec)
	}
	for _, line := range lines[:len(values)] {
		var entry struct{ Data map[string]any }
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		kept := false
		for _, value := range values {
			kept = kept || includes(asJSON(t, value), entry.Data)
		}
		if !kept {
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
		return line("record", fmt.Sprintf(`"id":%[1]q,"key":%[1]q,"compiler":%[1]q,"baseline":"a","status":%q%s`, key, status, more))
	}
	start, end := line("start", `"plan":["a","b"]`), line("end", "")
	a, b := record("a", "ok", ""), record("b", "ok", `,"comparison":{"ratio":2}`)
	for name, test := range map[string]struct{ journal, want string }{
		"in the plan's order":         {start + b + a + end, "finished a:ok b:ok:ratio"},
		"a cut line":                  {start + a + b[:len(b)-1], "unfinished a:ok"},
		"resumed":                     {start + a + start + b + end, "finished a:ok b:ok:ratio"},
		"outdated by a new plan":      {start + a + b + line("start", `"plan":["a","c"]`), "unfinished a:ok"},
		"a baseline that fails later": {start + a + b + record("a", "crashed", "") + end, "finished a:crashed b:ok"},
		"unknown types and fields":    {start + line("note", "") + record("a", "ok", `,"new":1`), "unfinished a:ok"},
		"empty":                       {"", "holds no run yet"},
		"no start":                    {a + end, "holds no run yet"},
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
