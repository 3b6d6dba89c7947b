// The transpose of a row-major matrix of any size. Tiles turn in local memory, so
// that both reads and writes run along rows. A work-group is TILE x BAND.
#define TILE 32
#define BAND 8

__kernel void transpose(__global float *turned, __global const float *matrix, uint rows, uint columns)
{
    __local float tile[TILE][TILE + 1]; // the padding spreads a column over the banks
    const uint x = get_local_id(0), y = get_local_id(1);
    const uint left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    for (uint i = 0; i < TILE; i += BAND)
        if (top + y + i < rows && left + x < columns)
            tile[y + i][x] = matrix[(top + y + i) * columns + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < TILE; i += BAND)
        if (left + y + i < columns && top + x < rows)
            turned[(left + y + i) * rows + top + x] = tile[x][y + i];
}
