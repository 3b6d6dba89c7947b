package worker

import (
	"strings"
	"testing"
)

func TestNoWorkerStartsInAProgramThatWouldNotServe(t *testing.T) {
	if _, err := Start(nil); err == nil || !strings.Contains(err.Error(), "worker.Serve") {
		t.Errorf("got %v", err)
	}
}
