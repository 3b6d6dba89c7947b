package proc

import (
	"context"
	"errors"
	"os/exec"
	"testing"
	"time"
)

// lateContext ends once someone waits for it a second time: after Run has seen its child die.
type lateContext struct {
	context.Context
	cancel context.CancelFunc
	waits  int
}

func (c *lateContext) Done() <-chan struct{} {
	if c.waits++; c.waits == 2 {
		c.cancel()
	}
	return c.Context.Done()
}

func TestAChildThatIsTerminatedFirstIsNoCrash(t *testing.T) {
	keeper, err := NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer keeper.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = keeper.Run(&lateContext{Context: ctx, cancel: cancel}, exec.Command("sh", "-c", "kill -TERM $$"), time.Minute)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interruption", err)
	}
}
