package npyfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/text"
)

var (
	// rawExtensions mark files that are read as raw bytes, even if they look like text.
	rawExtensions  = []string{".bin", ".raw"}
	textExtensions = []string{".csv", ".tsv", ".txt", ".json", ".toml", ".yaml", ".yml", ".xml"}
	// packedExtensions belong to container formats, whose bytes are not a plain array.
	packedExtensions = []string{
		".npz", ".zip", ".gz", ".bz2", ".xz", ".zst", ".xls", ".xlsx", ".ods", ".mat", ".h5", ".hdf5", ".parquet",
		".pkl", ".pt", ".pth", ".safetensors", ".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".wav",
	}
)

const convertRemedy = "write the numbers with numpy.save or, if its very bytes are the data, name it *.bin"

// decodeRaw returns file, unless it is unlikely to be an array of t.
func decodeRaw(name string, file []byte, t spec.Type) ([]byte, error) {
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".npy":
		return nil, errFormat
	case len(file) == 0:
		return nil, errors.New("is empty; give at least one element")
	case slices.Contains(rawExtensions, extension):
	case slices.Contains(packedExtensions, extension):
		return nil, fmt.Errorf("is a %s file, which clgap does not unpack; %s", extension, convertRemedy)
	case slices.Contains(textExtensions, extension) || isText(file):
		return nil, fmt.Errorf("is text, which clgap does not read as numbers; %s", convertRemedy)
	}
	if len(file)%t.Size != 0 {
		return nil, fmt.Errorf(
			"has %d bytes, which is no multiple of the %d that a %s takes on the device, padding included; "+
				"change the buffer's type, or write the file again", len(file), t.Size, t.Name)
	}
	return file, nil
}

// isText reports whether file starts with printable characters, nearly all of them ASCII.
func isText(file []byte) bool {
	head, err := text.Decode(file[:min(len(file), 4096)])
	others := 0
	for _, r := range string(head) {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return false
		}
		if r > unicode.MaxASCII {
			others++
		}
	}
	return err == nil && others <= len(head)/20
}
