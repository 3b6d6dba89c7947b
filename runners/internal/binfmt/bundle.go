package binfmt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/wording"
)

const (
	bundleMagic = "__CLANG_OFFLOAD_BUNDLE__"
	maxMembers  = 1024
)

func readBundle(d *Description, data []byte) error {
	d.Format = Bundle
	c := cursor{rest: data[len(bundleMagic):]}
	count := c.number(8)
	if count > maxMembers {
		return fmt.Errorf("it announces %d members", count)
	}
	budget := len(data)
	for range count {
		offset, size := c.number(8), c.number(8)
		m := Member{ID: printable(c.bytes(c.number(8)))}
		member := subrange(data, offset, size)
		content := member.rest
		if c.err != nil || size > 0 && member.err != nil {
			return errCutShort
		}
		if budget -= len(content); budget < 0 {
			return errors.New("its members overlap")
		}
		if m.Size = len(content); m.Size > 0 {
			var err error
			if m.Content, err = identifyMember(content); err != nil && !errors.Is(err, ErrUnknown) {
				return fmt.Errorf("of its member %s, %w", m.ID, err)
			}
		}
		d.Members = append(d.Members, m)
	}
	return c.err
}

// readCompressedBundle reads only the header: the members are named inside the compressed part.
func readCompressedBundle(d *Description, data []byte) error {
	d.Format, d.compressed = Bundle, true
	c := cursor{rest: data[4:]}
	version, method := c.number(2), c.number(2)
	var total, unpacked uint64
	switch version {
	case 1:
		unpacked = c.number(4)
	case 2:
		total, unpacked = c.number(4), c.number(4)
	default:
		total, unpacked = c.number(8), c.number(8)
	}
	if c.number(8); c.err != nil || total > uint64(len(data)) {
		return errCutShort
	}
	methods := []string{"zlib", "zstd"}
	if method >= uint64(len(methods)) {
		return fmt.Errorf("its method of compression is %d", method)
	}
	d.Version = strconv.FormatUint(version, 10)
	d.Detail = fmt.Sprintf("compressed with %s from %d bytes", methods[method], unpacked)
	return nil
}

// member returns the member that suits a loader best, or nil if the loader refuses them all.
func (d *Description) member(l Loader) *Member {
	var doubtful *Member
	for i, m := range d.Members {
		if m.Content == nil {
			continue
		}
		switch v := m.Content.CheckLoad(l); {
		case v.Refusal != nil:
		case v.Doubt == "":
			return &d.Members[i]
		case doubtful == nil:
			doubtful = &d.Members[i]
		}
	}
	return doubtful
}

// For returns the bytes to hand to a loader: the member of a bundle that suits
// it, else the file itself. It fails for a bundle that has no such member.
func (d *Description) For(l Loader) ([]byte, bool) {
	if d.Format != Bundle {
		return d.data, true
	}
	if m := d.member(l); m != nil {
		return m.Content.data, true
	}
	return nil, false
}

func (d *Description) checkBundle(l Loader) LoadCheck {
	if d.compressed {
		v := refuse(l.rebuild(), "it is a compressed offload bundle, which no OpenCL driver unpacks")
		if l.AMD.Processor != "" {
			v.Refusal.Remedy = d.unbundle("hipv4-amdgcn-amd-amdhsa--" + l.AMD.String())
		}
		return v
	}
	m := d.member(l)
	if m == nil {
		var ids []string
		for _, m := range d.Members {
			if m.Size > 0 {
				ids = append(ids, m.ID)
			}
		}
		return refuse(l.rebuild(),
			"no member of the bundle loads on %s; it holds %s", l, cmp.Or(wording.And(slices.Compact(ids)), "nothing"))
	}
	v := m.Content.CheckLoad(l)
	v.Note = fmt.Sprintf("clgap loads its member %s. A driver takes no bundle, so for another program: %s",
		m.ID, d.unbundle(m.ID))
	return v
}

func (d *Description) unbundle(id string) string {
	return wording.Shell(tool("clang-offload-bundler", 0), "--unbundle", "--type=o", "--targets="+id,
		"--input="+d.input(), "--output="+d.output(".co"))
}
