// The first pass of a dot product: each work-group reduces its own block of
// per_item * local size elements to one sum. The local size is a power of two.
__kernel void reduction(__global float *sums, __global const float *x, __global const float *y,
                        __local float *tree, uint per_item)
{
    const uint item = get_local_id(0), width = get_local_size(0);
    const uint first = get_group_id(0) * width * per_item + item;

    float sum = 0.0f;
    for (uint i = 0; i < per_item; i++)
        sum += x[first + i * width] * y[first + i * width];
    tree[item] = sum;

    for (uint active = width / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            tree[item] += tree[item + active];
    }
    if (item == 0)
        sums[get_group_id(0)] = tree[0];
}
