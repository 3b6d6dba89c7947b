// The number of Collatz steps from first + id down to 1, and the highest value
// on the way. Neighbours leave both loops at different times. No start below
// 2^32 climbs past 64 bits.
__kernel void collatz(__global uint *lengths, __global ulong *peaks, uint first)
{
    const uint item = get_global_id(0);
    ulong x = first + item, peak = x;
    uint steps = 0;
    while (x > 1) {
        if (x & 1) {
            x = 3 * x + 1;
            peak = max(peak, x);
            steps++;
        }
        do {
            x >>= 1;
            steps++;
        } while ((x & 1) == 0);
    }
    lengths[item] = steps;
    peaks[item] = peak;
}
