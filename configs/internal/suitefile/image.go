package suitefile

import (
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// image reads an image as a buffer of its pixels.
func (r *reader) image(a *spec.ArgTemplate, table document.Value, s *scope, check spec.Tolerance) {
	image := &spec.Image{Shape: table.Get("image").Choice(spec.ImageShapes.Words()...)}
	image.Order, image.Channel = readFormat(table.Get("format"))
	if table.Err() != nil {
		return
	}
	a.Type, a.Image = image.Pixel(), image.Shape
	a.Data = &spec.BufferTemplate{Buffer: spec.Buffer{Type: a.Type, Image: image}}
	r.content(a.Data, table, s, check)
	size := table.Get("size")
	for _, side := range size.Items() {
		a.Data.Sides = append(a.Data.Sides, s.expression(side))
	}
	if len(a.Data.Sides) != image.Sides() {
		size.Failf("a %s image has %s; give them as a list, the width first and an array's length last",
			image.Shape, wording.Count(image.Sides(), "side"))
	}
	if !image.IsNormalized() {
		return
	}
	// A fraction that is rounded the other way gives the next integer.
	if c := &a.Data.Check; c.Default || c.Rel > 0 || c.Abs > 0 {
		c.Steps = max(1, c.ULP)
	} else {
		c.Steps = c.ULP
	}
	if b := a.Data; b.Fill.Kind == spec.Random && b.Min == nil && b.Max == nil {
		low, high := a.Type.Components[0].Scalar.Range()
		b.Min, b.Max = constant(table, spec.IntNumber(low)), constant(table, spec.IntNumber(high))
	}
}

func readFormat(v document.Value) (order, channel string) {
	const wanted = `the channels' order and type, such as "rgba/unorm_int8" or "r/float"`
	order, channel, found := strings.Cut(v.Text(wanted), "/")
	switch {
	case !found:
		v.Expected(wanted)
	case spec.ChannelOrders[order] == 0:
		v.Failf("unknown channel order %q; %s", order, wording.Remedy(order, spec.ChannelOrders.Words()))
	case spec.ChannelTypes[channel] == 0:
		v.Failf("unknown channel type %q; %s", channel, wording.Remedy(channel, spec.ChannelTypes.Words()))
	}
	return order, channel
}

func readSampler(v document.Value) spec.Sampler {
	v.Table(`{ normalized = false, addressing = "clamp_to_edge", filter = "linear" }`,
		"normalized", "addressing", "filter")
	s := spec.Sampler{
		Normalized: readSwitch(v.Get("normalized"), false), Addressing: "clamp_to_edge", Filter: "nearest",
	}
	if addressing := v.Get("addressing"); addressing.Present() {
		s.Addressing = addressing.Choice(spec.AddressingModes.Words()...)
	}
	if filter := v.Get("filter"); filter.Present() {
		s.Filter = filter.Choice(spec.FilterModes.Words()...)
	}
	if strings.HasSuffix(s.Addressing, "repeat") && !s.Normalized {
		v.Get("addressing").Failf("OpenCL repeats only normalized coordinates; set normalized = true")
	}
	return s
}

// sizeImage gives an image its size, and its buffer as many pixels.
func (b *binding) sizeImage(buffer *spec.Buffer, t *spec.BufferTemplate) {
	buffer.Image = new(*buffer.Image)
	buffer.Image.Size = b.extents(t.Sides)
	pixels := 1
	for _, side := range buffer.Image.Size {
		pixels *= side
	}
	switch place := t.Sides[0].Place; {
	case limit.Bytes(pixels*buffer.Type.Size) > limit.Buffer:
		b.fail(document.Errorf(place, "the image is larger than the limit of %v; give a smaller size", limit.Buffer))
	case pixels > 0 && buffer.Count != 0 && pixels != buffer.Count:
		b.fail(document.Errorf(place, "the image has %d pixels, but %s has %d of the format %s; make them agree",
			pixels, t.CountKey, buffer.Count, buffer.Image.Format()))
	}
	buffer.Count = pixels
}
