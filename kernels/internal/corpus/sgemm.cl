// c = a*b for row-major n x n matrices, through tiles in local memory.
// A work-group is TILE x TILE, and n is a multiple of TILE.
#define TILE 16

__kernel void sgemm(__global float *c, __global const float *a, __global const float *b, uint n)
{
    __local float a_tile[TILE][TILE];
    __local float b_tile[TILE][TILE];
    const uint x = get_local_id(0), y = get_local_id(1);
    const uint column = get_global_id(0), row = get_global_id(1);

    float sum = 0.0f;
    for (uint start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
