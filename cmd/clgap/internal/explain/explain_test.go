package explain

import (
	"strings"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

type counts = map[string]int

func mixOf(mnemonics counts) *result.Instructions {
	mix := &result.Instructions{ByMnemonic: mnemonics}
	for _, n := range mnemonics {
		mix.Total += n
	}
	return mix
}

func TestTheLargestDifferenceComesFirst(t *testing.T) {
	for want, sides := range map[string][2]counts{
		"llvm has 7 precise and 0 approximate, vendor 0 precise and 4": {
			{"div.rn.f32": 7, "mul.rn.f32": 30}, {"div.full.f32": 4, "mul.f32": 20}},
		"llvm has 2 precise and 0 approximate, vendor 0 precise and 2": {
			{"v_div_fixup_f32": 2, "v_rcp_f32": 2}, {"v_rcp_f32": 2}},
		"llvm has 1 precise and 0 approximate, vendor 0 precise and 1": {{"sqrt.rn.f32": 1}, {"sqrt.approx.f32": 1}},
		"vendor's code repeats the work more often than llvm's": {
			{"rsqrt.approx.f32": 1, "fma.rn.f32": 5}, {"rsqrt.approx.f32": 7, "fma.rn.f32": 35}},
		"of global loads, llvm has 8 of 4 B, vendor 2 of 16 B": {
			{"global_load_dword": 8}, {"global_load_dwordx4": 2}},
		"llvm has 3 left standing":              {{"s_swappc_b64": 3}, {"v_add_f32": 3}},
		"llvm has 20 64-bit integer operations": {{"add.s64": 20}, {"add.s32": 20}},
	} {
		e := &Explanation{}
		for i, s := range []*Side{&e.Stock, &e.Baseline} {
			name := []string{"llvm", "vendor"}[i]
			build := result.Build{SHA256: name, Resources: &result.Resources{Instructions: mixOf(sides[i])}}
			*s = sideOf(&result.Record{Compiler: name, Build: build})
		}
		if e.compare(); len(e.Differences) == 0 || !strings.HasPrefix(e.Differences[0].Text, want) {
			t.Errorf("want %q first, got %v", want, e.Differences)
		}
	}
}

func TestAnotherSpellingIsNoDifference(t *testing.T) {
	c := &comparison{}
	c.mix(mixOf(counts{"add.rn.f32": 40, "ld.global.v4.b32": 9, "setp.eq.b64": 9}),
		mixOf(counts{"add.f32": 40, "ld.global.v4.f32": 9, "setp.eq.s64": 9}), false)
	if len(c.found) > 0 {
		t.Errorf("got %v", c.found)
	}
}

func TestOutcomeClaimsOnlyWhatWasMeasured(t *testing.T) {
	side := func(ratio float64, verdict result.Verdict) Side {
		return Side{Status: result.OK, Ratio: ratio, Low: ratio - 0.01, High: ratio + 0.01, Verdict: verdict}
	}
	for want, tuned := range map[string]Side{
		"closes the gap of 2.00×": side(1, result.Same),
		"closes 75% of the gap":   side(1.25, result.Slower),
		"not clearly below":       side(1.99, result.Slower),
		"found is wrong":          {Status: result.Wrong},
	} {
		e := &Explanation{Experiment: &Experiment{Objective: result.Time, Stock: side(2, result.Slower), Tuned: tuned,
			Settings: []result.Setting{{}}}}
		if got := e.outcome(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASearchWithNothingToTryIsNoExperiment(t *testing.T) {
	for dropped, want := range []bool{false, true} { // an option that changed nothing was still tried
		stock := result.Record{Kernel: "k", Compiler: "vendor", Status: result.OK}
		tuned := stock
		tuned.Search = &result.Search{Points: 1, Dropped: make([]string, dropped)}
		e := &Explanation{Kernel: "k", Stock: sideOf(&stock), run: &result.Run{Records: []result.Record{stock, tuned}}}
		if err := e.experiment(t.Context(), Question{}); (err == nil) != want || (e.Experiment != nil) != want {
			t.Errorf("with %d options dropped: %+v, %v", dropped, e.Experiment, err)
		}
	}
}

func TestASharedFrontEndIsJoinedToItsBuild(t *testing.T) {
	const own = "clang -c own.cl -o own.bc"
	for commands, want := range map[string]string{
		own + "; clang -O3 k.cl -Xclang -disable-llvm-passes -c -o f.bc; " +
			"clang -x ir -O3 -mllvm -a f.bc -S -o k.s": own + "; clang -O3 k.cl -mllvm -a -o k.s",
		own + "; clang -O3 k.cl -S -o k.s": own + "; clang -O3 k.cl -S -o k.s",
	} {
		var split [][]string
		for command := range strings.SplitSeq(commands, "; ") {
			split = append(split, strings.Fields(command))
		}
		var got []string
		for _, command := range inOneStage(split) {
			got = append(got, strings.Join(command, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
