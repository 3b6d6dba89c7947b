// Package digest turns what a result depends on into short, stable names.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
)

// Bytes returns the SHA-256 of b in hexadecimal.
func Bytes(b []byte) string {
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:])
}

// File returns the SHA-256 of a file's content in hexadecimal.
func File(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Of returns 128 bits, in hexadecimal, that change with the JSON form of any
// part. It panics on a part that has none, which is a mistake in the caller.
func Of(parts ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode(parts); err != nil {
		panic(err)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
