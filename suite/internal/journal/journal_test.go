package journal

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	startLine = `{"schema":1,"type":"start","data":{"n":18446744073709551615}}` + "\n"
	endLine   = `{"schema":1,"type":"end"}` + "\n"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "journal")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
}

func ignore(Entry) error { return nil }

func TestRoundTripKeepsIntegersExact(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	w, err := Open(path, ignore)
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(w.Append(Start, map[string]uint64{"n": 1<<64 - 1}), w.Append(End, nil), w.Close())
	if err != nil {
		t.Fatal(err)
	}
	wantContent(t, path, startLine+endLine)
	var data map[string]any
	err = Scan(path, func(e Entry) error {
		if e.Type != Start {
			return nil
		}
		return e.Decode(&data)
	})
	if err != nil || data["n"] != json.Number("18446744073709551615") {
		t.Errorf("read back %v, %v", data, err)
	}
}

func TestALineCutAnywhereIsDropped(t *testing.T) {
	for cut := range len(endLine) {
		path := fileWith(t, startLine+endLine[:cut])
		visits := 0
		count := func(Entry) error { visits++; return nil }
		if err := Scan(path, count); err != nil {
			t.Fatal(err)
		}
		wantContent(t, path, startLine+endLine[:cut])
		w, err := Open(path, count)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(w.Append(End, nil), w.Close()); err != nil || visits != 2 {
			t.Errorf("cut at %d: %d visits and %v, want one from Scan and one from Open", cut, visits, err)
		}
		wantContent(t, path, startLine+endLine)
	}
}

func TestLongAndBlankLinesAreRead(t *testing.T) {
	want := strings.Repeat("x", 1<<20)
	var got string
	path := fileWith(t, "\n"+`{"schema":1,"type":"record","data":"`+want+"\"}\r\n \n")
	if err := Scan(path, func(e Entry) error { return e.Decode(&got) }); err != nil || got != want {
		t.Errorf("read %d bytes (%v), want %d", len(got), err, len(want))
	}
}

func TestAnUnreadableJournalIsNamedAndLeftAlone(t *testing.T) {
	for line, want := range map[string]string{
		`{"schema":1,"ty`:           ":2: the line is damaged",
		`{"type":"end"}`:            ":2: the line is damaged (it has no schema)",
		`{"schema":2,"type":"end"}`: ":2: a newer clgap wrote this file",
	} {
		text := startLine + line + "\n" + endLine
		path := fileWith(t, text)
		if _, err := Open(path, ignore); err == nil || !strings.Contains(err.Error(), path+want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
		wantContent(t, path, text)
	}
}

func TestAFileThatAnEditorSavedReadsLikeACleanOne(t *testing.T) {
	lines := strings.ReplaceAll(startLine+endLine, "\n", "\r\n")
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":    unicode.UTF8BOM,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		text, err := saved.NewEncoder().String(lines + `{"cut`)
		if err != nil {
			t.Fatal(err)
		}
		path, types := fileWith(t, text), ""
		err = Scan(path, func(e Entry) error { types += e.Type; return nil })
		if err != nil || types != Start+End {
			t.Errorf("%s: read %q, %v", name, types, err)
		}
		w, err := Open(path, ignore)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(w.Append(End, nil), w.Close()); err != nil {
			t.Fatal(err)
		}
		wantContent(t, path, lines+endLine)
	}
}

func TestNoAdviceDeletesAStartRecord(t *testing.T) {
	for text, deletes := range map[string]bool{
		"\n?\n" + endLine:                 false,
		startLine + startLine[:30] + "\n": false,
		startLine + "?\n":                 true,
	} {
		if err := Scan(fileWith(t, text), ignore); err == nil || strings.Contains(err.Error(), "delete it") != deletes {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
