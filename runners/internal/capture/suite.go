package capture

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/intercept"
)

// A suite is the text of the suite file as it grows, and the files that it names.
type suite struct {
	out           *folder
	text          strings.Builder
	kernels, keys int
	pieces        map[piece]bool
	sources       map[*intercept.Build]string
	size          limit.Bytes // of the sources
}

func newSuite(command []string, out *folder) *suite {
	s := &suite{out: out, pieces: map[piece]bool{}, sources: map[*intercept.Build]string{}}
	fmt.Fprintf(&s.text, "# Written by clgap capture, from: %s\n# Each kernel has one real launch. "+
		"Its inputs are the program's, and so is its right answer.\n",
		wording.Shorten(wording.Line(wording.Shell(command...)), 400))
	return s
}

// add writes a subject's case as a kernel's table. One whose replay failed becomes a comment.
func (s *suite) add(sub *subject, c *spec.Case) error {
	row, args := &sub.row, c.Steps[0].Args
	keys := 14 + 8*len(args)
	if s.kernels == limit.Kernels || s.keys+keys > limit.Keys || len(args) > limit.Arguments ||
		limit.Bytes(s.text.Len()) > limit.SuiteFile/2 {
		row.Reason = "a suite has no room for it beside the kernels that take more time; choose it with --kernel"
		return nil
	}
	table, err := s.table(sub, c)
	if err != nil {
		return fmt.Errorf("cannot write the capture: %w", err)
	}
	fmt.Fprintf(&s.text, "\n# %s on %s. This is launch %d, which took %s.\n",
		launches(row.Launches), wording.Line(row.Device), row.Launch,
		wording.Time(float64(sub.kept.time)))
	if row.Captured = row.Reason == ""; row.Captured {
		s.kernels, s.keys = s.kernels+1, s.keys+keys
		s.text.WriteString(table)
		return nil
	}
	fmt.Fprintf(&s.text, "# It is left out: %s\n", wording.Line(row.Reason))
	for line := range strings.Lines(table) {
		s.text.WriteString("# " + line)
	}
	return nil
}

func (s *suite) table(sub *subject, c *spec.Case) (string, error) {
	bundle, step := sub.Build.Bundle, &c.Steps[0]
	if s.sources[sub.Build] == "" {
		s.sources[sub.Build], s.size = sourcesDir+"/"+digest.Of(bundle)[:8], s.size+limit.Bytes(bundle.Size())
		if err := bundle.Write(filepath.Join(s.out.draft, s.sources[sub.Build])); err != nil {
			return "", err
		}
	}
	var b strings.Builder
	set := func(needed bool, key, value string) {
		if needed {
			fmt.Fprintf(&b, "%s = %s\n", key, value)
		}
	}
	sources, options := bundle.In(s.sources[sub.Build])
	fmt.Fprintf(&b, "[kernel.%s]\n", wording.TOMLKey(c.Kernel.Name))
	set(len(sources) == 1, "source", wording.TOML(sources[0]))
	set(len(sources) > 1, "source", wording.TOMLList(sources, wording.TOML)+"\nlink = true")
	set(step.Entry != c.Kernel.Name, "entry", wording.TOML(step.Entry))
	set(len(options) > 0, "options",
		wording.TOMLList(options, func(option string) string { return wording.TOML(wording.Shell(option)) }))
	set(c.Kernel.Unrepeatable, "unrepeatable", "true # its replay under the driver's own compiler gave another output")
	set(true, "share", fmt.Sprintf("%.6f", max(sub.row.Share, 1e-6)))
	varying := sub.Tally.Varying(step)
	set(varying != nil, "varies", wording.TOMLList(varying, wording.TOML)+" # from launch to launch")
	timeout := c.Kernel.Timeout
	set(timeout.Build > spec.DefaultBuildTimeout, "timeout.build", seconds(timeout.Build))
	set(timeout.Launch > spec.DefaultLaunchTimeout, "timeout.launch", seconds(timeout.Launch))
	set(true, "global", wording.TOMLList(step.Global, strconv.Itoa))
	set(step.Local != nil, "local", wording.TOMLList(step.Local, strconv.Itoa))
	set(step.Offset != nil, "offset", wording.TOMLList(step.Offset, strconv.Itoa))
	b.WriteString("args = [\n")
	for _, arg := range step.Args {
		keys, err := s.argument(arg, c)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&b, "  { name = %s, %s },\n", wording.TOML(arg.Name), keys)
	}
	return b.String() + "]\n", nil
}

func seconds(d time.Duration) string { return wording.TOML(d.Round(time.Second).String()) }

