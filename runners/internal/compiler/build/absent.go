package build

import (
	"context"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// Absent stands for a compiler that a target does not have. Its text
// says why, and becomes the detail of each variant's fault.
type Absent string

// Info implements Builder.
func (Absent) Info() result.Compiler { return result.Compiler{Version: "not available"} }

// Fingerprint implements Builder.
func (a Absent) Fingerprint() Fingerprint { return FingerprintOf(nil, a) }

// Build implements Builder.
func (a Absent) Build(context.Context, Request) (Output, error) {
	return Output{}, device.Faultf(result.Unsupported, "%s", a)
}
