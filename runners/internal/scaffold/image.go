package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// formats gives the format of an image by the builtin that reads or writes it, without its prefix.
var formats = map[string]string{
	"f": "rgba/float", "h": "rgba/half_float", "i": "rgba/signed_int32", "ui": "rgba/unsigned_int32",
}

func takesImages(k *signature.Kernel) bool {
	return slices.ContainsFunc(k.Params, func(p signature.Param) bool { return p.Image != "" || p.Sampler })
}

// mostImageSide bounds n where it is the side of an image, by the image's number of sides.
var mostImageSide = map[int]int{1: 4096, 2: 1024, 3: 64}

func (a *argument) sides() int { return (&spec.Image{Shape: a.Image}).Sides() }

// image returns the keys of an image, and what is guessed in them.
func (a *argument) image() (text, reason string) {
	size := wording.TOMLList(slices.Repeat([]size{sizeN}, a.sides()), size.toml)
	text = fmt.Sprintf("image = %q, format = %q, size = %s", a.Image, a.format, size)
	if !a.Const { // unlike "out", this lets the kernel leave pixels alone
		text += `, access = "inout"`
	}
	return text, "format and size"
}

// noteImage gives an image a format that suits the builtin which n calls on it.
func (s *survey) noteImage(n *signature.Node) {
	_, suffix, _ := strings.Cut(callee(n), "_image")
	if format := formats[suffix]; format != "" && len(n.Inner) > 1 {
		for id := range s.mark(map[string]bool{}, n.Inner[1]) {
			s.formats[id] = format
		}
	}
}
