package compiler

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A prelude makes LLVM's preprocessor agree with the vendor's on the macros that a source asks about.
type prelude struct {
	// removals take away what only LLVM defines, and additions give what only the vendor's compiler does.
	removals, additions string
	added, removed      []string
	// others are macros that differ and are left so, since they tell which compiler or target this is.
	others []string
}

var (
	conditional = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:el)?if(?:n?def)?\b(?:.*\\\r?\n)*.*`)
	definition  = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)`)
	// reserved matches the names that a compiler may define, and constant those that code also uses outside an #if.
	reserved = regexp.MustCompile(`\b(?:_|cl_|CL_|cles_|FP_FAST_|POCL_)\w+`)
	constant = regexp.MustCompile(`\b(?:__[A-Z]|CL_DEVICE_)[A-Z0-9_]+\b`)
	// notAsked matches those that depend on the place or on the flags, or are no macros.
	notAsked = regexp.MustCompile(
		`^(?:_Pragma|__(?:FILE|LINE|DATE|TIME|COUNTER|VA_|FUNCTION|PRETTY|OPTIMIZE|NO_INLINE|has_|is_|attribute).*)$`)
	// ofTheDevice matches the macros that describe the device, and ofTheCompiler those that describe the compiler.
	ofTheDevice = regexp.MustCompile(
		`^(?:cl_|CL_|cles_|FP_FAST_|__opencl_c_|__OPENCL_VERSION__|__IMAGE_SUPPORT__|__EMBEDDED_PROFILE__)`)
	ofTheCompiler = regexp.MustCompile(`^__(?:clang|llvm|GNUC|VERSION|AMDGCN_WAVEFRONT)`)
	number        = regexp.MustCompile(`^\(?-?\d\w*\)?$`)
)

// askedMacros returns the names that a request's sources may expect a compiler to define, sorted.
func askedMacros(r build.Request) (names []string) {
	own := map[string]bool{}
	for text := range r.Source.Contents() {
		conditions := bytes.Join(conditional.FindAll(text, -1), []byte("\n"))
		for _, name := range append(reserved.FindAll(conditions, -1), constant.FindAll(text, -1)...) {
			names = append(names, string(name))
		}
		for _, m := range definition.FindAllSubmatch(text, -1) {
			own[string(m[1])] = !ofTheDevice.Match(m[1])
		}
	}
	for _, option := range r.Options() {
		if name, _, _ := strings.Cut(option, "="); strings.HasPrefix(name, "-D") || strings.HasPrefix(name, "-U") {
			own[name[2:]] = true
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return own[name] || notAsked.MatchString(name)
	})
}

// prelude compares the two compilers' macros. It asks nothing of either for a source that asks for no macro.
func (t *Toolchain) prelude(ctx context.Context, r build.Request) (prelude, error) {
	// Whole files are built as clang would build them, unless the vendor is compared too.
	if !kinds[t.table.Kind].upstream || r.Language() != spec.OpenCLC || r.Once && t.destination.vendor == nil {
		return prelude{}, nil
	}
	overrides := slices.DeleteFunc(r.Options(), func(o string) bool {
		return !reserved.MatchString(o[min(2, len(o)):])
	})
	return t.preludes.get(digest.Of(r.Source.FilesDigest(), r.Standard(), overrides), func() (p prelude, _ error) {
		names := askedMacros(r)
		if len(names) == 0 {
			return p, nil
		}
		vendor, err := t.destination.vendorToolchain(ctx)
		if err != nil {
			return p, err
		}
		theirs, err := vendor.macros(ctx, names, r.Standard())
		if theirs == nil {
			return p, err
		}
		ours, err := t.macros(ctx, names, r.Standard())
		for _, name := range names {
			if ours != nil {
				p.reconcile(name, theirs, ours)
			}
		}
		return p, err
	})
}

func (p *prelude) reconcile(name string, theirs, ours map[string]string) {
	want, wanted := theirs[name]
	has, present := ours[name]
	switch canTake := want == "" || number.MatchString(want); {
	case want == has && wanted == present:
	case ofTheDevice.MatchString(name) && !wanted:
		p.removals, p.removed = p.removals+"#undef "+name+"\n", append(p.removed, name)
	case canTake && (ofTheDevice.MatchString(name) || !present && !ofTheCompiler.MatchString(name)):
		p.additions += fmt.Sprintf("#undef %s\n#define %[1]s %s\n", name, want)
		p.added = append(p.added, name)
	default:
		p.others = append(p.others, name)
	}
}

