// The means of four mixes of builtin functions along a short line from each point
// (x, y), so that the library, and not memory, sets the time. x is positive.
__kernel void transcendental(__global float4 *means, __global const float *x, __global const float *y, uint samples)
{
    const size_t i = get_global_id(0);
    const float first_u = x[i], first_v = y[i];

    float4 sum = (float4)(0.0f);
    for (uint sample = 0; sample < samples; sample++) {
        const float u = first_u + 0.125f * sample, v = first_v - 0.125f * sample;
        sum.x += sin(u) * cos(v) + atan2(v, u);
        sum.y += pow(u, v) + exp2(v);
        sum.z += tanh(u) + erf(v);
        sum.w += log2(u) + cbrt(v);
    }
    means[i] = sum * (1.0f / samples);
}
