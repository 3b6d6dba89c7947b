// The convolution of an image with a TAPS x TAPS filter in constant memory,
// wherever the filter lies wholly inside: the image is TAPS - 1 wider and taller
// than the result.
#define TAPS 11

__kernel void conv2d(__global float *result, __global const float *image, __constant float *filter, uint width)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    const uint pitch = width + TAPS - 1;
    __global const float *window = image + y * pitch + x;

    float sum = 0.0f;
    for (int row = 0; row < TAPS; row++, window += pitch)
        for (int column = 0; column < TAPS; column++)
            sum += window[column] * filter[(TAPS - 1 - row) * TAPS + (TAPS - 1 - column)];
    result[y * width + x] = sum;
}
