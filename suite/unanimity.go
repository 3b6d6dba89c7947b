package suite

import (
	"slices"

	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// A unanimity holds the records of a task's first part back for as long as some
// are wrong and none is right, because then it may be that no compiler is to blame.
type unanimity struct {
	record func(*runners.Variant) error
	held   []*runners.Variant
	over   bool // some variant is ok, or is on record and so may be
}

func (u *unanimity) add(v *runners.Variant) error {
	u.held = append(u.held, v)
	u.over = u.over || v.Record.Status == result.OK
	if !u.over && u.held[0].Record.Status == result.Wrong {
		return nil
	}
	return u.flush()
}

// end records what is still held. reference is that of result.Check, and more says that another part may follow.
func (u *unanimity) end(reference string, more bool) error {
	u.over = true
	claim := "It is wrong under every compiler that ran it"
	if more {
		claim = "With the first flags of the sweep it is wrong under every compiler that ran it"
	}
	suspects := map[string]string{"go": ", its arguments or its Go reference", "baseline": " or its arguments"}[reference]
	if suspects == "" {
		suspects = ", its arguments, or expect and its tolerance"
	}
	isWrong := func(v *runners.Variant) bool { return v.Record.Status == result.Wrong }
	if slices.ContainsFunc(u.held, func(v *runners.Variant) bool { return isWrong(v) && v.Record.Compiler != u.held[0].Record.Compiler }) {
		for _, v := range u.held {
			if isWrong(v) {
				v.Record.Detail = claim + ", so suspect the kernel" + suspects + ".\n" + v.Record.Detail
			}
		}
	}
	return u.flush()
}

func (u *unanimity) flush() error {
	for ; len(u.held) > 0; u.held = u.held[1:] {
		if err := u.record(u.held[0]); err != nil {
			return err
		}
	}
	return nil
}
