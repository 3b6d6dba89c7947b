package suite_test

import (
	"errors"
	"flag"
	"log"
	"os"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// TestMain gives the example a cache of its own and the system's PoCL.
func TestMain(m *testing.M) {
	flag.Parse()
	driver := cpuDriver()
	cache, err := os.MkdirTemp("", "cache")
	err = errors.Join(err, os.Setenv("XDG_CACHE_HOME", cache), os.Setenv("CLGAP_LOCK_DIR", cache),
		os.Setenv("OCL_ICD_VENDORS", driver))
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	m.Run()
}

// cpuDriver returns PoCL's .icd file, or "" once the example is skipped for want of it.
func cpuDriver() string {
	defer func() {
		if r := recover(); r != nil && r != (skipped{}) {
			panic(r)
		}
	}()
	return need.CPUDevice(example{})
}

// skipped unwinds a need that is not met, as Skipf must not return.
type skipped struct{}

// example is the need.T of an example, which cannot skip itself.
type example struct{}

func (example) Helper()                           {}
func (example) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

func (example) Skipf(format string, args ...any) {
	log.Printf("skipping the example: "+format, args...)
	if err := flag.Set("test.skip", "^Example$"); err != nil {
		log.Fatal(err)
	}
	panic(skipped{})
}
