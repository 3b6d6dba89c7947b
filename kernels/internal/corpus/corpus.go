// Package corpus holds the embedded kernels. Each is NAME.cl or NAME.cu, and NAME.go,
// which registers a reference: a second, independent way to the same answer.
package corpus

import (
	"embed"
	"errors"
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/spec"
)

// Sources holds the kernels and their headers.
//
//go:embed *.cl *.cu *.h
var Sources embed.FS

// A kernel is the Go side of one of the corpus's kernels.
type kernel struct {
	// inputs, if set, rewrites input buffers that need more structure than a
	// fill can give, such as a sparse matrix.
	inputs func(*view)
	// reference writes every output, and leaves the inputs alone.
	reference func(*view)
}

var registry = map[string]kernel{}

// register is called from the init function of NAME.go, so that adding a kernel
// touches no shared file.
func register(name string, k kernel) {
	if _, taken := registry[name]; taken {
		panic("corpus: two kernels are named " + name)
	}
	registry[name] = k
}

// Complete takes c's filled buffers, writes the kernel's structured inputs, and
// sets Want on each output that has none.
func Complete(c *spec.Case, data []spec.Data, seed uint64) (err error) {
	k, ok := registry[c.Kernel.Name]
	if !ok {
		return errors.New("the corpus has no reference of that name")
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case disagreement:
			err = fmt.Errorf("the reference and the kernel's table disagree: %s", r)
		default:
			panic(r)
		}
	}()
	v := &view{c: c, data: data, seed: seed, answers: map[string][]byte{}}
	if k.inputs != nil {
		k.inputs(v)
	}
	if !slices.ContainsFunc(data, lacksAnswer) {
		return nil
	}
	k.reference(v)
	for i, d := range data {
		if !lacksAnswer(d) {
			continue
		}
		if data[i].Want, ok = v.answers[d.Name]; !ok {
			return fmt.Errorf("the reference does not write the output %q", d.Name)
		}
	}
	return nil
}

func lacksAnswer(d spec.Data) bool { return d.Access.IsOutput() && d.Want == nil }
