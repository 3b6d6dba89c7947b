package capture

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/intercept"
)

func TestTheDiskGoesToTheKernelsWithTheMostTime(t *testing.T) {
	out, err := openFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer out.close()
	r := &recorder{Request: &Request{MaxDisk: 250}, out: out, subjects: map[*intercept.Kernel]*subject{}}
	var subjects []*subject
	for _, step := range []struct {
		nanoseconds uint64
		fill        byte // of its 100 bytes
		kept        []bool
		files       int
	}{
		{20, 1, []bool{true}, 1},
		{30, 2, []bool{true, true}, 2},
		{10, 3, []bool{true, true, false}, 2},
		{40, 4, []bool{false, true, false, true}, 2},
		{5, 4, []bool{false, true, false, true, true}, 2},       // equal data
		{4, 0, []bool{false, true, false, true, true, true}, 2}, // zeros
	} {
		k := &intercept.Kernel{Tally: new(intercept.Tally), Build: &intercept.Build{Bundle: new(source.Bundle)}}
		k.Tally.Sizes[0].Nanoseconds.Store(step.nanoseconds)
		s, rec, content := &subject{Kernel: k}, new(recording), intercept.Content{bytes.Repeat([]byte{step.fill}, 100)}
		r.subjects[k], subjects = s, append(subjects, s)
		rec.before, rec.after = piecesOf(content, content)
		err := r.keep(s, rec, slices.Concat(content, content))
		files, _ := os.ReadDir(filepath.Join(out.draft, dataDir))
		isRight := slices.EqualFunc(subjects, step.kept,
			func(s *subject, want bool) bool { return s.kept != nil == want })
		if !isRight || len(files) != step.files || (err == nil) != (s.kept != nil) {
			t.Fatalf("after %+v there are %d files; the right kernels are kept: %t; %v", step, len(files), isRight, err)
		}
	}
}
