// Usage: sums CASE...
// Each case launches one kernel in a way that breaks at most one assumption, and prints its output.
// With -DWINNER=FILE the program loads an exported winner by itself.
#include "host.h"
#ifdef WINNER
#include "winners.h"
#endif

enum { ITEMS = 64, LENGTH = 4096 };

static const char *source = //
    "kernel void sums(global int *y, global const int *x, int n) {\n"
    "    uint slow = 0; // unless n is known\n"
    "    for (int j = 0; j < 200000; j++) slow = (slow * slow + n) % 1024;\n"
    "    for (int j = 0; j < n; j++) y[get_global_id(0)] += x[j] + slow;\n"
    "}\n";

static cl_kernel choose(cl_kernel own, const size_t *offset, const size_t *global, const size_t **local,
                        const void *const *args) {
#ifdef WINNER
    static unsigned char binary[1 << 20];
    const unsigned char *start = binary;
    FILE *file = fopen(WINNER, "rb");
    size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);
    if (clgap_suits_sums(1, offset, global, local, args)) {
        puts("winner");
        cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, NULL);
        return clCreateKernel(built(program, getenv("OPTIONS")), "sums", NULL);
    }
#endif
    return own;
}

static cl_mem part(cl_mem whole, size_t first) {
    cl_buffer_region region = {first * sizeof(int), LENGTH / 2 * sizeof(int)};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

int main(int count, char **cases) {
    static _Alignas(128) int host[2 * LENGTH] = {5, 6, 7};
    start();
    cl_kernel own = clCreateKernel(built(from_text(source), ""), "sums", NULL);
    for (int i = 1; i < count; i++) {
#define IS(name) !strcmp(cases[i], name)
        cl_mem y = counting(LENGTH, 0), x = counting(LENGTH, 0);
        int n = IS("value") ? 7 : 1024;
        size_t offset = IS("offset") ? 64 : 0, global = IS("global") ? 128 : IS("odd") ? 1 : ITEMS;
        size_t size = IS("local") || IS("odd") ? 1 : 16;
        if (IS("same")) {
            x = y, global = size = 1;
        } else if (IS("overlap") || IS("apart")) {
            cl_mem whole = y;
            y = part(whole, 0), x = part(whole, IS("apart") ? LENGTH / 2 : LENGTH / 4);
        } else if (IS("unaligned")) {
            x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, LENGTH * sizeof(int), host + 1, NULL);
        }
        const size_t *local = &size;
        cl_kernel kernel = choose(own, &offset, &global, &local, (const void *[]){&y, &x, &n});
        SET(kernel, 0, y);
        SET(kernel, 1, x);
        SET(kernel, 2, n);
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, local, 0, NULL, NULL));
        print_sum(cases[i], y, LENGTH / 2);
    }
}
