// Adds to each of 256 bins how often its byte occurs in `count` vectors. Each
// work-group counts in local memory, and then adds its counts to the whole.
#define BINS 256

static inline void count_bytes(__local uint *counts, uint word)
{
    for (uint shift = 0; shift < 32; shift += 8)
        atomic_inc(&counts[word >> shift & 255]);
}

__kernel void histogram(__global uint *bins, __global const uint4 *data, uint count)
{
    __local uint counts[BINS];
    const uint item = get_local_id(0), width = get_local_size(0);
    for (uint bin = item; bin < BINS; bin += width)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
        const uint4 words = data[i];
        count_bytes(counts, words.x);
        count_bytes(counts, words.y);
        count_bytes(counts, words.z);
        count_bytes(counts, words.w);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = item; bin < BINS; bin += width)
        atomic_add(&bins[bin], counts[bin]);
}
