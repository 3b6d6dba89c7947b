package corpus

func init() { register("gemm_tiled", kernel{reference: gemmTiled}) }

func gemmTiled(v *view) {
	columns, depth := v.size("columns"), v.size("depth")
	sgemmProduct(output[float32](v, "c"), input[float32](v, "a"), input[float32](v, "b"), columns, depth)
}
