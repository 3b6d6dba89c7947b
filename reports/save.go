package reports

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/clgap/clgap/reports/internal/chart"
	"github.com/clgap/clgap/reports/internal/runpage"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

const chartFile = "gap.png"

// Save writes summary.md, report.html, gap.svg and gap.png into dir, which it
// creates if need be. The chart of a run that only builds shows resources, and
// the diffs of its listings go into diffs/. A search also gets search.svg, search.png,
// flags.svg and flags.png. A reader sees each report's old content or its new, never a part.
func Save(dir string, run *result.Run) error {
	v := view.New(run)
	if err := runpage.SaveDiffs(dir, v); err != nil {
		return fmt.Errorf("cannot save the diffs: %w", err)
	}
	files := chartFiles("gap", chart.Gap(v.Shortened(mostLines)))
	if v.Searched() {
		files = slices.Concat(files, chartFiles("search", chart.Progress(v)), chartFiles("flags", chart.Effects(v)))
	}
	// The summary is written last, because it links to the charts.
	return saveFiles(dir, "report", append(files,
		file{"report.html", func(b *bytes.Buffer) error { return writeHTML(b, v) }},
		file{"summary.md", func(b *bytes.Buffer) error { return writeSummary(b, v) }}))
}

// saveFiles creates dir, and renders the files into it in order. If dir cannot
// be created, the error names the files as what, such as "report".
func saveFiles(dir, what string, files []file) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot save the %s: %w", what, err)
	}
	for _, file := range files {
		var b bytes.Buffer
		path := filepath.Join(dir, file.name)
		err := file.render(&b)
		if err == nil {
			err = replaceFile(path, b.Bytes())
		}
		if err != nil {
			return fmt.Errorf("cannot save %s: %w", path, err)
		}
	}
	return nil
}

type file struct {
	name   string
	render func(*bytes.Buffer) error
}

func chartFiles(name string, drawing chart.Drawing) []file {
	return []file{
		{name + ".svg", func(b *bytes.Buffer) error { return chart.SVG(b, drawing) }},
		{name + ".png", func(b *bytes.Buffer) error { return chart.PNG(b, drawing) }},
	}
}

func replaceFile(path string, content []byte) error {
	// Unlike os.CreateTemp, this leaves the file's mode to the umask.
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	_, err = f.Write(content)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
