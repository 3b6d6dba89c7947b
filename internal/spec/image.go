package spec

import (
	"slices"
	"strconv"
	"strings"
)

// An Image says how kernels see a buffer's elements as pixels. The pixels lie
// without gaps, row after row and slice after slice.
type Image struct {
	Shape, Order, Channel string // keys of ImageShapes, ChannelOrders and ChannelTypes
	Size                  []int
}

// A Sampler says how a kernel reads an image.
type Sampler struct {
	Normalized         bool
	Addressing, Filter string // keys of AddressingModes and FilterModes
}

// Constants gives OpenCL's number for each word that a suite may use in some place.
type Constants map[string]uint32

// The words for images and samplers.
var (
	ImageShapes = Constants{
		"2d": 0x10F1, "3d": 0x10F2, "2d_array": 0x10F3, "1d": 0x10F4, "1d_array": 0x10F5, "1d_buffer": 0x10F6,
	}
	ChannelOrders = Constants{
		"r": 0x10B0, "a": 0x10B1, "rg": 0x10B2, "ra": 0x10B3, "rgba": 0x10B5, "bgra": 0x10B6, "argb": 0x10B7,
		"intensity": 0x10B8, "luminance": 0x10B9, "depth": 0x10BD, "srgba": 0x10C1, "sbgra": 0x10C2, "abgr": 0x10C3,
	}
	ChannelTypes = Constants{
		"snorm_int8": 0x10D0, "snorm_int16": 0x10D1, "unorm_int8": 0x10D2, "unorm_int16": 0x10D3,
		"signed_int8": 0x10D7, "signed_int16": 0x10D8, "signed_int32": 0x10D9,
		"unsigned_int8": 0x10DA, "unsigned_int16": 0x10DB, "unsigned_int32": 0x10DC,
		"half_float": 0x10DD, "float": 0x10DE,
	}
	AddressingModes = Constants{
		"none": 0x1130, "clamp_to_edge": 0x1131, "clamp": 0x1132, "repeat": 0x1133, "mirrored_repeat": 0x1134,
	}
	FilterModes = Constants{"nearest": 0x1140, "linear": 0x1141}
)

// Words returns the words in the order of their numbers.
func (c Constants) Words() (words []string) {
	for word := range c {
		words = append(words, word)
	}
	slices.SortFunc(words, func(a, b string) int { return int(c[a]) - int(c[b]) })
	return words
}

// Word returns the word for a number, or "".
func (c Constants) Word(number uint32) string {
	for word, n := range c {
		if n == number {
			return word
		}
	}
	return ""
}

// Sides returns how many numbers the size of an image has. An array's length is the last.
func (i *Image) Sides() int {
	if strings.HasSuffix(i.Shape, "_array") {
		return int(i.Shape[0]-'0') + 1
	}
	return int(i.Shape[0] - '0')
}

// Format returns the image's format as a suite writes it.
func (i *Image) Format() string { return i.Order + "/" + i.Channel }

// IsNormalized reports whether kernels see the stored integers as fractions.
func (i *Image) IsNormalized() bool { return strings.Contains(i.Channel, "norm") }

var (
	storedAs = map[string]Scalar{
		"snorm_int8": Char, "snorm_int16": Short, "unorm_int8": UChar, "unorm_int16": UShort,
		"signed_int8": Char, "signed_int16": Short, "signed_int32": Int,
		"unsigned_int8": UChar, "unsigned_int16": UShort, "unsigned_int32": UInt, "half_float": Half, "float": Float,
	}
	channels = map[string]int{"rg": 2, "ra": 2, "rgba": 4, "bgra": 4, "argb": 4, "abgr": 4, "srgba": 4, "sbgra": 4}
)

// Pixel returns the type in which one pixel is stored.
func (i *Image) Pixel() Type {
	name := string(storedAs[i.Channel])
	if n := channels[i.Order]; n > 0 {
		name += strconv.Itoa(n)
	}
	t, _ := ParseType(name) // every name that the tables give is a type
	return t
}
