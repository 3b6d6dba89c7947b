package configs

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/clgap/clgap/configs/internal/suitefile"
	"github.com/clgap/clgap/internal/spec"
)

// withKeys returns a valid kernel's table, and then keys from line 5 on.
func withKeys(keys string) string {
	return `[kernel.k]
source = "k.cl"
global = [1]
args = [{ name = "y", buffer = "float", count = 1, access = "out" }]
` + keys
}

// withArgument returns a kernel whose second argument, on line 8, has the keys.
func withArgument(keys string) string {
	return `[kernel.k]
source = "k.cl"
global = [1]
params = { P = [1, 0] }
args = [
  { name = "y", buffer = "float", count = 1, access = "out" },
  # a comment
  { ` + keys + ` },
]`
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || err.Error() != want {
		t.Errorf("\n got %v\nwant %s", err, want)
	}
}

func TestErrorsInAKernel(t *testing.T) {
	for _, test := range []struct {
		keys string
		line int
		want string
	}{
		{`locl = [1]`, 5, `unknown key "locl"; did you mean "local"?`},
		{`entry = "a-b"`, 5, `entry: "a-b" cannot name a function; set entry to the name of the __kernel function`},
		{`local = [1, 1]`, 5, `local: is 2-dimensional, but global is 1-dimensional; give both the same length`},
		{`offset = []`, 5, `offset: has 0 dimensions; give 1 to 3`},
		{`local = [0]`, 5, `local: 0 is too small; give at least 1`},
		{`local = ["5 / 2"]`, 5,
			`local: "5 / 2" is 2.5, which is not a whole number; ` +
				`use ceil, floor or roundup, or rule the case out with where`},
		{`local = [1e30]`, 5, `local: 1e+30 is more than any device can take; give at most 281474976710656`},
		{`local = [true]`, 5, `local: true is not a number; choose one with CONDITION ? 1 : 0`},
		{"params = { WG = [1] }\nlocal = [\n\n\"wg\"]", 8, `local: in "wg": unknown name "wg"; did you mean "WG"?`},
		{`params = { WG = [] }`, 5, `params.WG: the list is empty; give at least one value`},
		{"params.WG = [1,\n1]", 6, `params.WG: 1 is listed twice; remove one`},
		{"params.WG = [\n[1]]", 6, `params.WG: found a list; give a number, true, false or a string`},
		{`params.X = [1, nan]`, 5,
			`params.X: NaN is not finite; write the macro "NAN", "INFINITY" or "-INFINITY", in quotes`},
		{`params.X = [-inf]`, 5,
			`params.X: -Inf is not finite; write the macro "NAN", "INFINITY" or "-INFINITY", in quotes`},
		{`params.a-b = [1]`, 5, `params.a-b: "a-b" cannot be a name; use letters, digits and _, with no digit first`},
		{"params.n = [1]\nvars.n = 1", 6, `vars.n: n is in params too; remove one`},
		{`vars = { a = "b", b = "a + 1" }`, 5, `vars.a: depends on itself (a -> b -> a); give one of these a number`},
		{"vars.n = 1\nsizes.cpu.n = \"n / 2\"", 6,
			`sizes.cpu.n: depends on itself (n -> n); give one of these a number`},
		{"vars.rows = 1\nsizes.cpu.row = 2", 6, `sizes.cpu.row: overrides nothing in vars; did you mean "rows"?`},
		{`sizes.emulater = {}`, 5, `sizes: unknown key "emulater"; did you mean "emulator"?`},
		{"vars.n = 1\nsizes.cpu.n = 0\nlocal = [\"n\"]", 7,
			`local: "n" is 0, which is too small; give at least 1 (at sizes.cpu)`},
		{`where = ["1 + 1"]`, 5, `where: "1 + 1" is 2, which is neither true nor false; compare it with something`},
		{`timeout = { launch = 5 }`, 5,
			`timeout.launch: found 5; give a positive time with a unit, in quotes, such as "500ms", "10s" or "2m"`},
		{`timeout = "5s"`, 5, `timeout: found the string "5s"; give a table, such as { build = "2m", launch = "10s" }`},
		{`check = { rtol = -1 }`, 5, `check.rtol: found -1; give a finite number of at least 0`},
		{`check = { ulps = 1 }`, 5, `check: unknown key "ulps"; did you mean "ulp"?`},
		{`check = {}`, 5, `check: sets no bound; remove it for the default, or write { ulp = 0 } for an exact match`},
		{`options = ["-D'a"]`, 5, `options: in "-D'a": a ' is never closed; close it, or put a backslash before it`},
	} {
		_, err := load(t, withKeys(test.keys))
		wantError(t, err, fmt.Sprintf(`suite.toml:%d: kernel "k": %s`, test.line, test.want))
	}
}

