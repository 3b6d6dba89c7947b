package worker

import (
	"errors"
	"os"

	"github.com/clgap/clgap/runners/internal/compiler/rocm/comgr"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/suite/result"
)

// Comgr runs a job in Dir with AMD's comgr, and fills the reply's Comgr and
// Log. It needs a worker that never loads a driver or another copy of comgr.
type Comgr struct {
	Library, Dir string
	Job          *comgr.Job
}

func (q Comgr) serve(s *server, r *Reply) error {
	library, err := comgr.Open(q.Library)
	if err != nil {
		return device.Faultf(result.Unsupported, "it does not load: %v", err)
	}
	if err := os.Chdir(q.Dir); err != nil {
		return err
	}
	r.Comgr = comgr.Outcome{Version: library.Version(), Libraries: host.LoadedLibraries()}
	r.Comgr.Files, r.Log, err = library.Run(q.Job)
	return errors.Join(err, os.Chdir(s.home))
}
