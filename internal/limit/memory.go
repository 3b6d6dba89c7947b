package limit

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// Copies is the least number of copies of a case's buffers that a run holds in
// host memory: one in the main process, one in transit, and one in the worker.
const Copies = 3

// Memory returns this machine's memory, or less if a control group, as of a
// container or a batch job, allows less.
var Memory = sync.OnceValue(func() Bytes {
	most := Bytes(math.MaxInt64)
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) == nil {
		most = Bytes(info.Totalram) * Bytes(info.Unit)
	}
	groups, _ := os.ReadFile("/proc/self/cgroup") // without it, the root's bound is still read
	_, group, _ := strings.Cut(string(groups), "0::")
	for dir := path.Join("/", strings.TrimSpace(group)); ; dir = path.Dir(dir) {
		bound, _ := os.ReadFile(path.Join("/sys/fs/cgroup", dir, "memory.max"))
		if n, err := strconv.ParseInt(strings.TrimSpace(string(bound)), 10, 64); err == nil {
			most = min(most, Bytes(n))
		}
		if dir == "/" {
			return most
		}
	}
})
