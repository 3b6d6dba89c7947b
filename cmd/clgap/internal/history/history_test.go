package history

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// TestMain makes the test's executable a writer when it is given a history and folders.
func TestMain(m *testing.M) {
	file := os.Getenv("HISTORY_WRITER")
	if file == "" {
		os.Exit(m.Run())
	}
	if err := writer(file, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// writer starts when its input ends. With HISTORY_STALL it stops before the
// commit, when part of the run has overflowed the cache into the file.
func writer(file string, dirs []string) error {
	if _, err := io.ReadAll(os.Stdin); err != nil {
		return err
	}
	db, err := Create(file)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		f, err := Load(dir)
		if err != nil {
			return err
		}
		if os.Getenv("HISTORY_STALL") != "" {
			return db.write(func(tx *sql.Tx) error {
				if _, err := tx.Exec("PRAGMA cache_size = 1"); err != nil {
					return err
				}
				if _, err := insert(tx, f); err != nil {
					return err
				}
				fmt.Println()
				time.Sleep(time.Minute)
				return io.ErrNoProgress
			})
		}
		if _, _, err := db.Add(f, ""); err != nil {
			return err
		}
	}
	return db.Close()
}

func writerCommand(file string, dirs ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], dirs...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "HISTORY_WRITER="+file), os.Stderr
	return cmd
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// must panics on an error, as it cannot take a test beside a call's two results.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// night returns a run with 1% noise, in which llvm is 20% slower from night 20 on, with a new version.
func night(n, kernels int) *result.Run {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	clang, slowdown := "clang 19", 1.0
	if n >= 20 {
		clang, slowdown = "clang 22", 1.2
	}
	run := &result.Run{
		Started: time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC), Commit: fmt.Sprintf("abc%04dx", n), Finished: true,
		Device:    result.Device{Name: "card", Kind: "gpu", Driver: "580"},
		Compilers: []result.Compiler{{Name: "vendor", Version: "580"}, {Name: "llvm", Version: clang}},
	}
	for k := range kernels {
		for i, c := range run.Compilers {
			id := fmt.Sprint(c.Name, k)
			run.Plan = append(run.Plan, id)
			run.Records = append(run.Records, result.Record{
				ID: id, Key: id, Kernel: fmt.Sprint("k", k), Compiler: c.Name, Status: result.OK, Launch: "l",
				Build:  result.Build{SHA256: c.Version},
				Timing: &result.Timing{MedianNS: 1e5 * []float64{1, slowdown}[i] * (1 + rng.NormFloat64()/100)},
			})
		}
	}
	return run
}

func folder(t *testing.T, run *result.Run) string {
	var b bytes.Buffer
	line := func(kind string, data any) {
		check(t, json.NewEncoder(&b).Encode(map[string]any{"schema": 1, "type": kind, "data": data}))
	}
	line("start", run)
	for _, rec := range run.Records {
		line("record", rec)
	}
	line("end", nil)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, spec.JournalFile), b.Bytes(), 0o600))
	return dir
}

// fill adds the nights in one transaction, without their journals.
func fill(tb testing.TB, file string, nights []int, kernels int) *DB {
	db := must(Create(file))
	tb.Cleanup(func() { db.Close() })
	check(tb, db.write(func(tx *sql.Tx) error {
		for _, n := range nights {
			must(insert(tx, &Finished{night(n, kernels), fmt.Sprint(n), []byte{0}, nil}))
		}
		return nil
	}))
	return db
}

func TestRunsAddedInAnyOrderGiveTheStepAndItsCause(t *testing.T) {
	db := fill(t, filepath.Join(t.TempDir(), "a b?c#%41.db"), rand.New(rand.NewPCG(1, 1)).Perm(25), 2)
	runs := must(db.List())
	series := must(db.Series(runs, []string{"k1"}))
	if len(series) != 2 || len(series[0].Changes) != 0 || len(series[1].Changes) != 1 {
		t.Fatalf("want one change, in the second of two series: %+v", series)
	}
	c := series[1].Changes[0]
	if c.At != 20 || c.Ratio < 1.17 || c.Ratio > 1.23 ||
		!slices.Equal(c.Causes, []string{"compiler clang 19 → clang 22", "binary", "commit abc0019x → abc0020x"}) {
		t.Errorf("got %+v", c)
	}
	if Regressions(series, runs, 3) != 0 || Regressions(series, runs, 4) != 1 {
		t.Error("the step became certain in the fourth run from the end")
	}
	for ref, want := range map[string]string{"latest": "abc0024x", "latest~24": "abc0000x",
		"abc0007": "abc0007x", fmt.Sprint(runs[3].Run): "abc0003x",
		"latest~25": "no run", "latest~-1": "no run", "26": "no run", "": "no run", "abc001": "give more"} {
		if e, err := db.Find(ref); e.Commit != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q, %v; want %q", ref, e.Commit, err, want)
		}
	}
}

func TestWritersAtOnceOnANewFile(t *testing.T) {
	dirs := []string{folder(t, night(0, 5)), folder(t, night(1, 5)), folder(t, night(2, 5)),
		folder(t, night(3, 5)), folder(t, night(4, 5))}
	for range 5 {
		file := filepath.Join(t.TempDir(), DefaultFile)
		gate, open, err := os.Pipe()
		check(t, err)
		var writers []*exec.Cmd
		for _, own := range dirs[1:] {
			cmd := writerCommand(file, own, dirs[0])
			cmd.Stdin = gate
			check(t, cmd.Start())
			writers = append(writers, cmd)
		}
		open.Close()
		gate.Close()
		for _, cmd := range writers {
			check(t, cmd.Wait())
		}
		holds(t, file, len(dirs))
	}
}

