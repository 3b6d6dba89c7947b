// One explicit step of the heat equation on an nx x ny x nz grid, by a 7-point
// stencil. The walls are insulated: a cell stands in for its missing neighbour.
// A work-item climbs through `planes` cells, and carries its column in registers.
__kernel void stencil3d(__global float *next, __global const float *heat, int nx, int ny, int nz, int planes,
                        float along_x, float along_y, float along_z)
{
    const int x = get_global_id(0), y = get_global_id(1), first = get_global_id(2) * planes;
    const int area = nx * ny;
    const int west = x > 0 ? -1 : 0, east = x < nx - 1 ? 1 : 0;
    const int south = y > 0 ? -nx : 0, north = y < ny - 1 ? nx : 0;
    const float kept = 1.0f - 2.0f * (along_x + along_y + along_z);

    int i = first * area + y * nx + x;
    float here = heat[i], below = heat[first > 0 ? i - area : i];
    for (int z = first; z < first + planes; z++, i += area) {
        const float above = heat[z < nz - 1 ? i + area : i];
        next[i] = kept * here + along_x * (heat[i + west] + heat[i + east]) +
                  along_y * (heat[i + south] + heat[i + north]) + along_z * (below + above);
        below = here;
        here = above;
    }
}
