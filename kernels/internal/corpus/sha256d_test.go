package corpus

import (
	"encoding/hex"
	"strings"
	"testing"
)

func TestSha256dFindsBitcoinsGenesisNonce(t *testing.T) {
	const nonce = 2083236893
	header, err := hex.DecodeString("01000000" + strings.Repeat("00", 32) +
		"3ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a" + "29ab5f49" + "ffff001d" + "1dac2b7c")
	if err != nil {
		t.Fatal(err)
	}
	header[76] -= 11 // the nonce falls to the second work-item

	r := newTrial("sha256d").in("header", "uint", header).scalar("per_item", "uint", uint32(8)).
		out("best", "uint2", 2).out("checksums", "uint", 2)
	if best := answer[uint32](t, r, "best"); best[0] == 0 || best[2] != 0 || best[3] != nonce {
		t.Errorf("got top words and nonces %v, want the second pair to be 0 and %d", best, nonce)
	}
}
