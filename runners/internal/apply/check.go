package apply

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/intercept"
)

// Checks counts the launches of a kernel on which both builds were to be compared.
type Checks struct {
	Agree   int `json:"agree"`
	Differ  int `json:"differ"`
	Skipped int `json:"skipped"`
	// Detail describes the first difference or, if there is none, says why a launch was skipped.
	Detail string `json:"detail,omitempty"`
}

// See implements intercept.Observer.
func (s *swapper) See(c *intercept.Conversation, l *intercept.Launch) {
	sw := s.swapOf(l.Kernel)
	difference, err := s.compare(c, l, sw.searched)
	sw.mu.Lock()
	defer sw.mu.Unlock()
	switch checks := &sw.checks; {
	case err != nil:
		if checks.Skipped++; checks.Detail == "" {
			checks.Detail = fmt.Sprintf("launch %d was not checked: %v", l.Ordinal, err)
		}
	case difference != "":
		if checks.Differ++; checks.Differ == 1 {
			checks.Detail = fmt.Sprintf("launch %d differs from the driver's own build in %s", l.Ordinal, difference)
		}
	default:
		checks.Agree++
	}
}

// compare runs the winner, puts the memory back, and runs the program's own kernel, whose output the program keeps.
func (s *swapper) compare(
	c *intercept.Conversation, l *intercept.Launch, build *intercept.Build,
) (difference string, _ error) {
	program, err := build.Signatures(s.ctx, nil)
	if err == nil {
		err = c.Survey(l)
	}
	if err != nil {
		return "", err
	}
	before, err := c.Read(l, nil)
	if err != nil {
		return "", err
	}
	if _, err := c.Run(true); err != nil {
		return "", fmt.Errorf("the winner does not serve it: %w", err)
	}
	got, err := c.Read(l, before)
	for i := 0; err == nil && i < len(got); i++ {
		if !bytes.Equal(got[i], before[i]) {
			err = c.Write(l.Blocks[i], before[i])
		}
	}
	if err == nil {
		_, err = c.Run(false)
	}
	if err != nil {
		return "", err
	}
	want, err := c.Read(l, got)
	if err != nil || slices.EqualFunc(got, want, bytes.Equal) {
		return "", err
	}
	// Both cases list the buffers in one order.
	outputs := l.Case(program, got, got).Buffers
	for i, b := range l.Case(program, before, want).Buffers {
		d := spec.Data{Name: b.Name, Type: b.Type, Count: b.Count, Access: spec.InOut, Check: b.Check, Image: b.Image,
			Initial: b.Fill.Data, Want: b.Expect}
		if d.Want == nil {
			d.Want = d.Initial
		}
		if m := kernels.Compare(&d, outputs[i].Fill.Data); m.Count > 0 {
			return m.Detail, nil
		}
	}
	return "", nil
}
