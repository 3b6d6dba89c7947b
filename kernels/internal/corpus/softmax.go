package corpus

import (
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("softmax", kernel{reference: softmax}) }

// softmax follows the definition: float64 has room for the powers of logits up to 700.
func softmax(v *view) {
	columns := v.size("columns")
	logits, shares := input[float32](v, "logits"), output[float32](v, "shares")
	parallel.For(len(logits)/columns, func(row int) {
		powers, sum := make([]float64, columns), 0.0
		for i, logit := range logits[row*columns:][:columns] {
			powers[i] = math.Exp(float64(logit))
			sum += powers[i]
		}
		for i, power := range powers {
			shares[row*columns+i] = float32(power / sum)
		}
	})
}
