package device

import (
	"os"
	"path/filepath"
	"strings"
)

// AMDCards returns the PCI address of each of AMD's graphics cards and
// accelerators, whether or not a driver serves it. root is "/" outside tests.
func AMDCards(root string) (addresses []string) {
	const amd, display, accelerator = "0x1002", "0x03", "0x12"
	dir := filepath.Join(root, "sys/bus/pci/devices")
	entries, _ := os.ReadDir(dir) // a container may have no sysfs
	for _, entry := range entries {
		starts := func(file, prefix string) bool {
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name(), file))
			return strings.HasPrefix(string(text), prefix)
		}
		if starts("vendor", amd) && (starts("class", display) || starts("class", accelerator)) {
			addresses = append(addresses, entry.Name())
		}
	}
	return addresses
}
