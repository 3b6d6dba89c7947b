package evaluate

import (
	"encoding/json"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
)

// LaunchFile is kept beside a binary that has run, so that it can run again after the suite has been edited.
const LaunchFile = "launch.json"

// A Launch is the content of a LaunchFile.
type Launch struct {
	// Buffers is the Shape of the case. The steps can run on any other that has it.
	Buffers string
	Steps   []spec.Step
}

// Shape digests the types, sizes and access of a case's buffers, and neither their names nor their content.
func Shape(c *spec.Case) string {
	var parts []any
	for _, b := range c.Buffers {
		for _, component := range b.Type.Components {
			parts = append(parts, component.Scalar, component.Offset)
		}
		parts = append(parts, b.Type.Size, b.Count, b.Access, b.Image)
	}
	return digest.Of(parts...)
}

func launchFile(c *spec.Case) []byte {
	content, _ := json.Marshal(Launch{Shape(c), c.Steps}) // steps are plain data
	return content
}
