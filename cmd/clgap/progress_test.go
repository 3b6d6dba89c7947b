package main

import (
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/suite"
)

func TestAFileGetsALineNowAndThen(t *testing.T) {
	var log strings.Builder
	p := newProgress(&log)
	now := p.logged
	p.now = func() time.Time { return now }
	for done := 4; done <= 11; done++ { // a resumed run
		p.show(suite.Progress{Done: done, Total: 20, Doing: "building k"})
		now = now.Add(10 * time.Second)
	}
	want := "clgap: 7 of 20 done; about 2m10s left; building k\nclgap: 10 of 20 done; about 1m40s left; building k\n"
	if log.String() != want {
		t.Errorf("got:\n%swant:\n%s", &log, want)
	}
}
