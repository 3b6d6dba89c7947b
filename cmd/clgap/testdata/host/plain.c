// Usage: plain FILE OPTIONS KERNEL:ITEMS...
// Builds a file, and launches each kernel on one buffer of ints. If the variable CACHE names a file,
// the binary is kept there for the next run. The words crash and exit end the program on the spot.
#include <unistd.h>

#include "host.h"

static size_t read_file(const char *path, char **content) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    *content = calloc(1, 1 << 24);
    return file ? fread(*content, 1, (1 << 24) - 1, file) : 0;
}

static cl_program build(const char *path, const char *options) {
    char *content;
    size_t size = read_file(getenv("CACHE"), &content);
    if (size) {
        const unsigned char *binary = (void *)content;
        return built(CL(clCreateProgramWithBinary)(context, 1, &device, &size, &binary, NULL, NULL), options);
    }
    size = read_file(path, &content);
    const char *halves[] = {content, content + size / 2};
    size_t sizes[] = {size / 2, size - size / 2};
    cl_program program = built(CL(clCreateProgramWithSource)(context, 2, halves, sizes, NULL), options);
    if (getenv("CACHE") && *getenv("CACHE")) {
        OK(CL(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        OK(CL(clGetProgramInfo)(program, CL_PROGRAM_BINARIES, sizeof content, &content, NULL));
        FILE *file = fopen(getenv("CACHE"), "wb");
        fwrite(content, 1, size, file);
        fclose(file);
    }
    return program;
}

// describe prints what a program can learn of its own kernel.
static void describe(cl_kernel kernel) {
    cl_program program;
    char options[256] = "", name[64] = "";
    size_t size = 0;
    OK(CL(clGetKernelInfo)(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    CL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    CL(clGetProgramBuildInfo)(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    CL(clGetKernelArgInfo)(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    printf("%zu bytes of source, built with '%s', take '%s'\n", size, options, name);
}

int main(int count, char **args) {
    enum { LENGTH = 1 << 16 };
    start();
    cl_program program = build(args[1], args[2]);
    cl_mem numbers = counting(LENGTH, 0);
    for (int i = 3; i < count; i++) {
        char *name = strtok(args[i], ":"), *items = strtok(NULL, ":");
        if (!strcmp(name, "crash")) {
            abort();
        } else if (!strcmp(name, "exit")) {
            _exit(7);
        }
        cl_kernel kernel = CL(clCreateKernel)(program, name, NULL);
        SET(kernel, 0, numbers);
        launch(kernel, strtoul(items, NULL, 10));
        describe(kernel);
        print_sum(name, numbers, LENGTH);
        OK(CL(clReleaseKernel)(kernel));
    }
    OK(CL(clReleaseProgram)(program));
    OK(CL(clReleaseContext)(context));
}
