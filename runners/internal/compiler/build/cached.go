package build

import (
	"context"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// release is part of every key, since another version of clgap may run other commands for the same request.
var release = version.String()

// Key digests everything that the binary of a request depends on, given one of the tools' fingerprints.
func Key(fingerprint string, r Request) string {
	if len(r.Source.Sources) > 0 { // the kernels of one source share its binary; prebuilt files are chosen by them
		r.Entries = nil
	}
	return digest.Of(release, fingerprint, r.Source.Digest, r.Options(), r.Prelude, r.Entries, r.Listings, r.MayShare)
}

// Cached returns a Builder that caches b's builds. It caches a failure only if the compiler
// rejected the source or a flag, since any other may have been caused by the machine.
func Cached(b Builder, c cache.Cache) Builder { return cached{b, c} }

type cached struct {
	Builder
	cache cache.Cache
}

type entry struct {
	Output Output
	Fault  *device.Fault
}

func (c cached) Build(ctx context.Context, r Request) (Output, error) {
	if r.Once {
		return c.Builder.Build(ctx, r)
	}
	key := Key(c.Fingerprint().Local, r)
	var e entry
	if c.cache.Get(key, &e) {
		if e.Output.CPUTime = 0; e.Fault != nil {
			return e.Output, e.Fault
		}
		return e.Output, nil
	}
	start := time.Now()
	out, err := c.Builder.Build(ctx, r)
	out.Took = time.Since(start)
	if f := device.AsFault(err); err == nil || f != nil && isPermanent(f) {
		c.cache.Put(key, entry{out, f})
	}
	return out, err
}

// isPermanent reports whether the same build would fail in the same way again.
func isPermanent(f *device.Fault) bool { return f.Cause == device.BadSource && !MayBeTransient(f) }

// MayBeTransient reports whether a failed build points to the machine: to a crash, a timeout, memory or a file.
func MayBeTransient(f *device.Fault) bool {
	return f.Cause == device.Machine || f.Status != result.BuildFailed && f.Status != result.Unsupported
}
