package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

func (r *Report) warn() {
	add := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	for _, s := range []Side{r.Old, r.New} {
		if s.Missing() > 0 {
			add("%s is unfinished: it lacks %d of %d variants. Run its command again to finish it.",
				s.Name, s.Missing(), len(s.Plan))
		}
	}
	if r.matched() == 0 {
		add("The runs have no variant in common. A variant is a kernel, its parameters, " +
			"its compiler's name, its flags and, without a device, its target.")
	}
	a, b := r.Old.Device, r.New.Device
	if !a.Alike(b) {
		add("The device differs: %s, then %s. A change may be the device's.", deviceText(a), deviceText(b))
	}
	if a.Driver != b.Driver || a.Platform != b.Platform {
		add("The driver differs: %s, then %s. A change may be the driver's.", driverText(a), driverText(b))
	}
	if changes := methodChanges(r.Old.Method, r.New.Method); changes != "" && !r.BuildOnly() &&
		(!r.Remeasured || r.HasUnpairedTimes()) {
		add("The method differs: %s. Give both runs the same options.", changes)
	}
	if n := r.Count(Unmeasured); n > 0 && r.Remeasured {
		add("Only statuses and outputs were compared for %d of the changed variants, since they have no time.", n)
	} else if n > 0 {
		add("Only the status was compared for %d of the changed variants: "+
			"a run has no time for them or, without a device, no spills or occupancy.", n)
	}
	if r.count(func(row Row) bool { return row.Time != nil && (row.Old.Launch == "" || row.New.Launch == "") }) > 0 {
		add("A run does not record its launches, so no variant is known to be unchanged. " +
			"Measure it again with this version of clgap.")
	}
	if kernels := r.relaunched(); kernels != nil {
		add("The launch (sizes, arguments or data) differs for %s: %s. The change may be the launch's.",
			wording.Count(len(kernels), "kernel"), kernelsText(kernels))
	}
	if r.Remeasured && !r.HasUnpairedTimes() {
		return
	}
	remedy := "With --remeasure, that drift cancels."
	if r.Remeasured {
		remedy = "That holds only for the variants that were not timed again."
	}
	if r.Drift.Controls == 0 && r.count(func(row Row) bool { return row.hasMoved() && !row.Time.Paired }) > 0 {
		add("No unchanged variant shows how the machine's speed moved between the runs, so a verdict of slower or "+
			"faster assumes that it moved by at most %s. %s", wording.Percent(r.Drift.Allowance), remedy)
	}
	if d := r.Drift; max(d.Allowance, 2*d.Spread) > max(0.1, 2*r.Threshold) && d.Controls > 0 {
		add("Unchanged variants differ by about %.0f%% between the runs, so only larger slowdowns can show. %s",
			100*max(d.Allowance, 2*d.Spread), remedy)
	}
	// No verdict shows a slower driver or machine, since it changes no binary.
	if d := r.Drift; d.Measured && (d.Shift > r.Threshold || d.Shift < -r.Threshold) {
		add("The unchanged variants moved by %+.1f%% together: the machine was not the same in both runs.", 100*d.Shift)
	}
}

func (r Row) hasMoved() bool { return r.Verdict == Slower || r.Verdict == Faster }

// relaunched lists the kernels that are slower or faster under another launch. A winner's launch is part of its tuning.
func (r *Report) relaunched() (kernels []string) {
	for _, row := range r.Rows {
		if row.hasMoved() && row.New.Search == nil && row.Old.Launch != "" && row.New.Launch != "" &&
			row.Old.Launch != row.New.Launch && !slices.Contains(kernels, row.New.Kernel) {
			kernels = append(kernels, row.New.Kernel)
		}
	}
	return kernels
}

func kernelsText(kernels []string) string { return wording.Shorten(strings.Join(kernels, ", "), 300) }

func deviceText(d result.Device) string {
	return fmt.Sprintf("%s (%s)", d.Model(), strings.TrimSpace(d.Kind+" "+d.Target))
}

func driverText(d result.Device) string {
	return cmp.Or(strings.TrimSpace(d.Platform+" "+d.Driver), "none")
}

// methodChanges names the options that differ and affect timing.
func methodChanges(a, b result.Method) string {
	changed := func(option string, from, to any) string {
		if from == to {
			return ""
		}
		return fmt.Sprintf("--%s %v→%v", option, from, to)
	}
	return wording.Join(", ",
		changed("seed", a.Seed, b.Seed),
		changed("check-only", a.CheckOnly, b.CheckOnly),
		changed("cold-cache", a.ColdCache, b.ColdCache),
		changed("warmup", a.Warmup, b.Warmup),
		changed("min-rounds", a.MinRounds, b.MinRounds),
		changed("precision", wording.Percent(a.Precision), wording.Percent(b.Precision)),
		changed("max-time", a.MaxTime, b.MaxTime),
	)
}
