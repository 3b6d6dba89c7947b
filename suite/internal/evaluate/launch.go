package evaluate

import (
	"encoding/json"

	"github.com/clgap/clgap/internal/spec"
)

// LaunchFile is kept beside a binary that has run, so that it can run again after the suite has been edited.
const LaunchFile = "launch.json"

// A Launch is the content of a LaunchFile.
type Launch struct {
	// Workload is the name of the data that the steps ran on.
	Workload string
	Steps    []spec.Step
}

// Name returns the workload's name among WorkloadNames.
func (w *Workload) Name() string {
	if w.name == "" {
		w.name = WorkloadNames{}.Of(w.Case)
	}
	return w.name
}

func (w *Workload) launchFile(c *spec.Case) []byte {
	content, _ := json.Marshal(Launch{w.Name(), c.Steps}) // steps are plain data
	return content
}
