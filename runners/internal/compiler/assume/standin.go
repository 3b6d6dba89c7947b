package assume

import (
	"fmt"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
)

// In CUDA and HIP no kernel can call another. So every kernel of the source becomes a device
// function, and each entry gets a kernel that stands in for it. Host code that launches them no longer compiles.
const (
	asFunctions = `#undef __global__
#define __global__ __device__
#undef __launch_bounds__
#define __launch_bounds__(...)
`
	parameterTypes = `
template <int _I, class _First, class... _Rest> struct clgap_nth : clgap_nth<_I - 1, _Rest...> {};
template <class _First, class... _Rest> struct clgap_nth<0, _First, _Rest...> { typedef _First type; };
template <int _I, class _F> struct clgap_parameter;
template <int _I, class... _All> struct clgap_parameter<_I, void(_All...)> : clgap_nth<_I, _All...> {};
`
)

// standIns is wrap for CUDA and HIP.
func standIns(functions []*function, assumptions []spec.Assumption, language *spec.Language) *spec.Specialization {
	s := &spec.Specialization{Assumptions: assumptions, Before: asFunctions, After: parameterTypes}
	for _, f := range functions {
		w := &wrapper{function: f, isCPlusPlus: true}
		for i := range f.Params {
			w.declarations = append(w.declarations, fmt.Sprintf("clgap_parameter<%d, decltype(%s)>::type", i, f.Name))
			w.passed = append(w.passed, argument(i))
		}
		for _, a := range assumptions {
			if a.Entry == f.Name {
				w.state(a, nil)
			}
		}
		attributes := "global"
		if w.groupSize != nil && language == spec.HIP {
			attributes += fmt.Sprintf(", amdgpu_flat_work_group_size(1, %d)", items(w.groupSize))
		} else if w.groupSize != nil {
			attributes += fmt.Sprintf(", launch_bounds(%d)", items(w.groupSize))
		}
		s.After += `extern "C" __attribute__((` + attributes + "))\n" +
			"#ifdef __clang__\n__attribute__((flatten))\n#endif" +
			w.definition(symbol.StandIn(f.Name), f.Name)
	}
	return s
}

// stateBlocks is the part of state that deals with sizes in CUDA and HIP.
func (w *wrapper) stateBlocks(a spec.Assumption) {
	for dim, size := range inThree(a.Sizes) {
		switch axis := "xyz"[dim : dim+1]; a.Kind {
		case spec.LocalSize:
			w.groupSize = inThree(a.Sizes)
			w.facts = append(w.facts, fmt.Sprintf("blockDim.%s == %d", axis, size),
				fmt.Sprintf("threadIdx.%s < %d", axis, size))
		case spec.GlobalSize:
			w.facts = append(w.facts, fmt.Sprintf("(size_t)gridDim.%s * blockDim.%[1]s == %d", axis, size),
				fmt.Sprintf("blockIdx.%s * blockDim.%[1]s + threadIdx.%[1]s < %d", axis, size))
		}
	}
}
