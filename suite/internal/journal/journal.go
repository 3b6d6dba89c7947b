// Package journal reads and writes the lines of results.jsonl: an append-only
// file in which a line counts once its newline is on the disk.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// schema is the version of the format that this program writes.
const schema = 1

// The types of entry.
const (
	Start  = "start"  // a run begins, or goes on after an interruption
	Record = "record" // one variant is finished
	Trial  = "trial"  // one evaluation of a search, for its resumption
	End    = "end"    // the run is finished
)

// An Entry is one line.
type Entry struct {
	Schema int             `json:"schema"`
	Type   string          `json:"type"`
	Data   json.RawMessage `json:"data,omitempty"`
}

// Decode stores the entry's data in v, keeping 64-bit integers exact.
func (e Entry) Decode(v any) error {
	d := json.NewDecoder(bytes.NewReader(e.Data))
	d.UseNumber()
	return d.Decode(v)
}

// Scan calls visit for each whole line of the file at path.
func Scan(path string, visit func(Entry) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = scan(f, visit)
	return err
}

// asUTF8 drops a byte-order mark, and decodes the UTF-16 that it may announce.
func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// scan returns the length of the whole lines in f, as UTF-8 without a byte-order mark.
func scan(f *os.File, visit func(Entry) error) (int64, error) {
	r := bufio.NewReader(asUTF8(f))
	var length int64
	first := true
	for n := 1; ; n++ {
		line, err := r.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return length, nil
		}
		if err != nil {
			return length, err
		}
		length += int64(len(line))
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var e Entry
		err = json.Unmarshal(line, &e)
		switch {
		case err != nil:
		case e.Schema > schema:
			return length, fmt.Errorf("%s:%d: a newer clgap wrote this file "+
				"(format %d; this one reads %d); upgrade clgap",
				f.Name(), n, e.Schema, schema)
		case e.Schema < 1:
			err = errors.New("it has no schema")
		default:
			err = visit(e)
		}
		if err != nil {
			isStart := first || e.Type == Start || bytes.Contains(line, []byte(`"type":"start"`))
			return length, fmt.Errorf("%s:%d: the line is damaged (%w); %s", f.Name(), n, err, remedy(isStart))
		}
		first = false
	}
}

func remedy(isStart bool) string {
	if isStart {
		return "it starts the run, and the other lines need it: " +
			"restore the file from a copy, or measure again with another --out"
	}
	return "delete it to keep the others. If the run then lacks a result, its command measures only what is missing"
}

// A Writer appends to a journal.
type Writer struct {
	f      *os.File
	synced time.Time
}

// Open creates the journal at path or goes on with it, calling visit for each
// line that it has. A last line that was cut short is dropped.
func Open(path string, visit func(Entry) error) (*Writer, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	length, err := scan(f, visit)
	if err == nil {
		if hasByteOrderMark(f) {
			return rewrite(f, length)
		}
		err = f.Truncate(length)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Writer{f: f}, nil
}

func hasByteOrderMark(f *os.File) bool {
	var start [2]byte
	n, _ := f.ReadAt(start[:], 0) // a shorter file has none
	return slices.Contains([]string{"\xef\xbb", "\xff\xfe", "\xfe\xff"}, string(start[:n]))
}

// rewrite replaces a journal with its first length bytes as plain UTF-8, to which lines can be added. It closes old.
func rewrite(old *os.File, length int64) (*Writer, error) {
	defer old.Close()
	partial := old.Name() + ".partial"
	_ = os.Remove(partial) // if it stays, the next line fails
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	_, err = io.CopyN(f, asUTF8(io.NewSectionReader(old, 0, math.MaxInt64)), length)
	if err = errors.Join(err, f.Sync()); err == nil {
		err = os.Rename(partial, old.Name())
	}
	if err != nil {
		return nil, errors.Join(err, f.Close(), os.Remove(partial))
	}
	return &Writer{f: f}, nil
}

// Append writes one line, which survives even if the process is killed. It syncs
// the file at a run's start and end, and at most once a second in between.
func (w *Writer) Append(entryType string, data any) error {
	line, err := json.Marshal(struct {
		Entry
		Data any `json:"data,omitempty"`
	}{Entry{Schema: schema, Type: entryType}, data})
	if err != nil {
		return err
	}
	if _, err := w.f.Write(append(line, '\n')); err != nil {
		return err
	}
	if entryType != Start && entryType != End && time.Since(w.synced) < time.Second {
		return nil
	}
	w.synced = time.Now()
	return w.f.Sync()
}

// Close closes the file.
func (w *Writer) Close() error { return w.f.Close() }
