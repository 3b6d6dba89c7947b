// Where each body stands in the plane of its orbit at a given time, in double
// precision. Drag has shrunk the orbit, and the mean motion is that of its present
// size. Newton's method solves Kepler's equation, E - e sin E = M; for e up to 0.7
// it has settled after 6 rounds.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void kepler(__global double2 *position, __global const double *axis, __global const double *eccentricity,
                     __global const double *phase, __global const double *drag, double time, uint rounds)
{
    const size_t i = get_global_id(0);
    const double e = eccentricity[i], a = axis[i] * exp(-drag[i] * time);
    const double mean = phase[i] + time / (a * sqrt(a));

    double anomaly = mean, sine = sin(anomaly), cosine = cos(anomaly);
    for (uint pass = 0; pass < rounds; pass++) {
        anomaly -= (anomaly - e * sine - mean) / (1.0 - e * cosine);
        sine = sin(anomaly);
        cosine = cos(anomaly);
    }
    position[i] = a * (double2)(cosine - e, sqrt(1.0 - e * e) * sine);
}
