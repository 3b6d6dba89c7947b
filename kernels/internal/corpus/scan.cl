// An inclusive prefix sum in three launches: scan_totals sums each work-group's
// span, scan runs over those totals as one group, and then over the data. Counts
// and spans are in vectors of four. The local size is a power of two, and `tree`
// holds twice as many elements.

__kernel void scan_totals(__global uint *totals, __global const uint *x, __local uint *tree, uint span)
{
    const uint item = get_local_id(0), width = get_local_size(0), group = get_group_id(0);
    uint4 sum = (uint4)(0);
    for (uint i = item; i < span; i += width)
        sum += ((__global const uint4 *)x)[group * span + i];
    tree[item] = sum.x + sum.y + sum.z + sum.w;

    for (uint active = width / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            tree[item] += tree[item + active];
    }
    if (item == 0)
        totals[group] = tree[0];
}

// Each group but the first goes on from running[group - 1], the sum of all
// earlier spans.
__kernel void scan(__global uint *y, __global const uint *x, __global const uint *running, __local uint *tree,
                   uint span)
{
    const uint item = get_local_id(0), width = get_local_size(0), group = get_group_id(0);
    uint carry = group > 0 ? running[group - 1] : 0;
    tree[item] = 0; // what lies before the tile, so that the steps need no branch

    for (uint start = 0; start < span; start += width) {
        const uint i = start + item;
        uint4 own = i < span ? ((__global const uint4 *)x)[group * span + i] : (uint4)(0);
        own.y += own.x, own.z += own.y, own.w += own.z;

        uint sum = own.w;
        for (uint reach = 1; reach < width; reach *= 2) {
            tree[width + item] = sum;
            barrier(CLK_LOCAL_MEM_FENCE);
            sum += tree[width + item - reach];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (i < span)
            ((__global uint4 *)y)[group * span + i] = own + (carry + sum - own.w);

        tree[width + item] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        carry += tree[2 * width - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