func TestErrorsInAnArgument(t *testing.T) {
	for _, test := range []struct{ keys, want string }{
		{`buffer = "float", count = 4, acess = "in"`, `unknown key "acess"; did you mean "access"?`},
		{`buffer = "float", count = 4, access = "input"`, `access: unknown value "input"; did you mean "inout"?`},
		{`buffer = "float", count = 4, name = "y"`, `name: argument 1 is called "y" too; rename one`},
		{`buffer = "float", count = 4, local = "int"`,
			`local: the argument is a buffer already; keep one of the two keys`},
		{`count = 1`, `has no type; add buffer, scalar, local, image or sampler, such as buffer = "float"`},
		{`buffer = "flaot", count = 1`, `buffer: unknown type "flaot"; did you mean "float"?`},
		{`buffer = "struct ops::P", count = 1`, `buffer: unknown type "struct ops::P"; did you mean "struct P"?`},
		{`buffer = "float64", count = 1`, `buffer: unknown type "float64"; did you mean "double"?`},
		{`buffer = "float"`, `count: missing; give the number of elements, such as 1024 or "n"`},
		{`buffer = "float", count = 4, value = 1`, `value: a buffer has no such setting; did you mean "values"?`},
		{`buffer = "float", count = 4, access = "out", fill = 0`,
			`fill: an "out" buffer has no first content; remove this key, or set access = "inout"`},
		{`buffer = "float", count = 4, expect = [1]`,
			`expect: an "in" buffer is no output; remove this key, or set access = "out" or "inout"`},
		{`buffer = "int", count = 1, access = "out", check = { ulp = 1 }`,
			`check: integers are compared exactly; remove this key`},
		{`buffer = "float", count = 4, fill = "randon"`, `fill: unknown value "randon"; did you mean "random"?`},
		{`buffer = "float", count = 4, fill = "iota", min = 1`,
			`min: only a random fill has bounds; remove this key, or set fill = "random"`},
		{`buffer = "float", count = 4, fill = 1, values = [1]`,
			`fill: values gives the content already; remove one of the two`},
		{`buffer = "float", count = "P", min = 2, max = 1`, `min: 2 is above max, 1; swap them`},
		{`buffer = "ulong", count = 1, min = "0xffffffffffffffff", max = "0xfffffffffffffffe"`,
			`min: 18446744073709551615 is above max, 18446744073709551614; swap them`},
		{`buffer = "float", count = 4, max = inf`, `max: +Inf cannot bound a random fill; give a finite number`},
		{`buffer = "float", count = 4, values = [1, 2]`,
			`count: 4 differs from the 2 float elements in values; make them agree, or leave count out`},
		{`buffer = "float3", values = [1, 2, 3, 4]`,
			`values: holds 4 numbers; give 3 for each float3, and at least one element`},
		{`buffer = "int", access = "inout", values = [1, 2], expect = [1, 2, 3]`,
			`expect: has 3 elements, but values has 2; give both the same length`},
		{`buffer = "uchar", values = [256]`, `values: 256 does not fit uchar (0 to 255); change the value or the type`},
		{`buffer = "int2", values = [[1, 2], [3, 4]]`, `values: found a list; give a flat list of numbers`},
		{`scalar = "int", value = 1.5`, `value: 1.5 is not a whole number, as int needs; change the value or the type`},
		{`scalar = "int2", value = 1`, `value: wrong number of components (1); give 2 for int2`},
		{`scalar = "int"`, `value: missing; give a number or an expression, or a list of them for a vector`},
		{`buffer = "float", file = "none.npy"`,
			`file: cannot read "none.npy": no such file or directory; give a file's path, relative to the suite file`},
		{`buffer = "float", file = "big.npy"`,
			`file: "big.npy" has dtype >i2, but float needs float32; ` +
				`save it with astype("float32"), or change the buffer's type`},
		{`buffer = "short2", file = "big.npy"`,
			`file: "big.npy" holds 3 numbers; give 2 for each short2, and at least one element`},
		{`buffer = "short", file = "big.npy", count = 4`,
			`count: 4 differs from the 3 short elements in file; make them agree, or leave count out`},
		{`buffer = "uchar", file = "short.npy"`,
			`file: "short.npy" has 2 bytes of data where its shape needs 4; write it again`},
		{`buffer = "int", alias = "nothing"`, `alias: no buffer with memory of its own is called "nothing"; use y`},
		{`buffer = "int", null = true, count = 1`,
			`count: an alias or a null buffer has no memory of its own; remove this key`},
		{`buffer = "int", count = 1, offset = 4`,
			`offset: only an alias has an offset; add alias = "NAME" of the buffer that it points into`},
		{`scalar = "bytes", value = "abc"`,
			`value: found the string "abc"; give two hexadecimal digits for each byte, such as "0000803f"`},
		{`image = "2d", format = "rgba/float", size = [4]`,
			`size: a 2d image has 2 sides; give them as a list, the width first and an array's length last`},
		{`image = "2d", format = "rgba/flaot", size = [4, 4]`,
			`format: unknown channel type "flaot"; did you mean "float"?`},
		{`sampler = { addressing = "repeat" }`,
			`sampler.addressing: OpenCL repeats only normalized coordinates; set normalized = true`},
		{`buffer = "uchar", file = "damaged.npy"`, `file: "damaged.npy" is not a .npy file; write it with numpy.save`},
		{`buffer = "uchar", file = "fortran.npy"`,
			`file: "fortran.npy" is in Fortran order; ` +
				`save a.ravel("C") for rows first, or a.ravel("F") for columns first`},
	} {
		_, err := load(t, withArgument(test.keys))
		wantError(t, err, `suite.toml:8: kernel "k", argument 2: `+test.want)
	}
}

