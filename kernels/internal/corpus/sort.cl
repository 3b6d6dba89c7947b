// A bitonic sort of a power of two of keys, one pair for each work-item. The
// merge that makes runs of `size` keys compares at strides from size / 2 down to
// 1. Strides within a tile, which is twice the local size, run in local memory.

// The lower index of a work-item's pair.
static inline uint lower(uint item, uint stride) { return 2 * item - (item & (stride - 1)); }

// Runs of `size` keys rise and fall in turn.
static inline uint2 ordered(uint a, uint b, uint index, uint size)
{
    const uint low = min(a, b), high = max(a, b);
    return (index & size) == 0 ? (uint2)(low, high) : (uint2)(high, low);
}

// The strides within a tile, of every merge from first_size to last_size. y may be x.
__kernel void sort_tiles(__global uint *y, __global const uint *x, __local uint *tile, uint first_size, uint last_size)
{
    const uint item = get_local_id(0), width = get_local_size(0);
    const uint base = get_group_id(0) * 2 * width;
    tile[item] = x[base + item];
    tile[width + item] = x[base + width + item];

    for (uint size = first_size; size <= last_size; size *= 2) {
        for (uint stride = min(size / 2, width); stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            const uint i = lower(item, stride);
            const uint2 pair = ordered(tile[i], tile[i + stride], base + i, size);
            tile[i] = pair.x;
            tile[i + stride] = pair.y;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    y[base + item] = tile[item];
    y[base + width + item] = tile[width + item];
}

// One stride that reaches across tiles.
__kernel void sort_across(__global uint *y, uint size, uint stride)
{
    const uint i = lower(get_global_id(0), stride);
    const uint2 pair = ordered(y[i], y[i + stride], i, size);
    y[i] = pair.x;
    y[i + stride] = pair.y;
}
