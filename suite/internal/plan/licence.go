package plan

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// relaxing maps each OpenCL option that loosens numerics to the flags of clang
// and LLVM that claim the same freedom, or a part of it.
var relaxing = map[string][]string{
	"-cl-fast-relaxed-math": {"-ffast-math", "-Ofast", "-ffp-model=fast", "-ffp-model=aggressive"},
	"-cl-unsafe-math-optimizations": {
		"-funsafe-math-optimizations", "-fassociative-math", "-freciprocal-math", "-fapprox-func", "-mreassociate",
		"-menable-unsafe-fp-math", "-enable-unsafe-fp-math", "-enable-approx-func-fp-math", "-nvptx-prec-divf32=0",
		"-nvptx-approx-log2f32", "-amdgpu-use-native", "-fuse-native",
	},
	"-cl-finite-math-only": {
		"-ffinite-math-only", "-fno-honor-nans", "-fno-honor-infinities", "-menable-no-nans", "-menable-no-infs",
		"-enable-no-nans-fp-math", "-enable-no-infs-fp-math",
	},
	"-cl-no-signed-zeros": {"-fno-signed-zeros", "-enable-no-signed-zeros-fp-math"},
	"-cl-mad-enable": {
		"-ffp-contract=fast", "-ffp-contract=fast-honor-pragmas", "-fp-contract=fast", "-nvptx-fma-level", "-nvptx-fma-level=2",
	},
	"-cl-denorms-are-zero": {
		"-fdenormal-fp-math=preserve-sign", "-fdenormal-fp-math-f32=preserve-sign",
		"-fdenormal-fp-math=positive-zero", "-fdenormal-fp-math-f32=positive-zero", "-fgpu-flush-denormals-to-zero",
	},
	"-cl-single-precision-constant": nil,
}

// licence returns the OpenCL options, sorted, that flags amount to.
func licence(flags []string) []string {
	var options []string
	var forcesWidth, keepsOrder bool
	for _, flag := range flags {
		flag = bare(flag)
		forcesWidth = forcesWidth || strings.HasPrefix(flag, "-force-vector-width=") && flag != "-force-vector-width=0"
		keepsOrder = keepsOrder || flag == "-hints-allow-reordering=false" || flag == "-hints-allow-reordering=0"
		for option, equivalents := range relaxing {
			if flag == option || slices.Contains(equivalents, flag) {
				options = append(options, option)
			}
		}
	}
	if forcesWidth && !keepsOrder { // LLVM takes a forced width as leave to reorder float sums
		options = append(options, "-cl-unsafe-math-optimizations")
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// bare returns a flag as relaxing spells it. A value of true or 1 is left out.
func bare(flag string) string {
	for _, carrier := range []string{"-Wf,", "-Wb,", "-mllvm=", "-Xclang="} {
		flag = strings.TrimPrefix(flag, carrier)
	}
	flag = strings.Replace(flag, "--", "-", 1)
	if name, _, _ := strings.Cut(flag, "="); strings.HasSuffix(name, "use-native") { // its value lists functions
		return name
	}
	flag, _, _ = strings.Cut(flag, ",") // a denormal mode may name inputs apart from outputs
	return strings.TrimSuffix(strings.TrimSuffix(flag, "=true"), "=1")
}

// An entrant is a compiler with one set of flags.
type entrant struct {
	table   *spec.CompilerTable
	flags   []string
	relaxed []string
	swept   bool
}

// granted returns e with the options of a licence that it does not have yet.
// shared are the options that every compiler gets.
func (e entrant) granted(relaxed, shared []string) entrant {
	has := licence(slices.Concat(shared, e.flags))
	e.flags, e.relaxed = slices.Clone(e.flags), relaxed
	for _, option := range relaxed {
		if !slices.Contains(has, option) {
			e.flags = append(e.flags, option)
		}
	}
	return e
}

// lineUp expands the compilers' sweeps and sorts the entrants by numeric
// licence. Each list starts with the baseline, given that same licence.
func lineUp(compilers []*spec.CompilerTable, shared []string) [][]entrant {
	var lists [][]entrant
	var baseline *entrant
	seen := map[string]bool{}
	add := func(list int, e entrant) {
		if name := e.table.Name + "\x00" + strings.Join(e.flags, "\x00"); !seen[name] {
			seen[name] = true
			lists[list] = append(lists[list], e)
		}
	}
	for _, table := range compilers {
		for choices := range product(sweepChoices(table)) {
			e := entrant{table: table, swept: count(sweepChoices(table)) > 1,
				flags: append(slices.Clone(table.Flags), slices.Concat(choices...)...)}
			if baseline == nil {
				baseline = &e
			}
			relaxed := licence(slices.Concat(shared, baseline.flags, e.flags))
			list := slices.IndexFunc(lists, func(l []entrant) bool { return slices.Equal(l[0].relaxed, relaxed) })
			if list < 0 {
				list, lists = len(lists), append(lists, nil)
				head := baseline.granted(relaxed, shared)
				head.swept = head.swept || e.swept
				add(list, head)
			}
			add(list, e.granted(relaxed, shared))
		}
	}
	return lists
}
