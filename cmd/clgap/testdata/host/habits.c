// Does what real programs do, with one kernel for each habit.
#include <math.h>
#include <pthread.h>

#include "host.h"

enum { LENGTH = 1024 };

static const char *main_unit = //
    "#include \"given.h\"\n"
    "typedef struct { char tag; float weight; } entry;\n"
    "typedef union { int i; char c[12]; } either;\n"
    "kernel void pointers(global int *part, global const int *whole, global const int *again, global int *none,\n"
    "                     global const int *hidden, local int *scratch) {\n"
    "    size_t i = get_global_id(0);\n"
    "    scratch[get_local_id(0)] = whole[i] + again[i + 1] + hidden[i] + (none ? 1000 : helper(OWN));\n"
    "    part[i] = scratch[get_local_id(0)];\n"
    "}\n"
    "kernel void values(global int *y, entry e, either u, ulong big, float2 odd, float nan) {\n"
    "    y[0] = e.tag + e.weight + u.i + (big >> 60) + signbit(odd.x) + isinf(odd.y) + (as_int(nan) & 0xff);\n"
    "}\n"
    "kernel void picture(global int *y, read_only image2d_t image, sampler_t s) {\n"
    "    y[get_global_id(0)] = read_imagei(image, s, (int2)(get_global_id(0), 1)).y;\n"
    "}\n"
    "kernel void threads(global float *y) { ((global int *)y)[get_global_id(0)] *= 2; }\n"
    "kernel void gated(global int *y) { y[0] = 5; }\n"
    "kernel void shared(global int *y) { y[0] = 6; }\n"
    "kernel void address(global ulong *y) { y[0] = (ulong)y; }\n";

// linked compiles two units with different macros, and a header that is given as text.
static cl_program linked(void) {
    const char *name = "given.h";
    cl_program header = from_text("int helper(int);\n");
    cl_program units[] = {from_text(main_unit), from_text("int helper(int x) { return x + OWN; }")};
    OK(clCompileProgram(units[0], 0, NULL, "-DOWN=1", 1, &header, &name, NULL, NULL));
    OK(clCompileProgram(units[1], 0, NULL, "-D OWN=20", 0, NULL, NULL, NULL, NULL));
    return clLinkProgram(context, 0, NULL, NULL, 2, units, NULL, NULL, NULL);
}

static cl_program program;

static cl_kernel kernel_on(const char *name, cl_mem buffer) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    SET(kernel, 0, buffer);
    return kernel;
}

static void pointers(void) {
    cl_mem whole = counting(LENGTH, CL_MEM_USE_HOST_PTR), hidden = counting(LENGTH, CL_MEM_HOST_NO_ACCESS), none = NULL;
    cl_buffer_region region = {512 * sizeof(int), 256 * sizeof(int)};
    cl_kernel kernel = kernel_on("pointers", clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
    SET(kernel, 1, whole);
    SET(kernel, 2, whole);
    SET(kernel, 3, none);
    SET(kernel, 4, hidden);
    OK(clSetKernelArg(kernel, 5, 64 * sizeof(int), NULL));
    size_t offset = 64, global = 128, local = 64;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &global, &local, 0, NULL, NULL));
    print_sum("pointers", whole, LENGTH);
}

static void values(void) {
    struct {
        char tag;
        float weight;
    } entry = {3, 40};
    int either[3] = {500};
    cl_ulong big = ~0ul;
    float odd[2] = {-0.0f, INFINITY}, nan = nanf("9");
    cl_mem y = counting(1, 0);
    cl_kernel kernel = kernel_on("values", y);
    SET(kernel, 1, entry);
    SET(kernel, 2, either);
    SET(kernel, 3, big);
    SET(kernel, 4, odd);
    SET(kernel, 5, nan);
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    print_sum("values", y, 1);
}

static void picture(void) {
    int pixels[2][5][4] = {[1] = {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 99}}};
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, 2, .image_row_pitch = sizeof pixels[0]};
    cl_mem y = counting(8, 0), image = clCreateImage(context, CL_MEM_USE_HOST_PTR, &format, &shape, pixels, NULL);
    cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_kernel kernel = kernel_on("picture", y);
    SET(kernel, 1, image);
    SET(kernel, 2, sampler);
    launch(kernel, 8);
    print_sum("picture", y, 8);
}

// thread chains its launches by events, on a queue of its own that is out of order.
static void *thread(void *buffer) {
    cl_command_queue own = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_kernel kernel = kernel_on("threads", buffer);
    size_t items = LENGTH;
    int one = 1;
    cl_event last, next;
    OK(clEnqueueFillBuffer(own, buffer, &one, sizeof one, 0, LENGTH * sizeof one, 0, NULL, &last));
    for (int i = 0; i < 10; i++, last = next) {
        OK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &items, NULL, 1, &last, &next));
    }
    OK(clWaitForEvents(1, &last));
    return NULL;
}

static void threads(void) {
    pthread_t ids[4];
    cl_mem buffers[4];
    for (int i = 0; i < 4; i++) {
        pthread_create(&ids[i], NULL, thread, buffers[i] = counting(LENGTH, 0));
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(ids[i], NULL);
        print_sum("threads", buffers[i], LENGTH);
    }
}

static void uncapturable(void) {
    cl_mem y = counting(2, 0);
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueTask(queue, kernel_on("gated", y), 1, &gate, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    print_sum("gated", y, 1);

    int *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(int), 0);
    cl_kernel kernel = clCreateKernel(program, "shared", NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, memory));
    launch(kernel, 1);
    launch(kernel_on("address", y), 1);
    OK(clFinish(queue));
    printf("shared %d\n", *memory);
}

int main(void) {
    start();
    program = linked();
    pointers();
    values();
    picture();
    threads();
    uncapturable();
}
