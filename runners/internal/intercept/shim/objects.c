// This file tracks the handles that the program holds, and the arguments of its kernels.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "shim.h"

enum { BUCKETS = 16381 };

// Entries are never removed. Drivers use the same addresses again, so the table stays small.
static struct object *_Atomic table[BUCKETS];
static pthread_mutex_t inserting = PTHREAD_MUTEX_INITIALIZER;

static struct object *find(word handle) {
    struct object *o = table[handle % BUCKETS];
    while (o && o->handle != handle) {
        o = o->next;
    }
    return o;
}

static void *must(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

struct object *object_of(word handle) {
    struct object *o = find(handle);
    if (!o) {
        pthread_mutex_lock(&inserting);
        if (!(o = find(handle))) {
            o = must(calloc(1, sizeof *o));
            o->handle = handle, o->next = table[handle % BUCKETS];
            table[handle % BUCKETS] = o;
        }
        pthread_mutex_unlock(&inserting);
    }
    return o;
}

struct object *new_object(word handle, enum kind kind) {
    struct object *o = object_of(handle);
    if (handle) {
        for (uint32_t i = 0; i < o->argument_count; i++) {
            free(o->arguments[i].value);
        }
        free(o->arguments);
        free(o->devices);
        memset(&o->kind, 0, sizeof *o - offsetof(struct object, kind));
        o->kind = kind, o->references = 1;
    }
    return o;
}

enum kind kind_of(const struct argument *argument) {
    if (argument->kind != VALUE || argument->size != sizeof(word)) {
        return argument->kind;
    }
    const struct object *o = find(*(const word *)argument->value);
    return o ? o->kind : VALUE;
}

#define MAKES(kind, name)                                                                                              \
    EXPORT word name(ANY_PARAMETERS) { return new_object(CREATE(name, ANY_ARGUMENTS), kind)->handle; }

MAKES(MEMORY, clCreateBuffer)
MAKES(MEMORY, clCreateBufferWithProperties)
MAKES(MEMORY, clCreateSubBuffer)
MAKES(MEMORY, clCreateImage)
MAKES(MEMORY, clCreateImage2D)
MAKES(MEMORY, clCreateImage3D)
MAKES(MEMORY, clCreateImageWithProperties)
MAKES(MEMORY, clCreatePipe)
MAKES(MEMORY, clCreateFromGLBuffer)
MAKES(MEMORY, clCreateFromGLTexture)
MAKES(SAMPLER, clCreateSampler)
MAKES(SAMPLER, clCreateSamplerWithProperties)
MAKES(VALUE, clCreateContext)
MAKES(VALUE, clCreateContextFromType)
MAKES(VALUE, clCreateProgramWithSource)
MAKES(VALUE, clCreateProgramWithIL)
MAKES(VALUE, clCreateProgramWithBuiltInKernels)
MAKES(VALUE, clCreateKernel)

EXPORT int32_t clRetainContext(word context) {
    object_of(context)->references++;
    return STATUS(clRetainContext, context);
}

EXPORT int32_t clReleaseContext(word context) {
    if (--object_of(context)->references == 0) {
        forget_context(context);
    }
    return STATUS(clReleaseContext, context);
}

EXPORT int32_t clCreateKernelsInProgram(word program, uint32_t room, word *kernels, uint32_t *count) {
    uint32_t own_count = 0;
    count = count || !kernels ? count : &own_count;
    int32_t status = STATUS(clCreateKernelsInProgram, program, room, (word)kernels, (word)count);
    for (uint32_t i = 0; !status && kernels && i < *count; i++) {
        new_object(kernels[i], VALUE);
    }
    return status;
}

static void keep_argument(word kernel, uint32_t index, enum kind kind, word size, const void *value) {
    static _Atomic word serial;
    struct object *k = object_of(kernel);
    if (index >= k->argument_count) {
        k->arguments = must(realloc(k->arguments, (index + 1) * sizeof *k->arguments));
        memset(k->arguments + k->argument_count, 0, (index + 1 - k->argument_count) * sizeof *k->arguments);
        k->argument_count = index + 1;
    }
    struct argument *a = &k->arguments[index];
    if (value) {
        a->value = a->kind == VALUE && a->value && a->size == size ? a->value : must(realloc(a->value, size + 1));
        memcpy(a->value, value, size);
    }
    a->kind = kind, a->size = size, a->serial = ++serial;
}

EXPORT int32_t clSetKernelArg(word kernel, uint32_t index, word size, const void *value) {
    int32_t status = STATUS(clSetKernelArg, kernel, index, size, (word)value);
    if (!status) {
        keep_argument(kernel, index, value ? VALUE : NOTHING, size, value);
    }
    return status;
}

EXPORT int32_t clSetKernelArgSVMPointer(word kernel, uint32_t index, word pointer) {
    int32_t status = STATUS(clSetKernelArgSVMPointer, kernel, index, pointer);
    if (!status) {
        keep_argument(kernel, index, SHARED_POINTER, 0, NULL);
    }
    return status;
}

EXPORT int32_t clSetKernelExecInfo(word kernel, uint32_t name, word size, word value) {
    object_of(kernel)->uses_shared_memory = true;
    return STATUS(clSetKernelExecInfo, kernel, name, size, value);
}

EXPORT word clCloneKernel(word kernel, word error) {
    const struct object *from = object_of(kernel);
    struct object *clone = new_object(CREATE(clCloneKernel, kernel, error), VALUE);
    for (uint32_t i = 0; clone->handle && i < from->argument_count; i++) {
        const struct argument *a = &from->arguments[i];
        keep_argument(clone->handle, i, a->kind, a->size, a->kind == VALUE ? a->value : NULL);
    }
    clone->uses_shared_memory = from->uses_shared_memory;
    return clone->handle;
}

// Waiting is not safe while a user event is open, since this very thread may be the one
// to set it, nor in a callback, which may run on the thread that drives the device.

static _Atomic long open_events;
static _Thread_local bool in_callback;

bool may_block(void) { return open_events <= 0 && !in_callback; }

EXPORT word clCreateUserEvent(word context, word error) {
    word event = CREATE(clCreateUserEvent, context, error);
    open_events += event != 0;
    return event;
}

EXPORT int32_t clSetUserEventStatus(word event, int32_t value) {
    int32_t status = STATUS(clSetUserEventStatus, event, (word)value);
    open_events -= status == 0;
    return status;
}

struct callback {
    void (*function)(word event, int32_t status, word data);
    word data;
};

static void call_back(word event, int32_t status, struct callback *callback) {
    bool outer = in_callback;
    in_callback = true;
    callback->function(event, status, callback->data);
    in_callback = outer;
    free(callback);
}

EXPORT int32_t clSetEventCallback(word event, int32_t when, void (*function)(word, int32_t, word), word data) {
    struct callback *callback = must(malloc(sizeof *callback));
    *callback = (struct callback){function, data};
    int32_t status = STATUS(clSetEventCallback, event, (word)when, function ? (word)call_back : 0, (word)callback);
    if (status) {
        free(callback);
    }
    return status;
}
