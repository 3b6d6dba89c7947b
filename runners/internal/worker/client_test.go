package worker

import (
	"strings"
	"testing"
)

func TestNoWorkerStartsInAProgramThatWouldNotServe(t *testing.T) {
	serves = false
	defer func() { serves = true }()
	if _, err := Start(nil); err == nil || !strings.Contains(err.Error(), "worker.Serve") {
		t.Errorf("got %v", err)
	}
}
