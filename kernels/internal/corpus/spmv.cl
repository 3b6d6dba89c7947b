// y = A*x for a sparse matrix in compressed rows: the entries of row r are those
// from starts[r] up to starts[r + 1]. A work-item takes a row, so neighbours loop
// for different lengths and gather from different places.
__kernel void spmv(__global float *y, __global const uint *starts, __global const uint *columns,
                   __global const float *values, __global const float *x)
{
    const size_t row = get_global_id(0);
    const uint end = starts[row + 1];

    float sum = 0.0f;
    for (uint i = starts[row]; i < end; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
