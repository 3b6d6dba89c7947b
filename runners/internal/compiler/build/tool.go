package build

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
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
	return out.RunFiltered(ctx, supervisor, dir, command, limit, nil)
}

// RunFiltered is Run for a tool that prints figures as well. The lines that match
// figures go to the Report, which is never shortened, and not to the log.
func (out *Output) RunFiltered(
	ctx context.Context, supervisor *proc.Supervisor, dir string, command []string, limit time.Duration,
	figures *regexp.Regexp,
) error {
	var printed bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	if cmd.Dir = dir; figures != nil {
		cmd.Stderr = &printed
	}
	cmd.Env = append(pin.Environment(), "TMPDIR="+dir, "LLVM_DISABLE_SYMBOLIZATION=1")
	out.Commands = append(out.Commands, command)
	outcome, err := supervisor.Run(ctx, cmd, limit)
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", command[0], err)
	}
	if figures != nil {
		out.Report += strings.Join(figures.FindAllString(printed.String(), -1), "")
		outcome.Output += proc.Clip(figures.ReplaceAllString(printed.String(), ""))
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
