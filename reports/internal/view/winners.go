package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A Winner tells how one tuned variant was found, and how to build it again.
type Winner struct {
	Title string
	Facts []Fact
	// Where says in which folder Commands run.
	Where              string
	Commands, Fragment []string
}

// Winners describes each tuned variant in full.
func (v *View) Winners() (winners []Winner) {
	for _, r := range v.Tuned {
		s := r.Search
		effort := fmt.Sprintf("%s (%s) among %.4g combinations of %s",
			wording.Count(len(s.Trials), "evaluation"), s.Strategy, s.Points, wording.Count(len(s.Options), "option"))
		if n := len(s.Dropped); n > 0 {
			effort += "; " + wording.Count(n, "option") + " changed nothing"
		}
		if s.Shared != nil && s.Shared.HeldOut {
			effort = "nothing; it was held out, and has the flags that the other kernels chose"
		}
		w := Winner{Title: r.Name(), Facts: []Fact{{"tried", effort}}}
		for _, setting := range s.Settings {
			w.Facts = append(w.Facts,
				Fact{SettingName(setting), wording.Join(": ", settingFlags(setting), worth(s.Objective, setting))})
		}
		if len(s.Settings) == 0 {
			w.Facts = append(w.Facts, Fact{"settings", noSettings(s)})
		}
		w.Facts = slices.Concat(w.Facts, v.assumed(r), ofParams(s))
		if v.BuildOnly {
			w.Facts = append(w.Facts, Fact{"checked", emulation(s.Emulated)})
		}
		w.Facts = slices.Concat(w.Facts, use(r), BadTrials(r))
		if !r.Failed() {
			w.Commands, w.Fragment = pin.Commands(&r.Record), pin.Fragment(v.Run, &r.Record)
			if r.Assumptions != nil { // no compiler table can say them
				w.Fragment = nil
			}
			w.Where = "a folder with the sources"
			if r.Build.Sources != "" {
				w.Where = "a copy of the run's " + r.Build.Sources
			}
		}
		winners = append(winners, w)
	}
	return winners
}

// use says where a winner's binary is, and how it was launched.
func use(r *Row) []Fact {
	file := pin.Binary(&r.Record)
	if file == "" || r.Failed() {
		return nil
	}
	var launches []string
	for _, l := range r.Search.Load.Launches {
		for _, a := range r.Assumptions {
			if a.Kind == spec.Regrouped && a.Entry == l.Entry {
				l.Local = a.Sizes
			}
		}
		launches = append(launches, l.Entry+" with "+pin.Geometry(l))
	}
	return []Fact{{"binary", file}, {"launch", some(launches)}}
}

func noSettings(s *result.Search) string {
	if s.Present != nil {
		return "stock flags"
	}
	return "none beyond stock"
}

// Brief describes each tuned variant in one line, and its binary in another.
func (v *View) Brief() (facts []Fact) {
	for _, r := range v.Tuned {
		var settings []string
		for _, s := range r.Search.Settings {
			effect := "needed"
			if s.Unmeasured {
				effect = "not measured"
			}
			if positive(s.Without) {
				effect = fmt.Sprintf("%s×, %.0f%%", wording.Ratio(s.Without), 100*s.Share)
			}
			settings = append(settings, SettingName(s)+" ("+effect+")")
		}
		name := wording.Join(" ", v.SearchName(r), r.Target)
		if len(v.Compared()) > 1 {
			name += " (" + r.Compiler + ")"
		}
		text := wording.Count(len(r.Search.Trials), "evaluation") + ": " +
			wording.Join("; ", cmp.Or(some(settings), noSettings(r.Search)), gainOverPresent(r.Search))
		if v.BuildOnly && r.Search.Emulated != result.OK {
			text += "; " + emulation(r.Search.Emulated)
		}
		facts = append(facts, Fact{name, text})
		if how := use(r); how != nil {
			facts = append(facts, Fact{"", how[0].Text + ": " + how[1].Text})
		}
	}
	return facts
}

// SettingName names a setting, as in "unroll=full".
func SettingName(s result.Setting) string { return wording.Join("=", s.Option, s.Choice) }

// settingFlags leaves out a library that the setting's name already gives.
func settingFlags(s result.Setting) string {
	if s.Library == s.Choice {
		return wording.Flags(s.Flags)
	}
	return wording.Join(", ", labelled("library", s.Library), wording.Flags(s.Flags))
}

func worth(o result.Objective, s result.Setting) string {
	if s.Unmeasured {
		return "the time was up before its worth was measured"
	}
	if !positive(s.Without) {
		return "the winner fails without it"
	}
	effect := wording.Ratio(s.Without) + "×"
	if positive(s.WithoutLow) && s.WithoutLow < s.WithoutHigh {
		effect += " " + wording.Interval(s.WithoutLow, s.WithoutHigh)
	}
	if o == result.Time {
		effect += " the time"
	} else {
		effect += " worse"
	}
	return fmt.Sprintf("%s without it, a share of %.0f%%", effect, 100*s.Share)
}

func emulation(status result.Status) string {
	switch status {
	case "", result.Unsupported:
		return "not checked on the emulator"
	case result.OK:
		return "right on the emulator"
	}
	return string(status) + " on the emulator"
}
