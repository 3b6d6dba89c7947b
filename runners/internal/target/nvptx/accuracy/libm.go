//go:build linux && amd64

// Package accuracy checks the native builtin libraries against OpenCL's error limits.
// Its reference is the C library's long double arithmetic, which has 11 bits more than double.
package accuracy

import (
	"math"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An exact is the number (head + tail) × 2^exponent, with 1 <= |head| < 2
// unless head is zero, infinite or NaN.
type exact struct {
	head, tail float64
	exponent   int
}

func exactly(x float64) exact { return sum(x, 0) }

func sum(head, tail float64) exact {
	if head == 0 || math.IsInf(head, 0) || math.IsNaN(head) {
		return exact{head: head}
	}
	e := math.Ilogb(head)
	return exact{math.Ldexp(head, -e), math.Ldexp(tail, -e), e}
}

func (v exact) float() float64 { return math.Ldexp(v.head, v.exponent) }

// trampoline is the address of a C function that calls a long double one, which purego cannot.
// It takes that function and 16 bytes, which hold two doubles before and the result after.
var trampoline uintptr

var libm = sync.OnceValues(func() (uintptr, error) { return purego.Dlopen("libm.so.6", purego.RTLD_NOW) })

// longDouble returns the long double form of a C function of one or two arguments.
// It panics if the C library has none.
func longDouble(name string) func(x, y float64) exact {
	address := sync.OnceValue(func() (address uintptr) {
		library, err := libm()
		if err == nil {
			address, err = purego.Dlsym(library, name+"l")
		}
		if err != nil {
			panic(err)
		}
		return address
	})
	return func(x, y float64) exact {
		words := &[2]uint64{math.Float64bits(x), math.Float64bits(y)}
		purego.SyscallN(trampoline, address(), uintptr(unsafe.Pointer(words)))
		digits, exponent, sign := words[0], int(words[1]&0x7fff), 1-float64(words[1]>>14&2)
		switch {
		case exponent == 0x7fff && digits<<1 != 0:
			return exact{head: math.NaN()}
		case exponent == 0x7fff:
			return exact{head: math.Inf(int(sign))}
		case exponent == 0:
			return exact{head: sign * 0}
		}
		return exact{sign * float64(digits>>11) * 0x1p-52, sign * float64(digits&0x7ff) * 0x1p-63, exponent - 16383}
	}
}
