package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/suite/result"
)

// A site is a folder with a suite, a cache and a TMPDIR of its own, for tests
// that act on clgap's processes while they run.
type site struct {
	t   *testing.T
	dir string
	env []string
}

func newSite(t *testing.T, suite, kernel string) *site {
	need.File(t, "clang", "/usr/lib/llvm-*/bin/clang")
	s := &site{t: t, dir: t.TempDir()}
	s.env = append(os.Environ(), "TMPDIR="+s.path("tmp"), "XDG_CACHE_HOME="+s.path("cache"),
		"CLGAP_LOCK_DIR="+t.TempDir(), "OCL_ICD_VENDORS="+need.CPUDevice(t))
	s.must(os.Mkdir(s.path("tmp"), 0o777))
	s.must(os.WriteFile(s.path("suite.toml"), []byte(suite), 0o666))
	s.must(os.WriteFile(s.path("k.cl"), []byte(kernel), 0o666))
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) must(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

// leftovers lists the site's processes, known by their environment, and its scratch files.
func (s *site) leftovers() []string {
	left, _ := filepath.Glob(s.path("tmp/*")) // the patterns are sound
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte("XDG_CACHE_HOME="+s.path("cache"))) {
			left = append(left, filepath.Dir(path))
		}
	}
	return left
}

// A siteRun is one start of clgap on a site's suite.
type siteRun struct {
	*site
	cmd    *exec.Cmd
	output bytes.Buffer
	ended  chan struct{}
}

func (s *site) start(args ...string) *siteRun {
	r := &siteRun{site: s, ended: make(chan struct{})}
	r.cmd = exec.CommandContext(s.t.Context(), "clgap", slices.Concat(args, []string{"suite.toml", "--out", "out"})...)
	r.cmd.Dir, r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = s.dir, s.env, &r.output, &r.output
	s.must(r.cmd.Start())
	go func() {
		_ = r.cmd.Wait() // the state says it all
		close(r.ended)
	}()
	return r
}

// wait returns once clgap has ended and nothing of it is left. The deadline only reports a hang.
func (r *siteRun) wait() {
	r.t.Helper()
	<-r.ended
	for start := time.Now(); len(r.leftovers()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			r.t.Fatalf("left behind: %v", r.leftovers())
		}
	}
}

// expect asserts that the run finishes with one record for each key of want, a
// compiler and its flags, whose "STATUS: DETAIL" begins with a match of the value.
func (r *siteRun) expect(want map[string]string) {
	r.t.Helper()
	r.wait()
	run, err := result.Read(r.path("out"))
	if code := r.cmd.ProcessState.ExitCode(); err != nil || !run.Finished || code != 0 && code != 1 {
		r.t.Fatalf("the run did not finish (%v, %v):\n%s", r.cmd.ProcessState, err, &r.output)
	}
	journal, err := os.ReadFile(r.path("out/results.jsonl"))
	r.must(err)
	seen := map[string]bool{}
	for line := range bytes.Lines(journal) { // not run's records, of which a later one hides an earlier
		var entry struct{ Type string }
		var record struct{ Data result.Record }
		if r.must(json.Unmarshal(line, &entry)); entry.Type != "record" {
			continue
		}
		r.must(json.Unmarshal(line, &record))
		rec := record.Data
		name := strings.Join(append([]string{rec.Compiler}, rec.Flags...), " ")
		got := fmt.Sprintf("%s: %s", rec.Status, rec.Detail)
		if seen[name] || want[name] == "" || !regexp.MustCompile("^"+want[name]).MatchString(got) {
			r.t.Fatalf("%s (repeated: %v) is %q, want %q:\n%s", name, seen[name], got, want[name], &r.output)
		}
		seen[name] = true
	}
	if len(seen) != len(want) {
		r.t.Fatalf("the rows are %v, want %v:\n%s", seen, want, &r.output)
	}
}

func descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // the pattern is sound
	for _, list := range lists {
		children, _ := os.ReadFile(list) // it may have ended
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				all = append(append(all, child), descendants(child)...)
			}
		}
	}
	return all
}
