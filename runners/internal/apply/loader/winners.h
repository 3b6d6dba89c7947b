// Written by clgap apply --export. A winner with assumptions gives wrong results on a launch that does not meet them.
// Before each launch, call its function below, and use your own build of the kernel if that returns 0.
// args has the pointers that you pass to clSetKernelArg. local becomes the local size for the winner.
#pragma once
#include <stdint.h>
#include <string.h>

typedef struct {
    cl_mem root; // NULL for memory of the host
    size_t start, end;
} clgap_extent;

static inline clgap_extent clgap_extent_of(const void *arg) {
    cl_mem memory = arg ? *(const cl_mem *)arg : NULL, parent = NULL;
    clgap_extent e = {NULL, 0, 0};
    void *host = NULL;
    if (memory) {
        clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
        clGetMemObjectInfo(parent ? parent : memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
        clGetMemObjectInfo(memory, CL_MEM_OFFSET, sizeof e.start, &e.start, NULL);
        clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof e.end, &e.end, NULL);
        e.root = host ? NULL : parent ? parent : memory;
        e.start += (uintptr_t)host, e.end += e.start;
    }
    return e;
}

static inline int clgap_apart(const void *a, const void *b) {
    clgap_extent e = clgap_extent_of(a), f = clgap_extent_of(b);
    return e.root != f.root || e.end <= f.start || f.end <= e.start;
}

static inline int clgap_ids_below(size_t bound, cl_uint dims, const size_t *offset, const size_t *global) {
    for (cl_uint i = 0; i < dims; i++) {
        size_t first = offset ? offset[i] : 0;
        if (first > bound || (global && global[i] > bound - first)) return 0;
    }
    return 1;
}
