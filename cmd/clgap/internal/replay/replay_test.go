package replay

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/strategy"
)

func read(t *testing.T, content string) (*Space, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func packed(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content)) // a Buffer takes all
	_ = w.Close()
	return b.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "tile,mode,time_ms\n16,é,1.5\n2,b,\n"
	for name, content := range map[string]string{
		"plain":         plain,
		"gzip":          packed(plain),
		"mark and CRLF": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"Windows-1252":  strings.ReplaceAll(plain, "é", "\xe9"),
		"tabs":          strings.ReplaceAll(plain, ",", "\t"),
		"semicolons":    "sep=;\ntile;mode;time_ms\n16,0;é;1,5\n2;b;",
		"title":         "Tiles, by time_ms in \"May\n\n" + plain,
		"empty cells":   ",,,,\n,tile,mode,time_ms,\n,16,é,1.5,\n,,,,\n,2,b,,\n",
		"typed":         "tile , \"mode\", Time_ms \n 16, é ,15e-1\n\n2.0, \"b\", \n",
	} {
		s, err := read(t, content)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := fmt.Sprint(s.Names, s.Params(0), s.Params(1), s.Times)
		if got != "[tile mode] [16 é] [2 b] [1.5 +Inf]" {
			t.Errorf("%s: read %s", name, got)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for _, c := range [][2]string{
		{"", "found no header"},
		{"a,seconds\n1,2\n", "found no header"},
		{"a,time_ms\n", "no rows"},
		{"a,time_ms\n1,\n", "no row has a time_ms"},
		{",time_ms\n,1\n", "no parameter"},
		{",a,time_ms\n0,1,1\n", "column 1 has no name"},
		{"a,a,time_ms\n1,1,1\n", `:1: two columns are named "a"`},
		{"a,time_ms,note\n1,1,x\n", `"note" stands after time_ms`},
		{"title\n\na,time_ms\n1,2\n1.0,3\n", ":5: the parameters are those of line 4"},
		{"a,time_ms\n1,0\n", `:2: time_ms is "0"`},
		{"a,time_ms\n1,NaN\n", `time_ms is "NaN"`},
		{"a,time_ms\n1,\"1,234\"\n", `time_ms is "1,234"`},
		{"a;time_ms\n1;1.234\n2;1,5\n", ":3: time_ms has both"},
		{"a,time_ms\n1,1,5\n", "has 2 cells and this row has 3"},
		{"a,time_ms\n1\n", "has 2 cells and this row has 1"},
		{"a,time_ms\n\"1,1\n2,2\n", ":2: extraneous or missing"},
		{"a,time_ms\n" + strings.Repeat(",", maxColumns), "more than 1000 columns"},
		{packed("a,time_ms\n1,1\n")[:20], "damaged or cut short"},
		{strings.Repeat(packed(strings.Repeat("\n", 1<<20)), 1000), "unpacks to more than 64 MiB"},
	} {
		if _, err := read(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestColumnsBecomeDimensions(t *testing.T) {
	s, err := read(t, "tile,mode,unroll,lib,time_ms\n16,b,800,fast,1\n2,1,default,default,2\n4,b,50,fast,3\n")
	if err != nil {
		t.Fatal(err)
	}
	dims := []strategy.Dim{{Size: 3, Values: []float64{2, 4, 16}}, {Size: 2},
		{Size: 3, Values: []float64{0, 50, 800}, Flag: true}, {Size: 2, Flag: true}}
	points := []strategy.Point{{2, 0, 2, 1}, {0, 1, 0, 0}, {1, 0, 1, 1}}
	if !reflect.DeepEqual(s.dims, dims) || !reflect.DeepEqual(s.points, points) {
		t.Errorf("got %v and %v, want %v and %v", s.dims, s.points, dims, points)
	}
}

func TestAShorterBudgetGivesAPrefix(t *testing.T) {
	content := "x,y,time_ms\n"
	for i := range 60 {
		content += fmt.Sprintf("%d,%d,%g\n", i/8, i%8, 2+math.Sin(float64(i)))
	}
	s, err := read(t, content)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range strategy.Names() {
		short, _ := s.Search(t.Context(), name, 25, 3)
		long, _ := s.Search(t.Context(), name, 1000, 3)
		if len(long) != 60 || len(slices.Compact(slices.Sorted(slices.Values(long)))) != 60 ||
			!slices.Equal(short, long[:25]) {
			t.Errorf("%s tried %v, and then %v", name, short, long)
		}
	}
}
