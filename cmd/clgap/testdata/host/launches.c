// Prints the nanoseconds that one launch takes, and those that are added between the program and the driver.
// Batches that pass through the interposer alternate with batches that do not.
#include <time.h>

#include "host.h"

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static int by_size(const void *a, const void *b) {
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

typedef cl_int (*set_function)(cl_kernel, cl_uint, size_t, const void *);

// time_batch returns the time of one launch of a batch, until the batch has ended.
static double time_batch(cl_kernel kernel, set_function set, __typeof__(&clEnqueueNDRangeKernel) enqueue,
                         __typeof__(&clFinish) finish) {
    enum { BATCH = 200 };
    size_t one = 1;
    double started = now();
    for (int i = 0; i < BATCH; i++) {
        OK(set(kernel, 1, sizeof i, &i));
        OK(enqueue(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    }
    OK(finish(queue));
    return (now() - started) / BATCH;
}

int main(void) {
    enum { ROUNDS = 501 };
    start();
    cl_program program = built(from_text("kernel void tiny(global int *y, int n) { y[0] = n + 1; }"), "");
    cl_kernel kernel = clCreateKernel(program, "tiny", NULL);
    cl_mem y = counting(1, 0);
    SET(kernel, 0, y);
    // The driver's own functions, which bypass the loader and the interposer, are in the object's dispatch table.
    void **driver = *(void ***)kernel;
    double direct[ROUNDS], added[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double through = time_batch(kernel, clSetKernelArg, clEnqueueNDRangeKernel, clFinish);
        direct[i] = time_batch(kernel, driver[38], driver[59], driver[47]);
        added[i] = through - direct[i];
    }
    qsort(direct, ROUNDS, sizeof *direct, by_size);
    qsort(added, ROUNDS, sizeof *added, by_size);
    printf("%.0f %.0f\n", direct[ROUNDS / 2], added[ROUNDS / 2]);
}
