package build

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// Run runs one tool in dir, and adds the command and its log to out. A tool
// that fails, crashes, or overruns its time or memory gives a *device.Fault.
func (out *Output) Run(
	ctx context.Context, supervisor *proc.Supervisor, dir string, command []string, limit time.Duration,
) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(pin.Environment(), "TMPDIR="+dir, "LLVM_DISABLE_SYMBOLIZATION=1")
	out.Commands = append(out.Commands, command)
	outcome, err := supervisor.Run(ctx, cmd, limit)
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", command[0], err)
	}
	out.Log = strings.TrimSpace(out.Log + "\n" + outcome.Output)
	out.CPUTime += outcome.State.UserTime() + outcome.State.SystemTime()
	if outcome.State.Success() {
		return nil
	}
	if err := supervisor.CheckSpace(); err != nil {
		return err
	}
	tool := filepath.Base(command[0])
	if outcome.Excess != "" {
		return device.Faultf(result.BuildFailed, "%s %s", tool, outcome.Excess).Because(device.Machine)
	}
	if outcome.TimedOut {
		return device.Faultf(result.Timeout,
			"%s took more than %v; if it is only slow, raise timeout.build", tool, limit)
	}
	f := device.Faultf(result.BuildFailed, "%s failed (%v)", tool, outcome.State)
	if !outcome.State.Exited() || strings.Contains(outcome.Output, "Stack dump:") {
		f = device.Faultf(result.Crashed, "%s crashed (%v)", tool, outcome.State)
	}
	return Explain(f, outcome.Output)
}
