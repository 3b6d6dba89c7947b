package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/intercept"
)

// A recorder keeps one launch of each kernel: a long one, of the size that takes most of the kernel's time.
type recorder struct {
	*Request
	out *folder

	mu       sync.Mutex // for the subjects, and the folder
	subjects map[*intercept.Kernel]*subject
}

// A subject is a kernel of the program, with what has been recorded of it.
type subject struct {
	*intercept.Kernel
	kept   *recording
	reason string      // why nothing is kept
	busy   bool        // one of its launches is being recorded
	read   limit.Bytes // the memory of all its launches that have been looked at
	row    Row
}

// mostRead ends the search for a launch that changes something. Many kernels give the same output each time.
const mostRead = 256 << 20

// A recording is a launch whose content is on the disk.
type recording struct {
	*intercept.Launch
	time          time.Duration
	changes       bool // some buffer
	before, after []piece
}

// Meet implements intercept.Observer.
func (r *recorder) Meet(_ *intercept.Conversation, k *intercept.Kernel) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.subjects[k] != nil {
		return
	}
	s := &subject{Kernel: k}
	r.subjects[k] = s
	k.Tally.Timed.Store(1)
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, k.Entry) // Run has checked the pattern
		return ok
	}
	switch {
	case len(r.Kernels) > 0 && !slices.ContainsFunc(r.Kernels, matches):
		s.reason = "--kernel does not choose it: no pattern matches the name of its __kernel function"
	case k.Build.Problem != nil:
		s.reason = k.Build.Problem.Error()
	case r.Launch > 0:
		k.Tally.ShowFrom.Store(r.Launch)
	default:
		s.reason = intercept.ErrEnded.Error()
		k.Tally.Sampled.Store(1)
	}
}

// See implements intercept.Observer.
func (r *recorder) See(c *intercept.Conversation, l *intercept.Launch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.subjects[l.Kernel]
	if s.Tally.ShowFrom.Store(0); s.busy || !s.wants(l) {
		return
	}
	s.busy = true
	r.mu.Unlock() // other threads of the program go on meanwhile
	before, after, took, err := observe(c, l)
	rec := &recording{Launch: l, time: took, changes: !slices.EqualFunc(before, after, bytes.Equal)}
	r.mu.Lock()
	if s.busy, s.read = false, s.read+l.Bytes; err == nil && s.prefers(rec) {
		rec.before, rec.after = piecesOf(before, after)
		err = r.keep(s, rec, slices.Concat(before, after))
	}
	if err != nil {
		s.reason = err.Error()
	}
}

// observe runs a launch, and returns its memory before and after.
func observe(
	c *intercept.Conversation, l *intercept.Launch,
) (before, after intercept.Content, took time.Duration, err error) {
	if err := c.Survey(l); err != nil {
		return nil, nil, 0, err
	}
	if before, err = c.Read(l, nil); err != nil {
		return nil, nil, 0, err
	}
	if took, err = c.Run(false); err != nil {
		return nil, nil, 0, fmt.Errorf("its launch failed: %w", err)
	}
	after, err = c.Read(l, before)
	return before, after, took, err
}

// spent returns the device's time so far for the launches of about the size of l, and their number.
func (s *subject) spent(l *intercept.Launch) (total time.Duration, launches uint64) {
	size := &s.Tally.Sizes[l.Size]
	return time.Duration(size.Nanoseconds.Load()), size.Launches.Load()
}

// wants reports whether a launch that has not run yet may be better than the one that is kept.
func (s *subject) wants(l *intercept.Launch) bool {
	if s.kept == nil {
		return true
	}
	total, launches := s.spent(l)
	if l.Size != s.kept.Size {
		rival, _ := s.spent(s.kept.Launch)
		return launches == 1 || 2*total > rival // their number may double before the next is seen
	}
	return !s.kept.changes && s.read < mostRead || total/time.Duration(max(1, launches)) > 2*s.kept.time
}

// prefers reports whether a launch that has run is better than the one that is kept.
func (s *subject) prefers(rec *recording) bool {
	switch {
	case s.kept == nil:
		return true
	case rec.Size != s.kept.Size:
		total, _ := s.spent(rec.Launch)
		rival, _ := s.spent(s.kept.Launch)
		return total > rival
	case rec.changes != s.kept.changes: // a launch that changes nothing is a poor check
		return rec.changes
	}
	return rec.time > 2*s.kept.time
}

// keep stores a recording in place of the subject's last. To stay within the
// limit, it gives up the recordings of kernels that have taken less time.
func (r *recorder) keep(s *subject, rec *recording, content intercept.Content) error {
	full := fmt.Errorf("its data do not fit within --max-disk %v, which goes first to the kernels "+
		"that take most time; raise the limit, or choose with --kernel", r.MaxDisk)
	times := map[*subject]time.Duration{}
	for _, other := range r.subjects {
		if other.kept != nil || other == s {
			times[other] = other.Tally.Time()
		}
	}
	ranked := slices.SortedFunc(maps.Keys(times), func(a, b *subject) int { return cmp.Compare(times[b], times[a]) })
	pieces, builds := map[piece]bool{}, map[*intercept.Build]bool{}
	var used limit.Bytes
	var dropped []*subject
	for _, other := range ranked {
		its := other.kept
		if other == s {
			its = rec
		}
		fresh, more := unseen(pieces, its), limit.Bytes(0)
		if !builds[other.Build] {
			more = limit.Bytes(other.Build.Bundle.Size())
		}
		for p := range fresh {
			more += p.onDisk()
		}
		switch {
		case used+more <= r.MaxDisk:
			used, builds[other.Build] = used+more, true
			maps.Copy(pieces, fresh)
		case other == s:
			return full
		default:
			dropped = append(dropped, other)
		}
	}
	for _, other := range dropped {
		other.kept, other.reason = nil, full.Error()
	}
	s.kept = nil
	r.out.keepOnly(pieces)
	for i, p := range slices.Concat(rec.before, rec.after) {
		if err := r.out.store(p, content[i]); err != nil {
			return fmt.Errorf("its data could not be written: %w", err)
		}
	}
	s.kept = rec
	return nil
}

func unseen(seen map[piece]bool, rec *recording) map[piece]bool {
	fresh := map[piece]bool{}
	for _, p := range slices.Concat(rec.before, rec.after) {
		if !seen[p] {
			fresh[p] = true
		}
	}
	return fresh
}
