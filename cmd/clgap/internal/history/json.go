package history

import (
	"io"
	"time"

	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// jsonSchema changes only if a field is renamed, removed or given a new meaning.
const jsonSchema = 1

// A jsonSeries has text where a run's JSON has an object or a list, and so names those fields differently.
type jsonSeries struct {
	ID       string       `json:"id"`
	Kernel   string       `json:"kernel"`
	Params   string       `json:"params_text"`
	Compiler string       `json:"compiler"`
	Flags    string       `json:"flags_text"`
	Device   string       `json:"device_name,omitempty"`
	Target   string       `json:"target,omitempty"`
	Metric   string       `json:"metric"`
	Points   []jsonPoint  `json:"points"`
	Changes  []jsonChange `json:"changes"`
}

type jsonPoint struct {
	Run     int           `json:"run"`
	Started time.Time     `json:"started"`
	Commit  string        `json:"commit,omitempty"`
	Status  result.Status `json:"status"`
	Value   *float64      `json:"value,omitempty"`
	Ratio   float64       `json:"ratio,omitempty"`
}

type jsonChange struct {
	Run        int      `json:"run"`
	FoundInRun int      `json:"found_in_run"`
	Text       string   `json:"text"`
	Before     *float64 `json:"before,omitempty"`
	After      *float64 `json:"after,omitempty"`
	Ratio      float64  `json:"ratio,omitempty"`
	Regression bool     `json:"regression"`
	Causes     []string `json:"causes"`
}

func writeRunsJSON(w io.Writer, runs []Entry) error {
	return wording.WriteJSON(w, struct {
		Schema int     `json:"schema"`
		Runs   []Entry `json:"runs"`
	}{jsonSchema, runs})
}

func writeSeriesJSON(w io.Writer, series []trend.Series) error {
	list := []jsonSeries{}
	for i := range series {
		list = append(list, newJSONSeries(&series[i]))
	}
	return wording.WriteJSON(w, struct {
		Schema int          `json:"schema"`
		Series []jsonSeries `json:"series"`
	}{jsonSchema, list})
}

func newJSONSeries(s *trend.Series) jsonSeries {
	j := jsonSeries{
		ID: s.ID, Kernel: s.Kernel, Params: s.Params, Compiler: s.Compiler, Flags: s.Flags,
		Device: s.Device, Target: s.Target, Metric: s.Metric, Changes: []jsonChange{},
	}
	for i, p := range s.Points {
		point := jsonPoint{Run: p.Run, Started: p.Time, Commit: p.Commit, Status: p.Status, Ratio: p.Ratio}
		if s.HasValue(p) {
			point.Value = &s.Points[i].Value
		}
		j.Points = append(j.Points, point)
	}
	for _, c := range s.Changes {
		change := jsonChange{
			Run: s.Points[c.At].Run, FoundInRun: s.Points[c.Found].Run, Text: s.Describe(c),
			Ratio: c.Ratio, Regression: c.Regression, Causes: c.Causes,
		}
		if !c.OfStatus() {
			change.Before, change.After = &c.Before, &c.After
		}
		j.Changes = append(j.Changes, change)
	}
	return j
}
