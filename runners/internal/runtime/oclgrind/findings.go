package oclgrind

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const maxFindings = 5

var (
	heading = regexp.MustCompile(`(?m)^\S.*$`)
	address = regexp.MustCompile(` at (\w+ memory) address 0x[0-9a-f]+`)
	place   = regexp.MustCompile(`At line (\d+) \(column \d+\) of (.+):`)
	entity  = regexp.MustCompile(`(?i)entity: +(\S+)`)
)

// fault turns Oclgrind's log into a fault, or nil if it holds no finding. Many
// work-items repeat a finding, and only the first is kept. Each source location is
// written on an indented line of its own, as FILE:LINE.
func fault(log string) *device.Fault {
	if _, reason, found := strings.Cut(log, "OCLGRIND FATAL ERROR"); found {
		lines := strings.SplitN(reason+"\n\n", "\n", 3)
		return device.Faultf(result.Unsupported, "Oclgrind cannot execute this binary: %s", strings.TrimSpace(lines[1]))
	}
	var seen, findings []string
	bodies := heading.Split(log, -1)[1:]
	for i, title := range heading.FindAllString(log, -1) {
		title, body := address.ReplaceAllString(title, " in $1"), bodies[i]
		var places, items []string
		for _, m := range place.FindAllStringSubmatch(body, -1) {
			places = append(places, fmt.Sprintf("\n  %s:%s", m[2], m[1]))
		}
		for _, m := range entity.FindAllStringSubmatch(body, -1) {
			items = append(items, m[1])
		}
		places = slices.Compact(places)
		key := title + strings.Join(slices.Sorted(slices.Values(places)), "")
		if strings.HasPrefix(title, "Oclgrind: ") || slices.Contains(seen, key) {
			continue
		}
		if seen = append(seen, key); len(items) > 0 {
			title += ", first by " + strings.Join(items, " and ")
		}
		findings = append(findings, title+strings.Join(places, ""))
	}
	if len(findings) == 0 {
		return nil
	}
	return device.Faultf(result.Wrong, "%s", strings.Join(findings[:min(len(findings), maxFindings)], "\n"))
}
