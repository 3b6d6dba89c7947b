// The time is in proportion to turns. With a mask of 0 the output is not, and
// no compiler can know that.
kernel void spin(global uint *out, uint turns, uint mask) {
    uint i = get_global_id(0), x = i;
#pragma unroll 1
    for (uint turn = 0; turn < turns; turn++)
        x = (x ^ (x >> 15)) * 0x9E3779B1u + turn;
    out[i] = i + (x & mask);
}
