// c = a*b for row-major matrices: a is rows x depth and b is depth x columns.
// A work-group of SIDE x SIDE makes a TILE x TILE block of c, and each work-item
// keeps PATCH x PATCH of its sums in registers. Rows and columns are multiples
// of TILE, and depth is one of SLICE.
#define SIDE 8
#define PATCH 8
#define TILE (SIDE * PATCH)
#define SLICE 8

__kernel void gemm_tiled(__global float *c, __global const float *a, __global const float *b,
                         uint columns, uint depth)
{
    __local float a_slice[SLICE][TILE + 4]; // transposed; the padding spreads stores over the banks
    __local float b_slice[SLICE][TILE];
    const uint x = get_local_id(0), y = get_local_id(1), item = y * SIDE + x;
    const uint left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    float sums[PATCH][PATCH] = {{0.0f}};
    for (uint start = 0; start < depth; start += SLICE) {
        for (uint pass = 0; pass < SLICE * TILE / (SIDE * SIDE); pass++) {
            const uint i = pass * SIDE * SIDE + item;
            a_slice[i % SLICE][i / SLICE] = a[(top + i / SLICE) * depth + start + i % SLICE];
            b_slice[i / TILE][i % TILE] = b[(start + i / TILE) * columns + left + i % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < SLICE; k++) {
            float b_row[PATCH];
#pragma unroll
            for (uint j = 0; j < PATCH; j++)
                b_row[j] = b_slice[k][j * SIDE + x];
#pragma unroll
            for (uint i = 0; i < PATCH; i++) {
                const float factor = a_slice[k][i * SIDE + y];
#pragma unroll
                for (uint j = 0; j < PATCH; j++)
                    sums[i][j] += factor * b_row[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (uint i = 0; i < PATCH; i++) {
#pragma unroll
        for (uint j = 0; j < PATCH; j++)
            c[(top + i * SIDE + y) * columns + left + j * SIDE + x] = sums[i][j];
    }
}