// holds asserts that file is sound, and has that many runs, each whole.
func holds(t *testing.T, file string, want int) {
	t.Helper()
	db := must(Open(file))
	defer db.Close()
	var state string
	check(t, db.sql.QueryRow("PRAGMA integrity_check").Scan(&state))
	runs := must(db.List())
	if state != "ok" || len(runs) != want {
		t.Fatalf("the file is %q with %d runs, want %d", state, len(runs), want)
	}
	for _, e := range runs {
		if len(must(db.Run(fmt.Sprint(e.Run))).Records) != e.Variants ||
			len(must(db.Series([]Entry{e}, nil))) != e.Variants {
			t.Errorf("run %d is not whole", e.Run)
		}
	}
}

func TestAKillInMidWriteLosesNothing(t *testing.T) {
	file, large := filepath.Join(t.TempDir(), DefaultFile), folder(t, night(1, 500))
	check(t, writerCommand(file, folder(t, night(0, 5))).Run())
	before := must(os.ReadFile(file))
	cmd := writerCommand(file, large)
	cmd.Env = append(cmd.Env, "HISTORY_STALL=1")
	stalled := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	must(stalled.Read(make([]byte, 1)))
	check(t, cmd.Process.Kill())
	if cmd.Wait() == nil || bytes.Equal(must(os.ReadFile(file)), before) {
		t.Fatal("the kill did not leave the file half written")
	}
	holds(t, file, 1)
	check(t, writerCommand(file, large).Run())
	holds(t, file, 2)
}

func TestOtherFilesAreRefusedAndUntouched(t *testing.T) {
	newer := fmt.Sprint("PRAGMA user_version = 2; PRAGMA application_id = ", applicationID)
	database := func(statements string) []byte {
		file := filepath.Join(t.TempDir(), "db")
		db := must(sql.Open("sqlite", file))
		must(db.Exec(statements))
		check(t, db.Close())
		return must(os.ReadFile(file))
	}
	for content, want := range map[string]string{
		"\n":                          "not a clgap history",
		strings.Repeat("notes\n", 99): "not a clgap history",
		string(database("CREATE TABLE runs (x); PRAGMA user_version = 1")): "not a clgap history",
		string(database(newer)):                            "upgrade clgap",
		string(must(os.ReadFile("testdata/v1.db"))[:5000]): "restore it",
	} {
		file := filepath.Join(t.TempDir(), "file")
		check(t, os.WriteFile(file, []byte(content), 0o600))
		if _, err := Create(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if string(must(os.ReadFile(file))) != content {
			t.Errorf("the file was changed (%s)", want)
		}
	}
}

// The files in testdata stand for what users have stored, and are never made
// again. They are a run and a build of saxpy, with the tools' paths removed.
func TestTheFirstFormatsOpen(t *testing.T) {
	file := filepath.Join(t.TempDir(), DefaultFile)
	check(t, os.WriteFile(file, must(os.ReadFile("testdata/v1.db")), 0o600))
	holds := func(run *result.Run) {
		if !run.Finished || len(run.Records) != 2 || run.Records[1].Kernel != "saxpy" ||
			run.Records[1].Timing.MedianNS <= 0 || run.Records[1].Comparison.Ratio <= 0 {
			t.Errorf("got %+v", run)
		}
	}
	holds(must(result.Read("testdata/format1")))
	db := must(Open(file))
	defer db.Close()
	holds(must(db.Run("1")))
	var metrics []string
	for _, s := range must(db.Series(must(db.List()), nil)) {
		if s.Compiler == "llvm" && (s.Points[0].Value > 0 || s.Metric == trend.Spills) {
			metrics = append(metrics, s.Metric)
		}
	}
	if want := []string{trend.Registers, trend.Spills, trend.Occupancy, trend.Time}; !slices.Equal(metrics, want) {
		t.Errorf("got %q, want %q", metrics, want)
	}
	if number, isNew, err := db.Add(must(Load("testdata/format1")), ""); number != 1 || isNew || err != nil {
		t.Errorf("the stored run is added as %d (new: %t, %v)", number, isNew, err)
	}
	if number, isNew, err := db.Add(must(Load(folder(t, night(0, 1)))), ""); number != 3 || !isNew || err != nil {
		t.Errorf("a new run is added as %d (new: %t, %v)", number, isNew, err)
	}
}

// BenchmarkTrend renders 1,000 nights of 100 kernels under two compilers, from opening the file on.
func BenchmarkTrend(b *testing.B) {
	file, nights := filepath.Join(b.TempDir(), DefaultFile), make([]int, 1000)
	for n := range nights {
		nights[n] = n
	}
	fill(b, file, nights, 100)
	for _, format := range []string{"table", "markdown", "json", "csv", "html"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				db := must(Open(file))
				series := must(db.Series(must(db.List()), nil))
				if format == "html" {
					check(b, reports.WriteHistory(io.Discard, series))
				} else {
					check(b, WriteTrend(io.Discard, series, format))
				}
				check(b, db.Close())
			}
		})
	}
}
