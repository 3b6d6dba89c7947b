// Package kernels holds the embedded corpus, makes the data that a case runs
// on, and checks what comes back.
package kernels

import (
	"fmt"
	"io/fs"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/compare"
	"github.com/clgap/clgap/kernels/internal/corpus"
	"github.com/clgap/clgap/kernels/internal/fill"
)

// Sources returns the corpus's OpenCL C files, by bare name.
func Sources() fs.FS { return corpus.Sources }

// Prepare returns the bytes of c's buffers, in their order. An output's Want is
// its Expect, else the Go reference's answer if the kernel is embedded, else
// nil. Random content depends only on the seed and on the buffer's name, type
// and bounds.
func Prepare(c *spec.Case, seed uint64) ([]spec.Data, error) {
	data := make([]spec.Data, len(c.Buffers))
	for i := range c.Buffers {
		var err error
		if data[i], err = prepareBuffer(&c.Buffers[i], seed); err != nil {
			return nil, fmt.Errorf("kernel %q, buffer %q: %w", c.Kernel.Name, c.Buffers[i].Name, err)
		}
	}
	if c.Kernel.Embedded {
		if err := corpus.Complete(c, data, seed); err != nil {
			return nil, fmt.Errorf("kernel %q: %w", c.Kernel.Name, err)
		}
	}
	return data, nil
}

func prepareBuffer(b *spec.Buffer, seed uint64) (d spec.Data, err error) {
	d = spec.Data{Name: b.Name, Type: b.Type, Count: b.Count, Access: b.Access, Check: b.Check, Image: b.Image}
	if b.Access.IsOutput() && b.Expect != nil {
		if len(b.Expect) != b.Size() {
			return d, fmt.Errorf("expect holds %d bytes, but %d of %s take %d",
				len(b.Expect), b.Count, b.Type.Name, b.Size())
		}
		d.Want = b.Expect
	}
	if b.Access.IsInput() {
		d.Initial, err = fill.Bytes(b, seed)
	}
	return d, err
}

// Compare checks got against d.Want under d.Check. Integers must be exact,
// padding is ignored, NaN matches NaN, an infinity matches only itself, and -0
// equals 0 unless d.Check says otherwise. If d has no Want, anything passes.
//
// docs/suite-format.md describes the default tolerance.
func Compare(d *spec.Data, got []byte) spec.Mismatch { return compare.Output(d, got) }

// Weakness says which useless output would pass the check of d, and what to do about that, or returns "".
func Weakness(d *spec.Data) string { return compare.Weakness(d) }
