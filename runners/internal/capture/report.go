package capture

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/intercept"
)

// A Report says what was captured.
type Report struct {
	Schema int `json:"schema"`
	// Exit is the program's exit code.
	Exit int `json:"exit"`
	// Suite is the file that was written, or empty.
	Suite string      `json:"suite"`
	Bytes limit.Bytes `json:"bytes"`
	// DeviceIndex is the --device on which the kernel with the most time was replayed.
	DeviceIndex *int  `json:"device_index"`
	DeviceNS    int64 `json:"device_ns"`
	// CapturedShare is the part of the device's time that belongs to kernels which are captured and replay ok.
	CapturedShare float64 `json:"captured_share"`
	Rows          []Row   `json:"rows"`

	earlier string
}

// A Row is one kernel of one build.
type Row struct {
	Kernel   string  `json:"kernel"`
	Entry    string  `json:"entry"`
	Device   string  `json:"device"`
	Launches uint64  `json:"launches"`
	DeviceNS int64   `json:"device_ns"`
	Share    float64 `json:"share"`
	Captured bool    `json:"captured"`
	Reason   string  `json:"reason,omitempty"`
	// Launch is the one that was recorded, counted from 1.
	Launch uint64 `json:"launch,omitempty"`
	Replay string `json:"replay,omitempty"`
	Note   string `json:"note,omitempty"`
}

// The values of a row's Replay.
const (
	replayOK      = "ok"
	replayDiffers = "differs"
	replayFailed  = "failed"
	notReplayed   = "skipped"
)

func newReport(o *intercept.Outcome) *Report {
	return &Report{Schema: 1, Exit: o.Exit, DeviceNS: o.DeviceTime().Nanoseconds(), Rows: []Row{}}
}

func (r *Report) add(row Row) {
	if r.Rows = append(r.Rows, row); row.Captured && row.Replay == replayOK {
		r.CapturedShare = min(1, r.CapturedShare+row.Share)
	}
}

// Holds reports whether any kernel is captured.
func (r *Report) Holds() bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Captured })
}

func share(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

func launches(n uint64) string {
	if n == 1 {
		return "1 launch"
	}
	return fmt.Sprint(n, " launches")
}

// Page returns the report for people.
func (r *Report) Page() grid.Page {
	var p grid.Page
	add := grid.Adder(&p, r.Rows)
	add("kernel", false, func(row Row) string { return row.Kernel })
	add("launches", true, func(row Row) string { return strconv.FormatUint(row.Launches, 10) })
	add("device time", true, func(row Row) string { return wording.Time(float64(row.DeviceNS)) })
	add("share", true, func(row Row) string { return share(row.Share) })
	add("captured", false, func(row Row) string { return map[bool]string{true: "yes", false: "no"}[row.Captured] })
	add("replay", false, func(row Row) string { return row.Replay })
	captured := 0
	for _, row := range r.Rows {
		if p.Explain(row.Kernel, wording.Join("; ", row.Reason, row.Note)); row.Captured {
			captured++
		}
	}
	if r.earlier != "" {
		p.Closing = append(p.Closing, "The last capture is kept in "+r.earlier+".")
	}
	switch {
	case len(r.Rows) == 0:
		p.Closing = append(p.Closing, "Nothing is captured: "+intercept.NoLaunch)
	case captured == 0:
		p.Closing = append(p.Closing, "Nothing is captured.")
	default:
		p.Closing = append(p.Closing, fmt.Sprintf(
			"Captured %d of %s in %v. Those that replay ok have %s of the device's time. Next:",
			captured, wording.Count(len(r.Rows), "kernel"), r.Bytes, share(r.CapturedShare)))
		if p.Command = "clgap search " + wording.Shell(r.Suite); r.DeviceIndex != nil {
			p.Command += fmt.Sprint(" --device ", *r.DeviceIndex)
		}
	}
	return p
}
