package wording

import "testing"

func TestTime(t *testing.T) {
	for ns, want := range map[float64]string{
		870: "870 ns", 999.6: "1.00 µs", 59600: "59.6 µs", 99960: "100 µs", 2.5e6: "2.50 ms", 1.2e12: "1200 s",
	} {
		if got := Time(ns); got != want {
			t.Errorf("%v ns is %q, want %q", ns, got, want)
		}
	}
}
