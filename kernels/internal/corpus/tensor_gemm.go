package corpus

import (
	"gonum.org/v1/gonum/floats"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("tensor_gemm", kernel{reference: tensorGemm}) }

func tensorGemm(v *view) {
	n, k := v.size("n"), v.size("k")
	a, b, c := v.floats("a"), v.floats("b"), output[float32](v, "c")
	parallel.For(len(c), func(i int) { c[i] = float32(floats.Dot(a[i/n*k:][:k], b[i%n*k:][:k])) })
}
