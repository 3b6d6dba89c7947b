package binfmt_test

import (
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/target"
	_ "github.com/clgap/clgap/runners/internal/target/amdgpu"
	_ "github.com/clgap/clgap/runners/internal/target/nvptx"
	_ "github.com/clgap/clgap/runners/internal/target/spir"
)

func init() { binfmt.LoaderOfDevice, binfmt.LoaderOfTarget = target.LoaderFor, target.Named }
