package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// remeasureFlags are --remeasure and the flags that need it.
type remeasureFlags struct {
	wanted    bool
	options   suite.Options
	own       suite.RemeasureOptions
	dependent *pflag.FlagSet
}

func addRemeasureFlags(cmd *cobra.Command) *remeasureFlags {
	r, holder := new(remeasureFlags), new(cobra.Command)
	r.options.Method = change.PairedMethod(suite.DefaultMethod())
	addDeviceFlags(holder, &r.options)
	r.dependent = holder.Flags()
	r.dependent.Lookup("device").Usage = "the `device` to time on again (default: NEW's)"
	r.dependent.StringVar(&r.own.Suite, "suite", "", "NEW's suite `file`, if it has moved")
	r.dependent.BoolVar(&r.own.AllowChangedOutput, "allow-changed-output", false,
		"let a new binary give another output than the old one")
	cmd.Flags().AddFlagSet(r.dependent)
	cmd.Flags().BoolVar(&r.wanted, "remeasure", false,
		"time the old and the new binaries that differ in the same rounds, and compare their outputs")
	return r
}

// measure returns the value of change.Options.Again.
func (r *remeasureFlags) measure(
	cmd *cobra.Command, before, after change.Side, o change.Options,
) (_ map[string]*result.Record, err error) {
	if !r.wanted {
		r.dependent.VisitAll(func(f *pflag.Flag) {
			if f.Changed {
				err = fmt.Errorf("--%s has an effect only with --remeasure; add that", f.Name)
			}
		})
		return nil, err
	}
	for _, side := range []change.Side{before, after} {
		if side.Dir == "" || !isFolder(side.Name) {
			return nil, fmt.Errorf("%s has no binaries for --remeasure; give the run's folder", side.Name)
		} else if side.Device.Kind == "none" {
			return nil, fmt.Errorf("%s was built without a device; compare it without --remeasure", side.Name)
		}
	}
	if _, err := change.Compare(before, after, o); err != nil { // before any time is spent
		return nil, err
	}
	m := r.options.Method
	if m.ColdCache = cmp.Or(m.ColdCache, after.Method.ColdCache); !r.dependent.Changed("seed") {
		m.Seed = after.Method.Seed
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	r.options.Progress, r.own.IDs = bar.show, change.Changed(before, after)
	return suite.Remeasure(cmd.Context(), before.Run, after.Run, r.options, r.own)
}
