// What the test programs for capture and apply share. With -DOPEN they
// find OpenCL through dlopen, under the name in the variable LOADER.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN
#define CL(name) ((__typeof__(&name))dlsym(dlopen(getenv("LOADER"), RTLD_NOW), #name))
#else
#define CL(name) name
#endif

#define OK(call)                                                                                                       \
    do {                                                                                                               \
        cl_int failure = (call);                                                                                       \
        if (failure) {                                                                                                 \
            fprintf(stderr, "line %d: error %d\n", __LINE__, failure);                                                 \
            exit(9);                                                                                                   \
        }                                                                                                              \
    } while (0)
#define SET(kernel, index, value) OK(CL(clSetKernelArg)(kernel, index, sizeof(value), &value))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void start(void) {
    cl_platform_id platform;
    OK(CL(clGetPlatformIDs)(1, &platform, NULL));
    OK(CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
}

static inline cl_program from_text(const char *text) {
    return CL(clCreateProgramWithSource)(context, 1, &text, NULL, NULL);
}

static inline cl_program built(cl_program program, const char *options) {
    OK(CL(clBuildProgram)(program, 0, NULL, options, NULL, NULL));
    return program;
}

// counting returns a buffer that holds 0, 1, 2...
static inline cl_mem counting(size_t count, cl_mem_flags flags) {
    int *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (int)i;
    }
    flags |= flags & CL_MEM_USE_HOST_PTR ? 0 : CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = CL(clCreateBuffer)(context, flags, count * sizeof *numbers, numbers, NULL);
    if (flags & CL_MEM_COPY_HOST_PTR) {
        free(numbers);
    }
    return buffer;
}

static inline void launch(cl_kernel kernel, size_t items) {
    OK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static inline void print_sum(const char *name, cl_mem buffer, size_t count) {
    int *numbers = CL(clEnqueueMapBuffer)(queue, buffer, CL_TRUE, CL_MAP_READ, 0, count * sizeof(int), 0, 0, 0, 0);
    long sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += numbers[i];
    }
    OK(CL(clEnqueueUnmapMemObject)(queue, buffer, numbers, 0, NULL, NULL));
    OK(CL(clFinish)(queue));
    printf("%s %ld\n", name, sum);
    fflush(stdout);
}
