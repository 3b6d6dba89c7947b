package blame

import (
	"bufio"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A dumpReader takes the IR around one run of a pass from what -print-before-all and -print-after-all print.
type dumpReader struct {
	wanted func(invocation) bool
	// exact takes the first wanted invocation, and not the first that changes the IR.
	exact bool

	found         *invocation
	before, after strings.Builder
	into          *strings.Builder
}

// isDone reports whether the dumps of the answer are complete, if the present dump ends here.
func (d *dumpReader) isDone() bool {
	return d.into == &d.after && (d.exact || d.before.String() != d.after.String())
}

// read takes a line, and reports whether it needs more.
func (d *dumpReader) read(line string) bool {
	isBefore, isAfter := strings.Contains(line, "*** IR Dump Before"), strings.Contains(line, "*** IR Dump After")
	if !isBefore && !isAfter && !strings.HasPrefix(line, "BISECT:") {
		if strings.HasPrefix(line, "PLEASE submit a bug report") {
			return false
		} else if d.into != nil {
			d.into.WriteString(line)
		}
		return true
	}
	if d.isDone() {
		return false
	} else if d.into == &d.after {
		d.found = nil
	}
	switch d.into = nil; {
	case isBefore:
		d.into = &d.before
	case isAfter && d.found != nil:
		d.into = &d.after
	case !isAfter:
		if in := invocationsIn(line); len(in) > 0 && d.wanted(in[0]) {
			d.found = &in[0]
		}
	}
	if d.into != nil {
		d.into.Reset()
	}
	return true
}

// dumps returns the IR before and after the culprit. If that is blamed as a whole, it
// gets the first of its invocations that changes the code, for the kernel itself if there is one.
func (c *Case) dumps(ctx context.Context, found *culprit) (before, after string, _ error) {
	for _, unit := range []string{c.Record.Kernel, ""} {
		d := &dumpReader{exact: found.index > 0, wanted: func(in invocation) bool {
			if found.index > 0 {
				return in.index == found.index
			}
			return slices.Contains(strings.Split(found.pass, ","), in.pass) &&
				strings.HasSuffix(strings.TrimSuffix(in.unit, ")"), unit)
		}}
		if err := c.stream(ctx, d); err != nil {
			return "", "", err
		}
		if d.found != nil && d.isDone() {
			found.invocation = *d.found
			return d.before.String(), d.after.String(), nil
		} else if d.found != nil && c.kind == crash {
			return d.before.String(), "", nil
		}
	}
	return "", "", nil
}

// stream passes the dumps of the whole build to d. They can take gigabytes, so they are not kept.
func (c *Case) stream(ctx context.Context, d *dumpReader) error {
	dir, err := c.copyOf(c.bad.dir)
	if err != nil {
		return err
	}
	running, stop := context.WithTimeout(ctx, spec.DefaultBuildTimeout)
	defer stop()
	cmd := command(running, dir, c.bad.recipe(limitTo(-1), "-print-before-all", "-print-after-all").commands[0])
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for lines := bufio.NewReader(pipe); ; {
		if line, err := lines.ReadString('\n'); err != nil || !d.read(line) {
			break
		}
	}
	stop()
	_ = cmd.Wait() // it has been stopped, or has crashed as expected
	return ctx.Err()
}

var remarkLine = regexp.MustCompile(`(?m)^.*\bremark: .*`)

// remarks returns the optimisation remarks that only the build with the culprit has, and those that it alone lacks.
func (c *Case) remarks(ctx context.Context, found *culprit) (with, without []string, _ error) {
	var sets [2][]string
	for i, options := range [][]string{found.with, found.without} {
		r := c.bad.recipe(options...)
		if c.bad.isLLC() {
			r.commands = [][]string{slices.Insert(r.commands[0], 1, "-pass-remarks=.*", "-pass-remarks-missed=.*")}
		} else {
			r.commands = [][]string{slices.Insert(r.commands[0], 1, "-Rpass=.*", "-Rpass-missed=.*")}
		}
		p, err := c.make(ctx, r)
		if err != nil || p.path == "" { // a compiler that crashes has not made all of its remarks
			return nil, nil, err
		}
		sets[i] = slices.Compact(slices.Sorted(slices.Values(remarkLine.FindAllString(p.log, -1))))
	}
	only := func(own, other []string) []string {
		return slices.DeleteFunc(slices.Clone(own), func(remark string) bool {
			_, shared := slices.BinarySearch(other, remark)
			return shared
		})
	}
	return only(sets[0], sets[1]), only(sets[1], sets[0]), nil
}
