package assume

import (
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// sample returns a launch of k(global int *y, global const int *x, int n).
func sample() (*spec.Case, *signature.Kernel) {
	number, _ := spec.ParseType("int")
	element := signature.Element{Type: number}
	k := &signature.Kernel{Name: "k", Params: []signature.Param{
		{Name: "y", Space: signature.Global, Element: element},
		{Name: "x", Space: signature.Global, Const: true, Element: element},
		{Name: "n", Element: element},
	}}
	return &spec.Case{
		Kernel: new(spec.Kernel), Buffers: []spec.Buffer{{Access: spec.InOut}, {Access: spec.In}},
		Steps: []spec.Step{{Entry: "k", Global: []int{96}, Local: []int{4}, Args: []spec.Arg{
			{Name: "y", Kind: spec.BufferArg}, {Name: "x", Kind: spec.BufferArg, Buffer: 1},
			{Name: "n", Kind: spec.ScalarArg, Value: []byte{7, 0, 0, 0}},
		}}},
	}, k
}

func TestOnlyWhatHoldsForEveryLaunchIsAssumed(t *testing.T) {
	const geometry = "local global no_offset small_ids"
	again := func(c *spec.Case) *spec.Step {
		c.Steps = append(c.Steps, c.Steps[0])
		c.Steps[1].Args = slices.Clone(c.Steps[1].Args)
		return &c.Steps[1]
	}
	for name, test := range map[string]struct {
		change func(*spec.Case, *signature.Kernel)
		want   string
	}{
		"all": {func(*spec.Case, *signature.Kernel) {}, "no_overlap:y,x aligned:y,x value:n " + geometry},
		"a barrier": {func(_ *spec.Case, k *signature.Kernel) { k.Synchronizes = true },
			"no_overlap:x aligned:y,x value:n " + geometry},
		"an alias in a later launch": {func(c *spec.Case, _ *signature.Kernel) {
			x := &again(c).Args[1]
			x.Buffer, x.Offset = 0, 4
		}, "aligned:y value:n " + geometry},
		"a set-up launch with other values": {func(c *spec.Case, _ *signature.Kernel) {
			s := again(c)
			s.Setup, s.Args[2].Value = true, []byte{8, 0, 0, 0}
			s.Global, s.Local, s.Offset = []int{1 << 31}, nil, []int{1}
		}, "no_overlap:y,x aligned:y,x"},
		"values that vary": {func(c *spec.Case, _ *signature.Kernel) {
			c.Kernel.Varies = []string{"n", "global", "local", "offset"}
		}, "no_overlap:y,x aligned:y,x small_ids"},
	} {
		c, k := sample()
		test.change(c, k)
		o, likely := New(c, &signature.Program{Kernels: []signature.Kernel{*k}}, true), map[string]string{}
		for _, option := range o.Options {
			if option.Likely > 0 {
				likely[option.Name] = option.Choices[option.Likely].Label
			}
		}
		var got []string
		for _, a := range o.Case(likely).Special.Assumptions {
			got = append(got, strings.TrimSuffix(a.Kind+":"+strings.Join(a.Names, ","), ":"))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAnotherGroupSizeDividesTheRangeAndNeedsAProof(t *testing.T) {
	c, k := sample()
	choice := map[string]string{groupSize: "256", prefix + "local": ""}
	got := New(c, &signature.Program{Kernels: []signature.Kernel{*k}}, true).Case(choice)
	if a := got.Special.Assumptions; !slices.Equal(got.Steps[0].Local, []int{32}) || len(a) != 1 ||
		a[0].Kind != spec.Regrouped || c.Steps[0].Local[0] != 4 {
		t.Errorf("the local size is %v, under %v", got.Steps[0].Local, a)
	}
	k.UsesGroups = true
	got = New(c, &signature.Program{Kernels: []signature.Kernel{*k}}, true).Case(choice)
	if got.Steps[0].Local[0] != 4 {
		t.Errorf("a kernel that uses its groups got the local size %v", got.Steps[0].Local)
	}
}

func TestAnotherGroupSizeSuitsEveryRangeThatTheProgramsOwnDoes(t *testing.T) {
	c, k := sample()
	c.Kernel.Varies, c.Steps[0].Local = []string{"global"}, []int{16}
	got := New(c, &signature.Program{Kernels: []signature.Kernel{*k}}, true).Case(map[string]string{groupSize: "32"})
	if !slices.Equal(got.Steps[0].Local, []int{16}) {
		t.Errorf("the local size is %v, which does not divide a range of 48", got.Steps[0].Local)
	}
}

func TestATypeThatNoWrapperCanNameGetsNoOffer(t *testing.T) {
	c, k := sample()
	k.Params[0].Declared = "__global struct (unnamed struct at k.cl:1:22) *__private"
	if o := New(c, &signature.Program{Kernels: []signature.Kernel{*k}}, true); o.Options != nil {
		t.Errorf("got %v", o.Options)
	}
}