// vendorToolchain returns the device's own compiler, even if the suite has no table for it.
func (d *Destination) vendorToolchain(ctx context.Context) (_ *Toolchain, err error) {
	d.vendorFound.Lock()
	defer d.vendorFound.Unlock()
	table := &spec.CompilerTable{Kind: spec.Vendor}
	if d.vendor == nil {
		if d.vendor, err = findVendor(ctx, d, table); err != nil {
			return nil, err
		}
	}
	return d.toolchain(table, "", d.vendor), nil
}

// witness is a macro that every compiler has, and so shows that one has printed its messages.
const witness = "__OPENCL_C_VERSION__"

// DriverStandard returns the option for the version of OpenCL C that the vendor's compiler takes
// when it is given none, or "" if it does not say. That should be 1.2, and PoCL's is 3.0.
func (d *Destination) DriverStandard(ctx context.Context) (option string, _ error) {
	vendor, err := d.vendorToolchain(ctx)
	if err != nil {
		return "", err
	}
	values, err := vendor.macros(ctx, nil, "")
	if version := values[witness]; len(version) == len("120") {
		option = "-cl-std=CL" + version[:1] + "." + version[1:2]
	}
	return option, err
}

var reported = regexp.MustCompile(`clgap_macro (\w+)=([^\n]*?);end`)

// macros returns the values of those of the names that the compiler defines, which it is made to
// print in its log. The map is nil if the compiler is absent or lacks the version of the language.
func (t *Toolchain) macros(ctx context.Context, names []string, standard string) (map[string]string, error) {
	text := []byte("#define CLGAP_QUOTE(x) #x\n#define CLGAP_VALUE(x) CLGAP_QUOTE(x)\n")
	for _, name := range append([]string{witness}, names...) {
		text = fmt.Appendf(text,
			"#ifdef %s\n#pragma message(\"clgap_macro \" \"%[1]s=\" CLGAP_VALUE(%[1]s) \";end\")\n#endif\n", name)
	}
	files := fstest.MapFS{"macros.cl": {Data: append(text, "#error that is all\n"...)}}
	var options []string
	if standard != "" {
		options = []string{"-cl-std=" + standard}
	}
	tree, err := source.Snapshot(files, "", []string{"macros.cl"}, options)
	if err != nil {
		return nil, err
	}
	request := build.Request{Source: tree, Timeout: time.Minute, OwnStandard: true}
	key := digest.Of("macros", build.Key(t.tools.Fingerprint().Local, request))
	values := map[string]string{}
	if t.cache.Get(key, &values) {
		return values, nil
	}
	out, err := t.tools.Build(ctx, request)
	if device.AsFault(err) == nil && err != nil {
		return nil, err
	}
	for _, m := range reported.FindAllStringSubmatch(out.Log, -1) {
		values[m[1]] = m[2]
	}
	if values[witness] == "" {
		return nil, nil
	}
	t.cache.Put(key, values)
	return values, nil
}

// buildAsVendor builds with the vendor's macros. If LLVM cannot build the branch that they
// select, it builds with its own after all, and warns that the two sides differ.
func (t *Toolchain) buildAsVendor(ctx context.Context, r build.Request) (out build.Output, warnings []string, _ error) {
	p, err := t.prelude(ctx, r)
	if err != nil {
		return out, nil, err
	}
	if len(p.others) > 0 {
		warnings = append(warnings, fmt.Sprintf("the source asks for %s, which LLVM and the vendor's compiler define "+
			"differently, so the two sides may have taken different branches", strings.Join(p.others, ", ")))
	}
	r.Prelude = p.removals + p.additions
	out, err = t.cached.Build(ctx, r)
	if r.Prelude == "" || !device.Ended(err, result.BuildFailed, result.Unsupported) {
		return out, warnings, err
	}
	names := p.added
	if r.Prelude = p.removals; len(names) == 0 {
		r.Prelude, names = "", p.removed
	}
	own, ownErr := t.cached.Build(ctx, r)
	if device.AsFault(ownErr) != nil {
		return out, warnings, err
	}
	return own, append(warnings, fmt.Sprintf("the two sides took different branches: LLVM cannot build the one that "+
		"the vendor's %s selects (%s)", strings.Join(names, ", "), device.AsFault(err).Summary())), ownErr
}
