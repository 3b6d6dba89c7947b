package proc

import (
	"bytes"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

const reaperRole = "reaper"

func init() { Serve(reaperRole, reaper) }

// mark is the variable in the environment of every process that descends from a Supervisor.
func mark(scratch string) string { return "CLGAP_SCRATCH=" + scratch }

// reaper waits until its standard input closes, which happens however the parent ends.
// Then it kills the marked processes and removes the scratch folder. It finds them by
// their mark, since a list from the parent could miss one that had just started.
func reaper() {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	scratch := os.Args[1]
	_, _ = io.Copy(io.Discard, os.Stdin)
	// A dying process may still start another, or add a file.
	for range 100 {
		if killMarked([]byte(mark(scratch)+"\x00")) == 0 && os.RemoveAll(scratch) == nil {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// killMarked kills each marked process with its group, and returns how many it found.
func killMarked(mark []byte) (found int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(environment, mark) {
			found++
			if group, err := syscall.Getpgid(pid); err == nil && group > 1 {
				_ = syscall.Kill(-group, syscall.SIGKILL)
			}
		}
	}
	return found
}
