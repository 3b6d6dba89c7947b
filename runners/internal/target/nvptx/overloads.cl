// The macros in which native.cl is written. That file is built twice: for the
// scalar functions, and with VECTORS for the vector ones. Kept apart, a vector function
// is a few calls until a kernel uses it, so the bitcode is small and quick to link.

#define BUILTIN __attribute__((overloadable, always_inline))

#ifdef VECTORS

// Each width, with the width and name of its two parts.
#define WIDTHS(each, ...)                                                                  \
  each(2, , x, , y, __VA_ARGS__) each(3, 2, xy, , z, __VA_ARGS__) each(4, 2, lo, 2, hi, __VA_ARGS__) \
  each(8, 4, lo, 4, hi, __VA_ARGS__) each(16, 8, lo, 8, hi, __VA_ARGS__)

#define SPLIT1(n, i, p, j, q, R, name, X) \
  BUILTIN R##n name(X##n a) { return (R##n)(name(a.p), name(a.q)); }
#define SPLIT2(n, i, p, j, q, X, name, Y) \
  BUILTIN X##n name(X##n a, Y##n b) { return (X##n)(name(a.p, b.p), name(a.q, b.q)); }
#define SPLIT3(n, i, p, j, q, X, name) \
  BUILTIN X##n name(X##n a, X##n b, X##n c) { return (X##n)(name(a.p, b.p, c.p), name(a.q, b.q, c.q)); }
#define SPLIT_OUT(n, i, p, j, q, X, name, Y, space)   \
  BUILTIN X##n name(X##n a, space Y##n *out) {        \
    Y##i first;                                       \
    Y##j second;                                      \
    X##n value = (X##n)(name(a.p, &first), name(a.q, &second)); \
    *out = (Y##n)(first, second);                     \
    return value;                                     \
  }
#define SPREAD(n, i, p, j, q, X, name, Y) \
  BUILTIN X##n name(X##n a, Y b) { return name(a, (Y##n)(b)); }

#define UNARY_TO(R, name, X, ...) BUILTIN R name(X); WIDTHS(SPLIT1, R, name, X)
#define BINARY_WITH(X, name, Y, ...) BUILTIN X name(X, Y); WIDTHS(SPLIT2, X, name, Y)
#define TERNARY(X, name, ...) BUILTIN X name(X, X, X); WIDTHS(SPLIT3, X, name)
#define OUT_IN(space, X, name, Y, ...) BUILTIN X name(X, space Y *); WIDTHS(SPLIT_OUT, X, name, Y, space)
#define SCALAR_SECOND(X, name, Y) WIDTHS(SPREAD, X, name, Y)

#else

#define UNARY_TO(R, name, X, ...) BUILTIN R name(X x) { return __VA_ARGS__; }
#define BINARY_WITH(X, name, Y, ...) BUILTIN X name(X x, Y y) { return __VA_ARGS__; }
#define TERNARY(X, name, ...) BUILTIN X name(X x, X y, X z) { return __VA_ARGS__; }
#define OUT_IN(space, X, name, Y, ...) \
  BUILTIN X name(X x, space Y *out) { Y second; X value = __VA_ARGS__; *out = second; return value; }
#define SCALAR_SECOND(X, name, Y)

#endif

// The last argument is the result, in terms of x, y and z. TWO_RESULTS also sets second.
#define UNARY(X, name, ...) UNARY_TO(X, name, X, __VA_ARGS__)
#define BINARY(X, name, ...) BINARY_WITH(X, name, X, __VA_ARGS__)
#define TWO_RESULTS(...) OUT_IN(private, __VA_ARGS__) OUT_IN(global, __VA_ARGS__) OUT_IN(local, __VA_ARGS__)
