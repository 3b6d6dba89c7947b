package worker

import (
	"time"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/sensors"
)

// Sensing is the stage of a Sense.
var Sensing = Stage{What: "the reading of the card's sensors", Limit: 10 * time.Second}

// Sense returns the Reading of a card, which need not be open.
type Sense struct{ Device device.Info }

func (q Sense) serve(_ *server, r *Reply) error {
	r.Reading = sensors.Read(&q.Device)
	return nil
}
