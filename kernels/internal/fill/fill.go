// Package fill makes the first content of a buffer.
package fill

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/parallel"
)

// chunkLen is the number of elements that share a random stream. Changing it
// changes the data that a seed stands for.
const chunkLen = 1 << 16

// A generator returns the bits of the component with the given flat index.
type generator func(index int, random *rand.Rand) uint64

// Bytes returns b's first content in new memory, with all padding zero.
func Bytes(b *spec.Buffer, seed uint64) ([]byte, error) {
	if b.Fill.Kind == spec.Indexed {
		return indexed(b)
	}
	components := b.Type.Components
	generators := make([]generator, len(components))
	for i, c := range components {
		var err error
		if generators[i], err = newGenerator(b, c.Scalar); err != nil {
			return nil, err
		}
	}
	if b.Fill.Kind == spec.Given && !hasPadding(b.Type) {
		return bytes.Clone(b.Fill.Data), nil
	}
	content := make([]byte, b.Size())
	parallel.For((b.Count+chunkLen-1)/chunkLen, func(chunk int) {
		random := Stream(seed, fmt.Sprintf("%q %s %d", b.Name, b.Type.Name, chunk))
		for e := chunk * chunkLen; e < min(b.Count, (chunk+1)*chunkLen); e++ {
			for i := range components {
				c := &components[i]
				c.Scalar.Store(content[e*b.Type.Size+c.Offset:], generators[i](e*len(components)+i, random))
			}
		}
	})
	return content, nil
}

func hasPadding(t spec.Type) bool {
	used := 0
	for _, c := range t.Components {
		used += c.Scalar.Size()
	}
	return used < t.Size
}

// Stream returns random numbers that depend on the seed and the label alone.
func Stream(seed uint64, label string) *rand.Rand {
	key := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte(label), seed))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
}

func newGenerator(b *spec.Buffer, s spec.Scalar) (generator, error) {
	switch b.Fill.Kind {
	case spec.Random:
		if s.IsFloat() {
			return randomFloats(s, b.Fill.Min, b.Fill.Max)
		}
		return randomIntegers(s, b.Fill.Min, b.Fill.Max)
	case spec.Iota:
		if s.IsFloat() {
			return func(i int, _ *rand.Rand) uint64 { return s.FloatBits(float64(i)) }, nil
		}
		return func(i int, _ *rand.Rand) uint64 { return uint64(i) }, nil // a narrow type wraps
	case spec.Constant:
		bits, err := s.Bits(b.Fill.Value)
		if err != nil {
			return nil, fmt.Errorf("fill: %w", err)
		}
		return func(int, *rand.Rand) uint64 { return bits }, nil
	case spec.Given:
		if len(b.Fill.Data) != b.Size() {
			return nil, fmt.Errorf("the content given holds %d bytes, but %d of %s take %d",
				len(b.Fill.Data), b.Count, b.Type.Name, b.Size())
		}
		return func(i int, _ *rand.Rand) uint64 {
			_, offset := b.Type.At(i)
			return s.Load(b.Fill.Data[offset:])
		}, nil
	default:
		return nil, fmt.Errorf("unknown kind of fill %q", b.Fill.Kind)
	}
}
