package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	kills    = flag.Int("kills", 2, "how many processes TestKills kills")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of TestKills")
)

const killSuite = `
[kernel.k]
source = "k.cl"
global = [2]
args = [{ name = "y", buffer = "int", count = 2, access = "out", expect = [7, 7] }]
[compiler.vendor]
kind = "vendor"
[compiler.llvm]
kind = "llvm"
flags = []
[compiler.llvm.sweep]
variant = ["-O1", "-DWRONG", "-DBROKEN"]
`

const killKernel = `
#ifdef BROKEN
#error broken
#endif
kernel void k(global int *y) {
	y[get_global_id(0)] = 7;
#ifdef WRONG
	y[1] = 8;
#endif
}
`

// TestKills kills the main process or a descendant at a random moment of each
// start, and damages the cache and the journal in between. A run goes on until
// it finishes, and must then have the rows of one that nothing disturbed.
func TestKills(t *testing.T) {
	s := newSite(t, killSuite, killKernel)
	rng := rand.New(rand.NewPCG(*killSeed, 0))
	args := []string{"run", "--warmup", "0s", "--min-rounds", "3", "--max-time", "0s"}
	finished := 0
	verify := func(r *siteRun) {
		t.Helper()
		r.expect(map[string]string{"vendor": "ok", "llvm -O1": "ok",
			"llvm -DWRONG": "wrong", "llvm -DBROKEN": "build_failed"})
		finished++
		s.must(os.RemoveAll(s.path("out")))
	}
	began := time.Now()
	verify(s.start(args...))
	span := time.Since(began)

	victims := map[string]int{}
	for done := 0; done < *kills; {
		damageCache(s, rng)
		kind, moment, pick := victimKinds[rng.IntN(len(victimKinds))], rng.Float64(), rng.Int()
		began = time.Now()
		r := s.start(args...)
		select {
		case <-r.ended:
			span = time.Since(began) // so that the next moment falls within a run
			verify(r)
			continue
		case <-time.After(time.Duration(moment * float64(span))):
		}
		victim := r.choose(kind, pick)
		name := processName(victim.Pid)
		if victim.Kill() == nil {
			done++
			victims[name]++
			t.Logf("kill %d: %s after %v", done, name, time.Since(began))
		}
		if r.wait(); r.cmd.ProcessState.Exited() {
			verify(r)
		} else if journal, err := os.ReadFile(s.path("out/results.jsonl")); err == nil && rng.IntN(2) == 0 {
			s.must(os.Truncate(s.path("out/results.jsonl"), int64(max(0, len(journal)-1-rng.IntN(40)))))
		}
	}
	if _, err := os.Stat(s.path("out")); err == nil {
		verify(s.start(args...))
	}
	t.Logf("%d runs finished; killed: %v", finished, victims)
}

// victimKinds match the names of descendants, each as often as it should be hit. nil stands for the main process.
var victimKinds = func() []*regexp.Regexp {
	worker, tool := regexp.MustCompile(`^clgap-worker`), regexp.MustCompile(`^(clang|ld|llvm)`)
	return []*regexp.Regexp{nil, nil, nil, nil, worker, worker, tool, tool, tool, regexp.MustCompile(`^clgap-reaper`)}
}()

// choose returns a descendant of that kind, or the main process if none appears soon.
func (r *siteRun) choose(kind *regexp.Regexp, pick int) *os.Process {
	for try := 0; kind != nil && try < 50; try++ {
		all := slices.DeleteFunc(descendants(r.cmd.Process.Pid),
			func(pid int) bool { return !kind.MatchString(processName(pid)) })
		if len(all) > 0 {
			p, _ := os.FindProcess(all[pick%len(all)]) // it never fails on Unix
			return p
		}
		time.Sleep(10 * time.Millisecond)
	}
	return r.cmd.Process
}

func processName(pid int) string {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)) // it may have ended
	return strings.TrimSpace(string(name))
}

// damageCache spoils about a third of the entries.
func damageCache(s *site, rng *rand.Rand) {
	entries, _ := filepath.Glob(s.path("cache/clgap/builds/*/*")) // the pattern is sound
	for _, path := range entries {
		s.must(os.Chmod(filepath.Dir(path), 0o777))
		content, err := os.ReadFile(path)
		if err != nil || len(content) == 0 || strings.HasPrefix(filepath.Base(path), "new-") {
			continue
		}
		switch at := int(rng.Float64() * float64(len(content))); rng.IntN(12) {
		case 0:
			s.must(os.Truncate(path, int64(at)))
		case 1:
			content[at] ^= 1
			s.must(os.WriteFile(path, content, 0o666))
		case 2:
			s.must(os.Remove(path))
			s.must(os.MkdirAll(filepath.Join(path, "inner"), 0o777))
		case 3: // the superuser writes there all the same
			s.must(os.Truncate(path, 0))
			s.must(os.Chmod(filepath.Dir(path), 0o555))
			s.t.Cleanup(func() { _ = os.Chmod(filepath.Dir(path), 0o777) })
		}
	}
}
