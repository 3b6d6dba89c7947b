package corpus

import "testing"

func blackscholesTrial(legs uint32, spot, strike, years []float32) *trial {
	return newTrial("blackscholes").out("call", "float", len(spot)).out("put", "float", len(spot)).
		in("spot", "float", spot).in("strike", "float", strike).in("years", "float", years).
		scalar("rate", "float", float32(0.05)).scalar("volatility", "float", float32(0.2)).scalar("legs", "uint", legs)
}

func TestBlackscholesAtTheMoney(t *testing.T) {
	r := blackscholesTrial(1, []float32{100}, []float32{100}, []float32{1})
	wantNear(t, answer[float32](t, r, "call"), 1e-4, 10.4506)
	wantNear(t, answer[float32](t, r, "put"), 1e-4, 5.5735)
}

func TestBlackscholesAveragesItsLegs(t *testing.T) {
	legs := blackscholesTrial(1, []float32{42, 42}, []float32{40, 41}, []float32{0.5, 0.75})
	ladder := blackscholesTrial(2, []float32{42}, []float32{40}, []float32{0.5})
	for _, name := range []string{"call", "put"} {
		prices := answer[float32](t, legs, name)
		wantNear(t, answer[float32](t, ladder, name), 1e-6, (prices[0]+prices[1])/2)
	}
}
