// The pull of the first `sources` bodies on every body. A body is its position
// and mass; a result is its acceleration and the depth of its potential.
// Sources pass through local memory, and are a multiple of the local size.
__kernel void nbody(__global float4 *field, __global const float4 *bodies, __local float4 *tile,
                    uint sources, float softening2, float gravity)
{
    const uint item = get_local_id(0), width = get_local_size(0);
    const float4 self = bodies[get_global_id(0)];

    float4 sum = (float4)(0.0f);
    for (uint start = 0; start < sources; start += width) {
        tile[item] = bodies[start + item];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < width; j++) {
            const float4 other = tile[j];
            const float3 d = other.xyz - self.xyz;
            const float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening2);
            const float potential = other.w * inverse;
            sum.xyz += d * (potential * inverse * inverse);
            sum.w += potential;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    field[get_global_id(0)] = gravity * sum;
}
