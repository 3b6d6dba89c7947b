package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/limit"
)

const (
	memoryVariable = "CLGAP_BUILD_MIB"
	// watchInterval is short enough that a process grows by about 100 MiB at most between two checks.
	watchInterval = 50 * time.Millisecond
)

// A budget is the resident memory that watched processes may take.
// A limit on address space would be simpler, but GPU drivers reserve terabytes of it.
type budget struct {
	each, all limit.Bytes
	mu        sync.Mutex
	taken     map[*Process]limit.Bytes
}

// newBudget allows half of the machine's memory. The user can set a lower limit for each process.
func newBudget() (*budget, error) {
	b := &budget{each: limit.Memory() / 2, all: limit.Memory() / 2, taken: map[*Process]limit.Bytes{}}
	if text := os.Getenv(memoryVariable); text != "" {
		mib, err := strconv.ParseUint(text, 10, 32)
		if err != nil || mib == 0 {
			return nil, fmt.Errorf("%s is %q; set it to a number of MiB, such as 4096, or unset it",
				memoryVariable, text)
		}
		b.each = min(b.each, limit.Bytes(mib)<<20)
	}
	return b, nil
}

// charge records how much memory p has taken. It returns a message if p is over the
// limit for one process, or if p is the largest and all together are over their limit.
func (b *budget) charge(p *Process, taken limit.Bytes) (excess string) {
	if taken > b.each {
		size, most := limit.Apart(taken, b.each)
		return fmt.Sprintf("took too much memory: %v, where a build may take %v "+
			"(half of this machine's, or %s if that is less)",
			size, most, memoryVariable)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken[p] = taken
	var total, largest limit.Bytes
	for _, n := range b.taken {
		total, largest = total+n, max(largest, n)
	}
	if total <= b.all || taken < largest {
		return ""
	}
	return fmt.Sprintf("took too much memory: %v, where all builds together may take %v; "+
		"if it is only large, lower --jobs",
		taken, b.all)
}

func (b *budget) release(p *Process) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.taken, p)
}

// Watch kills p if the memory that it and its descendants take from now on exceeds
// the budget. stop ends the watch, and may be called more than once. If p was
// killed, stop returns a phrase such as "took too much memory", and otherwise "".
func (s *Supervisor) Watch(p *Process) (stop func() (excess string)) {
	before := resident(strconv.Itoa(p.pid))
	done := make(chan struct{})
	var excess string
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer s.budget.release(p)
		for tick := time.Tick(watchInterval); excess == ""; {
			select {
			case <-done:
				return
			case <-p.exited:
				return
			case <-tick:
				excess = s.budget.charge(p, max(0, resident(strconv.Itoa(p.pid))-before))
			}
		}
		p.Kill()
	})
	return sync.OnceValue(func() string {
		close(done)
		watcher.Wait()
		return excess
	})
}

// resident returns the memory of a process and its descendants, without the files that they map.
func resident(pid string) limit.Bytes {
	var size, pages, shared int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm") // a process that has ended has none
	_, _ = fmt.Sscan(string(statm), &size, &pages, &shared)
	total := limit.Bytes(pages-shared) * limit.Bytes(os.Getpagesize())
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // the pattern is valid
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}

// offerToOOMKiller asks Linux to kill this process before the main one if memory runs out despite the budget.
func offerToOOMKiller(pid int) {
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0) // it may have ended
}
