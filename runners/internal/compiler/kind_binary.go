package compiler

import (
	"context"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/prebuilt"
)

func init() { kinds[spec.Binary] = kind{find: findPrebuilt, prebuilt: true} }

func findPrebuilt(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	clangs, err := d.machine.Clangs(ctx) // for their assembler
	if err != nil {
		return nil, err
	}
	return prebuilt.New(d.machine.Supervisor, d.Loader, d.Target, clangs, table.Files)
}
