// A loop, a division and a call: enough to take a flag through most passes.
__kernel void probe(__global float *x, uint n)
{
    for (uint i = get_global_id(0); i < n; i += 64)
        x[i] = 1.0f / x[i];
}
