// The discrete Fourier transform of POINTS complex numbers a work-group, by
// Stockham's radix-4 passes through local memory, which need no bit reversal.
// A work-group has QUARTER work-items, one for each butterfly of a pass.
#define POINTS 1024
#define QUARTER (POINTS / 4)

static float2 turned(float2 z, float angle)
{
    const float c = cos(angle), s = sin(angle);
    return (float2)(z.x * c - z.y * s, z.x * s + z.y * c);
}

__kernel void fft(__global float2 *spectrum, __global const float2 *signal)
{
    __local float2 points[POINTS];
    const uint item = get_local_id(0), first = get_group_id(0) * POINTS + item;

    float2 a = signal[first], b = signal[first + QUARTER];
    float2 c = signal[first + 2 * QUARTER], d = signal[first + 3 * QUARTER];

    // A pass joins transforms of length `span`, four at a time.
    float step = -M_PI_2_F;
    for (uint span = 1; span < POINTS; span *= 4, step *= 0.25f) {
        const uint k = item & (span - 1), to = 4 * (item - k) + k;
        b = turned(b, step * k);
        c = turned(c, step * (2 * k));
        d = turned(d, step * (3 * k));

        const float2 even_sum = a + c, even_gap = a - c, odd_sum = b + d;
        const float2 odd_gap = (float2)(b.y - d.y, d.x - b.x); // times -i
        points[to] = even_sum + odd_sum;
        points[to + span] = even_gap + odd_gap;
        points[to + 2 * span] = even_sum - odd_sum;
        points[to + 3 * span] = even_gap - odd_gap;
        barrier(CLK_LOCAL_MEM_FENCE);
        a = points[item];
        b = points[item + QUARTER];
        c = points[item + 2 * QUARTER];
        d = points[item + 3 * QUARTER];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    spectrum[first] = a;
    spectrum[first + QUARTER] = b;
    spectrum[first + 2 * QUARTER] = c;
    spectrum[first + 3 * QUARTER] = d;
}
