// The softmax of each row of a matrix, a work-group to a row. The row's peak is
// taken off first, so that exp cannot overflow. The local size is a power of two.

// The greatest or the sum of the work-group's values, for every work-item.
static float across_group(float value, bool greatest, __local float *tree)
{
    const uint item = get_local_id(0);
    tree[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint active = get_local_size(0) / 2; active > 0; active /= 2) {
        if (item < active) {
            const float a = tree[item], b = tree[item + active];
            tree[item] = greatest ? fmax(a, b) : a + b;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return tree[0];
}

__kernel void softmax(__global float *shares, __global const float *logits, __local float *peaks,
                      __local float *sums, uint columns)
{
    const uint item = get_local_id(0), width = get_local_size(0);
    logits += get_group_id(0) * columns;
    shares += get_group_id(0) * columns;

    float peak = -INFINITY;
    for (uint i = item; i < columns; i += width)
        peak = fmax(peak, logits[i]);
    peak = across_group(peak, true, peaks);

    float sum = 0.0f;
    for (uint i = item; i < columns; i += width)
        sum += exp(logits[i] - peak);
    const float scale = 1.0f / across_group(sum, false, sums);

    for (uint i = item; i < columns; i += width)
        shares[i] = exp(logits[i] - peak) * scale;
}
