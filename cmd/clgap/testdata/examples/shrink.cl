kernel void shrink(write_only image2d_t small, read_only image2d_t large, sampler_t how) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(small, at, read_imagef(large, how, convert_float2(2 * at + 1)));
}
