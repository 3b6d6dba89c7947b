package bench

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// An output buffer is first filled with firstPoison, which reads as NaN or -1. The kernel
// may have written that very value, so if a component still holds it, the kernel runs
// again on secondPoison. A component that holds the poison both times was never written.
const (
	firstPoison  = 0xFF
	secondPoison = 0x7B
)

// A race may show in few launches. So the reference is launched up to mostCaptures
// times, though after the second launch only until captureTime has passed.
const (
	mostCaptures = 12
	captureTime  = 100 * time.Millisecond
)

// Launcher runs all of a case's steps once over the buffers.
type Launcher func([]device.Buffer) error

// Check runs a program from fresh buffers and returns its largest errors. A
// wrong result is a *device.Fault. Outputs with no known answer get only the
// checks that need none.
func (b *Bench) Check(launch Launcher) (result.Check, error) {
	c := checker{Bench: b}
	err := c.run(launch)
	return c.errors, err
}

// CaptureReference is Check for the program whose output defines the right answer where
// none is known. It returns those answers, indexed as the buffers are, once several
// launches agree on them. If they do not, the fault is a race.
func (b *Bench) CaptureReference(launch Launcher) ([][]byte, error) {
	c := checker{Bench: b, captured: make([][]byte, len(b.data))}
	err := c.run(launch)
	return c.captured, err
}

type checker struct {
	*Bench
	captured [][]byte // nil unless the reference is being captured
	poisoned [][]bool // for each buffer, the components that held the first poison; nil if none did
	errors   result.Check
	raced    bool

	damage, unwritten, mismatches []string
}

func (c *checker) run(launch Launcher) error {
	c.poisoned = make([][]bool, len(c.data))
	var second time.Time // the first launch may include a compiler's time
	for n, poison := 1, byte(firstPoison); ; n, poison = n+1, secondPoison {
		if n == 2 {
			second = time.Now()
		}
		if err := c.reset(poison); err != nil {
			return err
		}
		if err := launch(c.buffers); err != nil {
			return err
		}
		for i := range c.data {
			if err := c.inspect(i, poison); err != nil {
				return err
			}
		}
		c.intact = len(c.damage) == 0
		suspect := slices.ContainsFunc(c.poisoned, func(p []bool) bool { return p != nil })
		again := n == 1 && (suspect || c.captured != nil) ||
			c.captured != nil && n < mostCaptures && time.Since(second) < captureTime &&
				len(c.mismatches)+len(c.unwritten) == 0
		if len(c.damage) > 0 || !again {
			break
		}
	}
	// A value that was never written is also a mismatch, so report it only as unwritten.
	findings := c.mismatches
	if len(c.unwritten) > 0 {
		findings, c.errors = c.unwritten, result.Check{}
	}
	if findings = append(c.damage, findings...); len(findings) == 0 {
		return nil
	}
	f := &device.Fault{Status: result.Wrong, Detail: strings.Join(findings, "\n"), Contained: len(c.damage) == 0}
	if len(c.unwritten) == 0 && len(c.mismatches) > 0 {
		f.Cause = device.Mismatch
	}
	if c.raced && len(c.unwritten)+len(c.damage) == 0 {
		return f.AsRace()
	}
	return f
}

// inspect reads buffer i back after a launch and notes what is wrong with it.
func (c *checker) inspect(i int, poison byte) error {
	d := &c.data[i]
	if err := c.inspectGuards(i); err != nil {
		return err
	}
	if d.Access == spec.Scratch {
		return nil
	}
	got := c.staging[:d.Size()]
	if err := c.buffers[i].Read(0, got); err != nil {
		return err
	}
	if d.Access == spec.In {
		if at := firstDifference(got, d.Initial); at >= 0 {
			c.damage = append(c.damage, fmt.Sprintf(
				`the kernel changed its input %s, first at %s; if that is meant, set access = "inout"`,
				d.Name, describeChange(d, at, got)))
		}
		return nil
	}
	if d.Access == spec.Out {
		c.inspectPoison(i, got, poison)
	}
	c.compare(i, got, poison == firstPoison)
	return nil
}

func (c *checker) inspectGuards(i int) error {
	d := &c.data[i]
	guard := make([]byte, guardSize)
	for _, offset := range guardZones(d) {
		if err := c.buffers[i].Read(offset, guard); err != nil {
			return err
		}
		if at := firstDifference(guard, c.guards[i]); at >= 0 {
			side, element := "past the end", (offset+at)/d.Type.Size
			if offset < 0 {
				side, element = "before the start", (offset+at+1)/d.Type.Size-1
			}
			c.damage = append(c.damage, fmt.Sprintf("the kernel wrote %s of %s, first at %s[%d]; it has %d elements",
				side, d.Name, d.Name, element, d.Count))
		}
	}
	return nil
}

func (c *checker) inspectPoison(i int, got []byte, poison byte) {
	d := &c.data[i]
	held := holdingPoison(d, got, poison)
	if poison == firstPoison {
		c.poisoned[i] = held
		return
	}
	if held == nil || c.poisoned[i] == nil {
		return
	}
	var first []string
	count := 0
	for n := range held {
		if held[n] && c.poisoned[i][n] {
			if count++; count <= 3 {
				first = append(first, componentName(d, n))
			}
		}
	}
	if count > 0 {
		c.unwritten = append(c.unwritten, fmt.Sprintf(
			"%s: %d of %d values were never written, first %s; "+
				`if the kernel leaves some alone or adds to them, set access = "inout"`,
			d.Name, count, len(held), strings.Join(first, ", ")))
	}
}

func (c *checker) compare(i int, got []byte, firstLaunch bool) {
	d := c.data[i]
	isOwn := d.Want == nil && c.captured != nil
	if isOwn && firstLaunch {
		c.captured[i] = bytes.Clone(got)
		return
	} else if isOwn {
		d.Want = c.captured[i]
	}
	if d.Want == nil {
		return
	}
	key := content{i, xxh3.Hash128(got)}
	m, known := c.compared[key]
	if !known {
		if m = kernels.Compare(&d, got); !isOwn {
			c.compared[key] = m
		}
	}
	c.errors.MaxAbsError = max(c.errors.MaxAbsError, m.MaxAbs)
	c.errors.MaxRelError = max(c.errors.MaxRelError, m.MaxRel)
	c.errors.MaxULPError = max(c.errors.MaxULPError, m.MaxULP)
	if m.Count > 0 && (firstLaunch || len(c.mismatches) == 0) {
		c.mismatches, c.raced = append(c.mismatches, m.Detail), isOwn
	}
}
