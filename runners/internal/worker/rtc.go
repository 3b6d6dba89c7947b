package worker

import (
	"errors"
	"os"

	"github.com/clgap/clgap/runners/internal/compiler/rtc/library"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// RTC runs a job in Dir with NVRTC or hiprtc, and fills the reply's RTC. It needs a worker that never loads a driver.
type RTC struct {
	Dir string
	Job library.Job
}

func (q RTC) serve(s *server, r *Reply) (err error) {
	if err := os.Chdir(q.Dir); err != nil {
		return err
	}
	if r.RTC, err = q.Job.Run(); err != nil {
		err = device.Faultf(result.Unsupported, "%s does not load: %v", q.Job.Library, err)
	}
	r.RTC.Log = proc.Clip(r.RTC.Log)
	return errors.Join(err, os.Chdir(s.home))
}
