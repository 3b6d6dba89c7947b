package build

import (
	"context"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/runners/cache"
)

// Key digests everything that the binary of a request depends on.
func Key(b Builder, r Request) string {
	return digest.Of(b.Fingerprint(), r.Source.Digest, r.Options(), r.Entries, r.Listings)
}

// Cached returns a Builder that remembers b's successful builds. Failures are
// tried again, since their cause may have been the machine's.
func Cached(b Builder, c cache.Cache) Builder { return cached{b, c} }

type cached struct {
	Builder
	cache cache.Cache
}

func (c cached) Build(ctx context.Context, r Request) (Output, error) {
	key := Key(c.Builder, r)
	var out Output
	if c.cache.Get(key, &out) {
		return out, nil
	}
	out, err := c.Builder.Build(ctx, r)
	if err == nil {
		c.cache.Put(key, out)
	}
	return out, err
}
