package evaluate

import (
	"slices"

	"github.com/clgap/clgap/suite/result"
)

// A unanimity holds back the records of a group's first part while some are wrong and none is
// ok. If every compiler is wrong, the kernel is the likelier cause, and the records will say so.
type unanimity struct {
	done func(Result) error
	held []Result
	over bool // hold nothing back: some variant is ok, or an earlier run's may have been
}

func (u *unanimity) add(v Result) error {
	u.held = append(u.held, v)
	u.over = u.over || v.Record.Status == result.OK
	if !u.over && u.held[0].Record.Status == result.Wrong {
		return nil
	}
	return u.flush()
}

// end passes on the records that are still held. more says that another part follows.
func (u *unanimity) end(w *Workload, more bool) error {
	if u.over = true; len(u.held) == 0 {
		return nil
	}
	claim := "It is wrong under every compiler that ran it"
	if more {
		claim = "With the first flags of the sweep it is wrong under every compiler that ran it"
	}
	suspects := map[string]string{
		"go": ", its arguments or its Go reference", "baseline": " or its arguments",
	}[w.reference]
	if suspects == "" {
		suspects = ", its arguments, or expect and its tolerance"
	}
	isWrong := func(v Result) bool { return v.Record.Status == result.Wrong }
	isWrongElsewhere := func(v Result) bool { return isWrong(v) && v.Record.Compiler != u.held[0].Record.Compiler }
	if slices.ContainsFunc(u.held, isWrongElsewhere) {
		for i, v := range u.held {
			if isWrong(v) {
				u.held[i].Record.Detail = claim + ", so suspect the kernel" + suspects + ".\n" + v.Record.Detail
			}
		}
	}
	return u.flush()
}

func (u *unanimity) flush() error {
	for ; len(u.held) > 0; u.held = u.held[1:] {
		if err := u.done(u.held[0]); err != nil {
			return err
		}
	}
	return nil
}
