package proc

import (
	"bufio"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

const janitorRole = "janitor"

func init() { Serve(janitorRole, janitor) }

// janitor reads process groups from standard input, a positive id when one
// starts and its negative when it ends. The input ends when the parent does,
// however it does; then the groups are killed and the scratch folder removed.
func janitor() {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	live := map[int]bool{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if id, _ := strconv.Atoi(lines.Text()); id > 0 {
			live[id] = true
		} else {
			delete(live, -id)
		}
	}
	for id := range live {
		_ = syscall.Kill(-id, syscall.SIGKILL)
	}
	// A dying process may still add a file while the folder is being emptied.
	for range 20 {
		if os.RemoveAll(os.Args[1]) == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