func TestErrorsElsewhere(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{``, `suite.toml: there is no kernel; add a [kernel.NAME] table`},
		{"\n[kernels.k]", `suite.toml:2: unknown key "kernels"; did you mean "kernel"?`},
		{"\n[kernel.k]",
			`suite.toml:2: kernel "k": source: missing; give the path of a source file, ` +
				`such as "saxpy.cl" or "saxpy.cu"`},
		{"[kernel.k]\r\n\r\nsource = \"x.cl\"",
			`suite.toml:3: kernel "k": source: cannot read "x.cl": no such file or directory; ` +
				`give a file's path, relative to the suite file`},
		{"[kernel.k]\nsource = \"k.cl\"\nglobal = [1]\n",
			`suite.toml:1: kernel "k": args: no buffer is an output, so nothing could be checked; ` +
				`give one access = "out" or "inout"`},
		{"[kernel.k]\nsource = \"k.cl\"\nglobal = [1]\n[[kernel.k.args]]\nlocal = \"int\"\ncount = 1\n" +
			"[[kernel.k.args]]\ncount = 1\nbuffer = 4",
			`suite.toml:9: kernel "k", argument 2: buffer: found 4; give a type in quotes, such as "float" or "uint4"`},
		{withKeys("global = [2]"), `suite.toml:5: not valid TOML: key global is already defined`},
		{withKeys("vars.n = 0xffffffffffffffff"),
			`suite.toml:5: not valid TOML: hexadecimal number is too large to fit in a 64-bit signed integer; ` +
				`write a large integer as a string, such as "0xffffffffffffffff"`},
		{withKeys(`[compiler.c]`),
			`suite.toml:5: compiler "c": kind: missing; give vendor, llvm, comgr, nvcc or binary, in quotes`},
		{withKeys("[compiler.c]\nkind = \"lvm\""),
			`suite.toml:6: compiler "c": kind: unknown value "lvm"; did you mean "llvm"?`},
		{withKeys("[compiler.vendor]\nclang = \"clang\""),
			`suite.toml:6: compiler "vendor": clang: kind "vendor" has no such setting; ` +
				`remove it, or set kind to llvm`},
		{withKeys("[compiler.llvm]\nflag = []"),
			`suite.toml:6: compiler "llvm": unknown key "flag"; did you mean "flags"?`},
		{withKeys("[compiler.llvm]\nlibrary = \"cuda\""),
			`suite.toml:6: compiler "llvm": library: unknown value "cuda"; ` +
				`use rocm, libclc, libclc+libdevice, native or native+libdevice`},
		{withKeys("[compiler.llvm]\ncode_object_version = 3"),
			`suite.toml:6: compiler "llvm": code_object_version: found 3; give 4, 5 or 6`},
		{withKeys("[compiler.llvm.sweep]\na = [\"-O2\", \" -O2\"]"),
			`suite.toml:6: compiler "llvm": sweep.a: "-O2" is listed twice; remove one`},
		{withKeys("[compiler.llvm.sweep]\na = []"),
			`suite.toml:6: compiler "llvm": sweep.a: the list is empty; ` +
				`give at least one choice, where "" adds no flag`},
	} {
		_, err := load(t, test.text)
		wantError(t, err, test.want)
	}
}