// argument returns an argument's keys but for its name.
func (s *suite) argument(arg spec.Arg, c *spec.Case) (string, error) {
	typed := fmt.Sprintf("%s = %s", arg.Kind, wording.TOML(arg.Type.Name))
	switch {
	case arg.Kind == spec.SamplerArg:
		return fmt.Sprintf("sampler = { normalized = %t, addressing = %q, filter = %q }",
			arg.Sampler.Normalized, arg.Sampler.Addressing, arg.Sampler.Filter), nil
	case arg.Kind == spec.LocalArg:
		return fmt.Sprintf("%s, count = %d", typed, arg.Count), nil
	case arg.Kind == spec.ScalarArg:
		if value, ok := numbers(arg); ok {
			return typed + ", value = " + value, nil
		}
		return fmt.Sprintf("scalar = %q, value = %q", spec.RawBytes, hex.EncodeToString(arg.Value)), nil
	case arg.Null:
		return typed + ", null = true", nil
	}
	buffer := &c.Buffers[arg.Buffer]
	switch image := buffer.Image; {
	case buffer.Name != arg.Name && arg.Offset > 0:
		return fmt.Sprintf("%s, alias = %s, offset = %d", typed, wording.TOML(buffer.Name), arg.Offset), nil
	case buffer.Name != arg.Name:
		return typed + ", alias = " + wording.TOML(buffer.Name), nil
	case image != nil:
		typed = fmt.Sprintf("image = %q, format = %q, size = %s",
			image.Shape, image.Format(), wording.TOMLList(image.Size, strconv.Itoa))
	default:
		typed += fmt.Sprintf(", count = %d", buffer.Count)
	}
	content, err := s.content(buffer)
	return typed + content, err
}

// content returns the keys for what a buffer holds before and after the launch.
func (s *suite) content(b *spec.Buffer) (keys string, _ error) {
	input := pieceOf(b.Fill.Data)
	if s.pieces[input], keys = true, ", fill = 0"; input.file != "" {
		keys = ", file = " + wording.TOML(input.file)
	}
	if err := s.out.store(input, b.Fill.Data); err != nil || !b.Access.IsOutput() {
		return keys, err
	}
	if keys = `, access = "inout"` + keys; !b.Check.Default {
		keys += ", check = { ulp = 0 }"
	}
	answer := pieceOf(b.Expect)
	if answer.file == "" { // a sparse file takes no room
		answer.file = fmt.Sprintf("%s/zeros-%d.bin", dataDir, answer.size)
		path := filepath.Join(s.out.draft, answer.file)
		err := errors.Join(os.WriteFile(path, nil, 0o666), os.Truncate(path, int64(answer.size)))
		return keys + ", expect = " + wording.TOML(answer.file), err
	}
	s.pieces[answer] = true
	return keys + ", expect = " + wording.TOML(answer.file), s.out.store(answer, b.Expect)
}

// numbers writes a scalar's components, and reports whether they read back as the same bits.
func numbers(arg spec.Arg) (text string, exact bool) {
	exact = len(arg.Type.Components) > 0
	text = wording.TOMLList(arg.Type.Components, func(c spec.Component) string {
		bits := c.Scalar.Load(arg.Value[c.Offset:])
		number := c.Scalar.Format(bits)
		if !c.Scalar.IsFloat() {
			if c.Scalar == spec.ULong && bits > math.MaxInt64 { // more than TOML's integers hold
				return strconv.Quote(number)
			}
			return number
		}
		value, _ := strconv.ParseFloat(number, 64) // Format writes what this reads
		exact = exact && c.Scalar.FloatBits(value) == bits && !math.IsNaN(value)
		if !strings.ContainsAny(number, ".eI") {
			number += ".0"
		}
		return strings.ToLower(number)
	})
	if len(arg.Type.Components) == 1 {
		text = strings.Trim(text, "[]")
	}
	return text, exact
}

// save publishes the suite with its summary, unless it has no table.
func (s *suite) save(report *Report) error {
	if len(s.sources) == 0 {
		if exists(s.out.dir, summaryFile) {
			report.earlier = s.out.dir
		}
		return nil
	}
	s.out.keepOnly(s.pieces)
	for p := range s.pieces {
		s.size += p.onDisk()
	}
	report.Suite, report.Bytes = filepath.Join(s.out.dir, suiteFile), s.size
	var summary bytes.Buffer
	err := errors.Join(wording.WriteJSON(&summary, report),
		os.WriteFile(filepath.Join(s.out.draft, summaryFile), summary.Bytes(), 0o666),
		os.WriteFile(filepath.Join(s.out.draft, suiteFile), []byte(s.text.String()), 0o666))
	if err == nil {
		report.earlier, err = s.out.publish()
	}
	if err != nil {
		return fmt.Errorf("cannot write the capture: %w", err)
	}
	return nil
}
