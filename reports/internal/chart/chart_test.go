package chart

import (
	"bytes"
	"encoding/xml"
	"flag"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports/internal/view"
)

var keep = flag.String("keep", "", "a folder in which to leave each sample's PNG, to look at")

func TestSVGSaysWhatHappened(t *testing.T) {
	wanted := map[string][]string{
		"mixed": {
			"llvm against vendor on Example GPU", "saxpy WG=64", "1.080", "identical", "relaxed", "build_failed",
			"vendor: crashed", "geometric mean", "4 of 8 kernels", "← faster than vendor", "±2%", "\nfailed\n",
		},
		"check-only": {"Nothing was timed", "build_failed"},
		"failures":   {"no ratio to show", "wrong", "timeout"},
		"unfinished": {"only 3 of 17 variants"},
		"wide-sweep": {"kernel1 (120 variants)", "3 timeout", "optimistic"},
		"extremes":   {"0.050", "50.0", "name_4"},
		"emulator":   {"checked on an emulator"},
		"builds": {"llvm against vendor on gfx942, gfx1100, sm_90", "occupancy", "62→92",
			"vendor: unsupported", "comgr 2.8", "Nothing was timed"},
		"built-sweep": {"nbody (12 variants)", "92 to 191"},
		"hostile":     {"=a|b"},
	}
	for name, run := range sample.Runs() {
		var b bytes.Buffer
		if err := SVG(&b, Gap(view.New(run))); err != nil {
			t.Fatal(err)
		}
		var svg struct {
			Text []string `xml:"g>text"`
		}
		if err := xml.Unmarshal(b.Bytes(), &svg); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, want := range wanted[name] {
			if text := strings.Join(svg.Text, "\n"); !strings.Contains(text, want) {
				t.Errorf("%s: no %q in:\n%s", name, want, text)
			}
		}
		for _, bad := range []string{"NaN", "Inf", "<script"} {
			if strings.Contains(b.String(), bad) {
				t.Errorf("%s: the SVG holds %s", name, bad)
			}
		}
	}
}

func TestPNGHasAClearWhiteBorder(t *testing.T) {
	for name, run := range sample.Runs() {
		var b bytes.Buffer
		if err := PNG(&b, Gap(view.New(run))); err != nil {
			t.Fatal(err)
		}
		if *keep != "" {
			if err := os.WriteFile(filepath.Join(*keep, name+".png"), b.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		img, err := png.Decode(&b)
		if err != nil {
			t.Fatal(err)
		}
		all := img.Bounds()
		inner := all.Inset(8)
		for y := range all.Max.Y {
			for x := range all.Max.X {
				border := x < inner.Min.X || x >= inner.Max.X || y < inner.Min.Y || y >= inner.Max.Y
				if border && color.GrayModel.Convert(img.At(x, y)) != (color.Gray{0xff}) {
					t.Fatalf("%s: something is drawn at the edge, at %d,%d", name, x, y)
				}
			}
		}
	}
}

func TestTheLineAtOneIsUnbroken(t *testing.T) {
	v := view.New(sample.Runs()["mixed"])
	var b bytes.Buffer
	if err := PNG(&b, Gap(v)); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&b)
	if err != nil {
		t.Fatal(err)
	}
	ch := layOut(v)
	left := margin + ch.labelWidth + gutter
	one := newField(draw.Canvas{}, rect(left, 0, left+fieldWidth, 0), ch.rows, leastEffect(v)).ratioX(1)
	scale := vg.Length(img.Bounds().Dx()) / ch.width
	for i, r := range ch.rows {
		y := margin + lineHeight*vg.Length(len(ch.above)) + gutter + rowHeight*(vg.Length(i)+0.1)
		if c := color.GrayModel.Convert(img.At(int(one*scale), int(y*scale))).(color.Gray); c.Y > 0xc0 {
			t.Errorf("the line is not drawn in the row of %s", r.label)
		}
	}
}

func TestAxisHoldsEveryRatioWithAFewTicks(t *testing.T) {
	for ratio := 1e-6; ratio < 1e6; ratio *= 1.13 {
		low, high := limits([]row{{points: []point{{ratio: ratio, low: ratio, high: ratio}}}}, 1.02)
		if low >= min(ratio, 0.98) || high <= max(ratio, 1.02) {
			t.Errorf("the axis for %v is [%v, %v]", ratio, low, high)
		}
		ticks := ratioTicks(low, high)
		if len(ticks) < 3 || len(ticks) > 14 || !slices.Contains(ticks, plot.Tick{Value: 1, Label: "1"}) {
			t.Errorf("the ticks for %v are %v", ratio, ticks)
		}
	}
}

func TestTheBandOfAComparisonIsItsThreshold(t *testing.T) {
	var b bytes.Buffer
	err := SVG(&b, Changes("", "", 0.05, []Change{{Label: "k", Ratio: 2, Low: 1.9, High: 2.1}}))
	if err != nil || !strings.Contains(b.String(), "threshold, ±5%") {
		t.Errorf("%v:\n%s", err, &b)
	}
}

func TestLongLabelsStayApart(t *testing.T) {
	head, tail := strings.Repeat("batched_gemm_", 6), strings.Repeat(" TILE=64", 8)
	ch := &chart{rows: []row{{label: head + "forward" + tail}, {label: head + "backward" + tail}}}
	if ch.measure(); !strings.Contains(ch.rows[0].label, "forward") || !strings.Contains(ch.rows[1].label, "backward") {
		t.Errorf("the labels are %q and %q", ch.rows[0].label, ch.rows[1].label)
	}
}