func TestBindErrorsNameTheCase(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{
			withArgument(`local = "int", count = "P * 2"`),
			`suite.toml:8: kernel "k", argument 2: count: "P * 2" is 0, which is too small; give at least 1 (at P=0)`,
		},
		{
			withKeys("params.P = [0]\nvars.q = '1 / P'\nwhere = ['q > 0']"),
			`suite.toml:6: kernel "k": vars.q: in "1 / P": division by zero; ` +
				`change the divisor, or rule the case out with where (at P=0)`,
		},
	} {
		_, err := Case(mustLoad(t, test.text).Kernels[0], spec.GPU, []any{int64(0)})
		wantError(t, err, test.want)
	}
}

// A reader goes on after its first error, so it must bear any value anywhere.
func TestAnyValueAtAnyKeyLoadsOrGivesALocatedError(t *testing.T) {
	text := fullSuite + `[kernel.data]
source = "k.cl"
global = [1]
args = [{ buffer = "short", access = "inout", file = "big.npy", expect = [1, 2, 3] }, { buffer = "int", values = [1] }]`
	mustLoad(t, text)
	located := regexp.MustCompile(`^suite\.toml:[1-9]\d*: `)
	assignment := regexp.MustCompile(`= ("[^"]*"|[-\d._e]+|\[[^\[\]\n]*\]|\{[^{}\[\n]*\})`)
	values := []string{`""`, `"?"`, "-1", "-nan", "true", "[]", "[[]]", "[{}]", "{}", "{ a = [] }", "2000-01-01"}
	for _, at := range assignment.FindAllStringSubmatchIndex(text, -1) {
		for _, value := range values {
			changed := text[:at[2]] + value + text[at[3]:]
			_, err := suitefile.Read("suite.toml", ".", []byte(changed))
			if err != nil && !located.MatchString(err.Error()) {
				t.Errorf("%s for %s: %v", value, text[at[2]:at[3]], err)
			}
		}
	}
}
