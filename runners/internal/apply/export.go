package apply

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

const manifestFile = "manifest.json"

// A Manifest describes exported binaries to the program that loads them.
type Manifest struct {
	Schema int `json:"schema"`
	// Device, Platform and Driver are CL_DEVICE_NAME, CL_PLATFORM_NAME and CL_DRIVER_VERSION.
	Device   string     `json:"device"`
	Platform string     `json:"platform"`
	Driver   string     `json:"driver"`
	Rows     []Exported `json:"rows"`

	page grid.Page
}

// An Exported is one kernel's winner.
type Exported struct {
	Kernel string `json:"kernel"`
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	IL     bool   `json:"il"`
	// Options are for the clBuildProgram of the binary. SourceOptions and Flags have gone into it.
	Options       string              `json:"options"`
	SourceOptions []string            `json:"source_options"`
	Compiler      string              `json:"compiler"`
	Flags         []string            `json:"flags"`
	Params        map[string]any      `json:"params"`
	Launches      []ExportedLaunch    `json:"launches"`
	Assumptions   []result.Assumption `json:"assumptions"`
	Ratio         float64             `json:"ratio,omitempty"`
}

// An ExportedLaunch is a launch with the name of the function in winners.h that says whether another suits the winner.
type ExportedLaunch struct {
	result.Launch
	// Check is empty for all but the first launch of a __kernel function.
	Check string `json:"check,omitempty"`
}

// launchesOf returns a winner's launches, and names their checks with names that are not taken yet.
func launchesOf(w *winner, taken map[string]bool) (launches []ExportedLaunch) {
	for i, l := range w.Launches {
		launches = append(launches, ExportedLaunch{Launch: l})
		if &w.Launches[i] != w.launchOf(l.Entry) {
			continue
		}
		base := "clgap_suits_" + notInName.ReplaceAllString(l.Entry, "_")
		name := base
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(base, "_", n)
		}
		launches[i].Check, taken[name] = name, true
	}
	return launches
}

var notPortable = regexp.MustCompile(`^[.-]|[^\w.-]`)

// Export writes the best winner of each kernel into a new folder, with a manifest.
func (q *Request) Export(dir string) (*Manifest, error) {
	run, winners, err := readWinners(q.Dir, q.All)
	if err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; remove it, or name another folder with --export", dir)
	}
	m := &Manifest{Schema: 1, Device: run.Device.Name, Platform: run.Device.Platform, Driver: run.Device.Driver,
		Rows: []Exported{}}
	files, exported, checks := map[string][]byte{}, map[string]bool{}, map[string]bool{}
	for _, w := range winners {
		if w.objection != "" || exported[w.Baseline] {
			continue
		}
		name := wording.Shorten(notPortable.ReplaceAllString(w.Kernel, "_"), 200)
		e := Exported{
			Kernel: w.Kernel, File: name + "-" + w.Build.SHA256[:8] + path.Ext(w.Load.File), SHA256: w.Build.SHA256,
			IL: w.IL, Options: strings.Join(w.Options, " "), SourceOptions: w.SourceOptions,
			Compiler: w.Compiler, Flags: w.Flags, Params: w.Params, Launches: launchesOf(w, checks),
			Assumptions: append([]result.Assumption{}, w.Assumptions...),
		}
		if w.Comparison != nil {
			e.Ratio = w.Comparison.Ratio
		}
		m.page.Explain(w.Kernel, w.warning())
		m.Rows, files[e.File], exported[w.Baseline] = append(m.Rows, e), w.binary, true
	}
	for _, w := range winners {
		if !exported[w.Baseline] {
			m.page.Explain(w.Kernel, w.objection)
		}
	}
	if m.describe(dir); !m.Holds() {
		return m, nil
	}
	var text bytes.Buffer
	err = errors.Join(os.MkdirAll(dir, 0o777), wording.WriteJSON(&text, m))
	files[manifestFile], files["winners.h"], files["winners.py"] = text.Bytes(), header(m), pythonLoader
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot export: %w; name another folder with --export", err)
	}
	return m, nil
}

func (m *Manifest) describe(dir string) {
	add := grid.Adder(&m.page, m.Rows)
	add("kernel", false, func(e Exported) string { return e.Kernel })
	add("file", false, func(e Exported) string { return e.File })
	add("params", false, func(e Exported) string { return wording.Params(e.Params) })
	add("assumptions", true, func(e Exported) string { return strconv.Itoa(len(e.Assumptions)) })
	add("ratio in the search", true, func(e Exported) string { return ratioCell(e.Ratio) })
	if m.page.Closing = []string{"Nothing is exported."}; m.Holds() {
		m.page.Closing = []string{fmt.Sprintf("Exported %s. %s says how to load and launch each.",
			wording.Count(len(m.Rows), "kernel"), filepath.Join(dir, manifestFile))}
	}
}

// Holds reports whether any winner is exported.
func (m *Manifest) Holds() bool { return len(m.Rows) > 0 }

// Page returns the manifest for people.
func (m *Manifest) Page() grid.Page { return m.page }
