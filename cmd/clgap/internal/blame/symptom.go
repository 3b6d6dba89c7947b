package blame

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// The symptoms.
const (
	crash  = "crash"  // the compiler fails
	wrong  = "wrong"  // the kernel gives a wrong output, crashes or hangs
	slower = "time"   // it takes longer than its baseline
	worse  = "figure" // it takes more of some resource
)

// A figure is a resource that can get worse. pattern finds the lines of an assembly listing that end with it.
type figure struct {
	name, pattern string
	of            func(*result.Resources) *int
}

const occupancy, instructions = "occupancy", "instructions"

var figures = []figure{
	{"spills", `_spill_count:`, func(r *result.Resources) *int { return r.Spills }},
	{"scratch_bytes", `\.private_segment_fixed_size:`, func(r *result.Resources) *int { return r.ScratchBytes }},
	{occupancy, `; Occupancy:`, func(r *result.Resources) *int { return r.Occupancy }},
	{"registers", `\.vgpr_count:`, func(r *result.Resources) *int { return r.Registers }},
	{instructions, `^\t[a-z@]`, func(r *result.Resources) *int {
		if r.Instructions == nil {
			return nil
		}
		return &r.Instructions.Total
	}},
	{"code_bytes", `; codeLenInByte =`, func(r *result.Resources) *int { return r.CodeBytes }},
	{"local_bytes", `\.group_segment_fixed_size:`, func(r *result.Resources) *int { return r.LocalBytes }},
	{"scalar_registers", `\.sgpr_count:`, func(r *result.Resources) *int { return r.ScalarRegisters }},
}

// Figures returns the values of --figure.
func Figures() []string {
	names := []string{slower}
	for _, f := range figures {
		names = append(names, f.name)
	}
	return names
}

// A symptom is what is wrong with a variant.
type symptom struct {
	kind   string // empty if nothing is
	figure figure
	// gap is the logarithm of the factor by which a time or a figure is worse than the baseline's.
	gap float64
}

// value returns a record's figure, or its time over the baseline's. It is nil if the record has none.
func (s symptom) value(rec *result.Record) *float64 {
	switch r := rec.Build.Resources; {
	case rec.Status != result.OK:
	case s.kind == slower && rec.Comparison != nil:
		return &rec.Comparison.Ratio
	case s.kind == slower && rec.ID == rec.Baseline:
		return new(1.0)
	case s.kind == worse && r != nil && s.figure.of(r) != nil:
		return new(float64(*s.figure.of(r)))
	}
	return nil
}

// between returns the logarithm of the factor by which one value is worse than another, or NaN if either is missing.
func (s symptom) between(value, reference *float64) float64 {
	switch {
	case value == nil || reference == nil:
		return math.NaN()
	case s.kind == slower:
		return math.Log(*value / *reference)
	case s.figure.name == occupancy:
		value, reference = reference, value
	}
	return math.Log((*value + 1) / (*reference + 1))
}

// symptomOf returns a record's worst symptom, or the one about the figure that is asked for.
func symptomOf(rec, baseline *result.Record, asked string) (worst symptom) {
	switch {
	case rec.Status == result.Unsupported:
		return worst
	case rec.Status != result.OK && asked == "" && rec.Build.SHA256 == "":
		return symptom{kind: crash}
	case rec.Status != result.OK && asked == "":
		return symptom{kind: wrong}
	case rec.Comparison != nil && rec.Comparison.Verdict == result.Slower && cmp.Or(asked, slower) == slower:
		return symptom{kind: slower, gap: math.Log(rec.Comparison.Ratio)}
	}
	for _, f := range figures {
		s := symptom{kind: worse, figure: f}
		s.gap = s.between(s.value(rec), s.value(baseline))
		// Code size follows the instructions, and is the answer only where they have not grown.
		isEcho := f.name == "code_bytes" && worst.figure.name == instructions
		if cmp.Or(asked, f.name) == f.name && s.gap > worst.gap && !isEcho {
			worst = s
		}
	}
	return worst
}

// badness ranks symptoms: wrong results, then crashes, then times, and last figures.
func (s symptom) badness() float64 {
	return 100*float64(slices.Index([]string{"", worse, slower, crash, wrong}, s.kind)) + s.gap
}

// failures match what tells one failure of a compiler from another, the most telling first.
var (
	runningPass = regexp.MustCompile(`Running pass ["'](.+?)["'] on`)
	failures    = []*regexp.Regexp{
		regexp.MustCompile(`(Assertion .* failed)`),
		regexp.MustCompile(`(UNREACHABLE executed at \S+)`),
		regexp.MustCompile(`(Cannot select: intrinsic \S+)`),
		regexp.MustCompile(`Cannot select: .*?(= [\w:]+)`),
		regexp.MustCompile(`(?:LLVM ERROR|error in backend): ([^:\d%\n]+)`),
		regexp.MustCompile(`(?s).*(Running pass ["'][^\n]+?["']) on`),
		regexp.MustCompile(`error: (?:.*: )?([^:\d%\n]+)`),
	}
)

// signature returns a piece of a compiler's log that any log of the same failure has too.
func signature(log string) string {
	for _, pattern := range failures {
		if m := pattern.FindStringSubmatch(log); m != nil {
			return strings.TrimSpace(m[1])
		}
	}
	return ""
}
