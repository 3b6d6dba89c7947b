package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/text"
)

// Bounds on a recorded space.
const (
	maxBytes   limit.Bytes = 64 << 20 // packed or unpacked
	maxRows                = 1_000_000
	maxColumns             = 1000
	maxCells               = 10_000_000
)

const timeColumn = "time_ms"

// Read reads a recorded space from a CSV file, gzipped or not: a column for
// each parameter, and time_ms, which is empty where the point failed.
func Read(path string) (*Space, error) {
	content, err := limit.ReadFile(path, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the recorded space: %w", err)
	}
	if content, err = unpack(content); err == nil {
		content, err = text.Decode(content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t := &table{path: path}
	if err := t.parse(content); err != nil {
		return nil, err
	}
	return t.space()
}

func unpack(content []byte) ([]byte, error) {
	if !bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		return content, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(content))
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("its gzip data is damaged or cut short (%w); copy or pack it again", err)
	}
	if len(content) > int(maxBytes) {
		return nil, fmt.Errorf("%w: it unpacks to more than %v; record a smaller space", limit.ErrTooLarge, maxBytes)
	}
	return content, nil
}

// A table is the data rows of a file.
type table struct {
	path         string
	separator    rune
	header       []string
	time         int // the index of timeColumn
	columns      []column
	times        []float64 // +Inf for a failure
	lines        []int
	point, comma bool // whether any time so far has a decimal point, or a decimal comma
}

// A column holds each row's cell as an index into the distinct cells.
type column struct {
	labels []string
	index  map[string]int
	cells  []int32
}

func (c *column) add(cell string) {
	i, ok := c.index[cell]
	if !ok {
		if c.index == nil {
			c.index = map[string]int{}
		}
		i, cell = len(c.labels), strings.Clone(cell)
		c.index[cell], c.labels = i, append(c.labels, cell)
	}
	c.cells = append(c.cells, int32(i))
}

func (t *table) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", t.path, line, fmt.Sprintf(format, args...))
}

// headerCell finds timeColumn as a whole cell, and the separator beside it.
var headerCell = regexp.MustCompile(`(?im)([,;\t|])[ \x{a0}]*"? *time[_ ]ms *"?[ \x{a0}]*(?:[,;\t|]|$)` +
	`|^ *"?time[_ ]ms"? *([,;\t|])`)

// parse reads from the header on. What stands above it, such as a title, is skipped.
func (t *table) parse(content []byte) error {
	at := headerCell.FindSubmatchIndex(content)
	if at == nil {
		return fmt.Errorf("%s: found no header; "+
			"the first row must name the parameters and then %s, with commas between", t.path, timeColumn)
	}
	t.separator = rune(content[max(at[2], at[4])])
	start := bytes.LastIndexByte(content[:at[0]], '\n') + 1
	above := bytes.Count(content[:start], []byte("\n"))
	if err := t.checkWidth(content); err != nil {
		return err
	}
	r := csv.NewReader(bytes.NewReader(content[start:]))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = t.separator, -1, true, t.separator != '\t'
	for {
		cells, err := r.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return t.errorf(above+bad.StartLine, "%v; put the whole cell in quotes, and double those within it",
				bad.Err)
		} else if err != nil {
			return nil // io.EOF, the only other error of a reader in memory
		}
		line, _ := r.FieldPos(0)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if t.header == nil {
			err = t.setHeader(above+line, cells)
		} else {
			err = t.addRow(above+line, cells)
		}
		if err != nil {
			return err
		}
	}
}

// checkWidth refuses very wide rows before the CSV reader sees them, since it allocates about 40 bytes per cell.
func (t *table) checkWidth(content []byte) error {
	n := 0
	for line := range bytes.Lines(content) {
		if n++; bytes.Count(line, []byte{byte(t.separator)}) >= maxColumns {
			return t.tooWide(n)
		}
	}
	return nil
}

func (t *table) tooWide(line int) error {
	return t.errorf(line, "the row has more than %d columns; record a smaller space", maxColumns)
}

func (t *table) setHeader(line int, cells []string) error {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > maxColumns {
		return t.tooWide(line)
	}
	t.header, t.columns, t.time = slices.Clone(cells), make([]column, len(cells)), -1
	for i, name := range t.header {
		if strings.EqualFold(strings.ReplaceAll(name, " ", "_"), timeColumn) {
			t.header[i], t.time = timeColumn, i
		}
		if name != "" && slices.Contains(t.header[:i], t.header[i]) {
			return t.errorf(line, "two columns are named %.40q; rename or remove one", name)
		}
	}
	if t.time < 0 {
		return t.errorf(line, "the header has no column %s; give it a cell of its own", timeColumn)
	}
	if t.time < len(cells)-1 {
		return t.errorf(line, "column %.40q stands after %s; move it before if it is a parameter, else remove it",
			cells[len(cells)-1], timeColumn)
	}
	return nil
}

func (t *table) addRow(line int, cells []string) error {
	filled := func(cell string) bool { return cell != "" }
	switch n := len(t.header); {
	case !slices.ContainsFunc(cells, filled):
		return nil
	case len(cells) < n || slices.ContainsFunc(cells[n:], filled):
		return t.errorf(line, "the header has %d cells and this row has %d; remove a row that is no point, "+
			"quote a cell that holds %q, and keep the empty %s of a failure", n, len(cells), t.separator, timeColumn)
	case len(t.times) == min(maxRows, maxCells/n):
		return t.errorf(line, "there are more than %d rows of %d cells; record a smaller space", len(t.times), n)
	}
	time := math.Inf(1)
	if cell := cells[t.time]; cell != "" {
		var ok bool
		if time, ok = t.number(cell); !ok || time <= 0 {
			return t.errorf(line, "%s is %.40q; write a plain number above 0, such as 1.25, or nothing for a failure",
				timeColumn, cell)
		}
		t.point, t.comma = t.point || strings.Contains(cell, "."), t.comma || strings.Contains(cell, ",")
		if t.point && t.comma {
			return t.errorf(line, "%s has both points and commas, so one may separate thousands; "+
				"use one decimal mark and no other", timeColumn)
		}
	}
	for i := range t.time {
		t.columns[i].add(cells[i])
	}
	t.times, t.lines = append(t.times, time), append(t.lines, line)
	return nil
}

// number reads a finite number. Spreadsheets that write a decimal comma put
// semicolons between cells; elsewhere a comma could also separate thousands.
func (t *table) number(cell string) (float64, bool) {
	if t.separator == ';' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil && !math.IsInf(v, 0) && !math.IsNaN(v)
}
