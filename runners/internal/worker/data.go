package worker

import (
	"io"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/measure/bench"
)

// SetData replaces the buffers that programs run on.
type SetData struct{ Data []spec.Data }

func (q SetData) serve(s *server, _ *Reply) (err error) {
	if s.bench != nil {
		s.bench.Free()
	}
	s.bench, err = bench.New(s.dev, q.Data)
	return err
}

// A dataHead is a SetData without the buffers' contents. Those follow it
// on the pipe as raw bytes, since gob would copy them twice.
type dataHead struct {
	Data    []spec.Data
	Lengths []int // of each one's Initial and Want
}

// split takes the contents out of a request that has any.
func split(q Request) (head Request, contents [][]byte) {
	set, ok := q.(SetData)
	if !ok {
		return q, nil
	}
	h := dataHead{Data: slices.Clone(set.Data)}
	for i := range h.Data {
		d := &h.Data[i]
		contents, h.Lengths = append(contents, d.Initial, d.Want), append(h.Lengths, len(d.Initial), len(d.Want))
		d.Initial, d.Want = nil, nil
	}
	return h, contents
}

func (h dataHead) serve(s *server, r *Reply) error {
	for i := range h.Data {
		for j, content := range []*[]byte{&h.Data[i].Initial, &h.Data[i].Want} {
			if length := h.Lengths[2*i+j]; length > 0 {
				*content = make([]byte, length)
			}
			if _, err := io.ReadFull(s.input, *content); err != nil {
				return err
			}
		}
	}
	return SetData{h.Data}.serve(s, r)
}
