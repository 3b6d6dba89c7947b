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
	"os"
	"time"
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

// scan returns the length of the whole lines in f.
func scan(f *os.File, visit func(Entry) error) (int64, error) {
	r := bufio.NewReader(f)
	var length int64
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
			return length, fmt.Errorf("%s:%d: the line is damaged (%w); delete it to keep the others", f.Name(), n, err)
		}
	}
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
		err = f.Truncate(length)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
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
