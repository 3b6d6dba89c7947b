// This file counts each launch, shows some to clgap, and sends others to a winner in place of the program's kernel.
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shim.h"

enum {
    CL_INVALID_KERNEL_ARGS = -52,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_DEVICE = 0x1091,
    CL_PROGRAM_BINARY_TYPE = 0x1184,
    CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT = 1,
    CL_KERNEL_FUNCTION_NAME = 0x1190,
    CL_KERNEL_PROGRAM = 0x1194,
    MOST_KERNEL_ARGUMENTS = 1024,
};

struct site {
    _Atomic word context; // 0 once the program has released it
    word device, build;
    char name[1024];
    word number;         // clgap's, from 1
    struct tally *tally; // NULL if clgap keeps none
    struct site *next;

    pthread_mutex_t lock; // one winner serves all the program's objects of this kernel
    _Atomic word winner;
    word *serials; // of the arguments that the winner has
};

static struct site *sites;
static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;

static struct tally *tally_of(word number) {
    static struct tally *all;
    char path[4096];
    beside("tallies", path, sizeof path);
    int file = all ? -1 : open(path, O_RDWR | O_CLOEXEC);
    if (file >= 0) {
        void *memory = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        all = memory == MAP_FAILED ? NULL : memory;
        close(file);
    }
    return all && number ? &all[number - 1] : NULL;
}

// find_site returns the site of a launch, or NULL if the launch is not valid.
static struct site *find_site(struct launch *l) {
    word device = 0, context = 0, program = 0;
    struct site *s = l->object->site;
    if (STATUS(clGetCommandQueueInfo, l->queue, CL_QUEUE_DEVICE, sizeof device, (word)&device)) {
        return NULL;
    }
    if (s && s->context && s->device == device) {
        return s;
    }
    char name[sizeof s->name];
    if (STATUS(clGetCommandQueueInfo, l->queue, CL_QUEUE_CONTEXT, sizeof context, (word)&context) ||
        STATUS(clGetKernelInfo, l->kernel, CL_KERNEL_PROGRAM, sizeof program, (word)&program) ||
        STATUS(clGetKernelInfo, l->kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, (word)name)) {
        return NULL;
    }
    word build = build_of(program, device);
    pthread_mutex_lock(&sites_lock);
    s = sites;
    while (s && (s->build != build || s->context != context || s->device != device || strcmp(s->name, name))) {
        s = s->next;
    }
    if (!s && (s = l->site = calloc(1, sizeof *s))) {
        s->context = context, s->device = device, s->build = build, s->next = sites, sites = s;
        memcpy(s->name, name, sizeof name);
        pthread_mutex_init(&s->lock, NULL);
        int connection = begin(SITE);
        say(connection, build);
        say(connection, device);
        say_text(connection, name);
        s->number = obey(connection, l);
        s->tally = tally_of(s->number);
    }
    pthread_mutex_unlock(&sites_lock);
    return l->object->site = s;
}

void forget_context(word context) {
    pthread_mutex_lock(&sites_lock);
    for (struct site **link = &sites, *s; (s = *link);) {
        if (s->context != context) {
            link = &s->next;
            continue;
        }
        pthread_mutex_lock(&s->lock);
        if (s->winner) {
            STATUS(clReleaseKernel, s->winner);
        }
        s->context = s->winner = 0, *link = s->next; // kernels may still point to it
        pthread_mutex_unlock(&s->lock);
    }
    pthread_mutex_unlock(&sites_lock);
}

int32_t load_winner(struct launch *l, bool il, const void *binary, word size, const char *options) {
    struct site *s = l->site;
    int32_t status = 0;
    uint32_t type = 0;
    word device = (word)&s->device;
    word program = il ? CREATE(clCreateProgramWithIL, s->context, (word)binary, size, (word)&status)
                      : CREATE(clCreateProgramWithBinary, s->context, 1, device, (word)&size, (word)&binary, 0,
                               (word)&status);
    if (status) {
        return status;
    }
    STATUS(clGetProgramBuildInfo, program, s->device, CL_PROGRAM_BINARY_TYPE, sizeof type, (word)&type);
    word linked = 0;
    if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT && !strstr(options, "-x spir") && !il) {
        linked = CREATE(clLinkProgram, s->context, 1, device, 0, 1, (word)&program, 0, 0, (word)&status);
    } else {
        status = STATUS(clBuildProgram, program, 1, device, (word)options);
    }
    if (!status && (s->serials = calloc(MOST_KERNEL_ARGUMENTS, sizeof *s->serials))) {
        s->winner = CREATE(clCreateKernel, linked ? linked : program, (word)s->name, (word)&status);
    }
    if (linked) {
        STATUS(clReleaseProgram, linked);
    }
    STATUS(clReleaseProgram, program);
    return status;
}

static int32_t enqueue(const struct launch *l, word kernel, const word *local, word *event) {
    return STATUS(clEnqueueNDRangeKernel, l->queue, kernel, l->dimensions, (word)l->offset, (word)l->global,
                  (word)local, l->waits, (word)l->wait_list, (word)event);
}

// enqueue_winner fails, and has no effect, if the winner does not suit the launch.
static int32_t enqueue_winner(const struct launch *l, word *event) {
    struct site *s = l->site;
    const struct object *k = l->object;
    pthread_mutex_lock(&s->lock);
    bool suits = s->winner && !k->uses_shared_memory && k->argument_count <= MOST_KERNEL_ARGUMENTS &&
                 launch_suits(l);
    int32_t status = suits ? 0 : CL_INVALID_KERNEL_ARGS;
    for (uint32_t i = 0; !status && i < k->argument_count; i++) {
        const struct argument *a = &k->arguments[i];
        if (a->kind == SHARED_POINTER || !a->serial) {
            status = CL_INVALID_KERNEL_ARGS;
        } else if (s->serials[i] != a->serial) {
            status = STATUS(clSetKernelArg, s->winner, i, a->size, a->kind == VALUE ? (word)a->value : 0);
            s->serials[i] = status ? 0 : a->serial;
        }
    }
    const word *regrouped = l->tally->guard.regrouped;
    status = status ? status : enqueue(l, s->winner, regrouped[0] ? regrouped : l->local, event);
    pthread_mutex_unlock(&s->lock);
    s->tally->replaced += !status;
    return status;
}

int32_t run_and_wait(struct launch *l, bool winner, word *nanoseconds) {
    word event = 0;
    int32_t status = winner ? enqueue_winner(l, &event) : enqueue(l, l->kernel, l->local, &event);
    if (!winner) {
        l->done = true, l->status = status;
    }
    if (status) {
        return status;
    }
    status = STATUS(clWaitForEvents, 1, (word)&event);
    *nanoseconds = duration_of(event);
    if (!winner) {
        l->tally->sizes[l->size_class].nanoseconds += *nanoseconds;
    }
    if (!winner && l->event) {
        *l->event = event;
    } else {
        STATUS(clReleaseEvent, event);
    }
    return status;
}

// show lets clgap read the launch's memory, and run it.
static void show(struct launch *l, word ordinal) {
    int connection = begin(LAUNCH);
    say(connection, l->site->number);
    say(connection, ordinal);
    say(connection, l->size_class);
    say(connection, may_block());
    say(connection, l->object->uses_shared_memory);
    say_bytes(connection, l->geometry, sizeof l->geometry);
    say(connection, l->object->argument_count);
    for (uint32_t i = 0; i < l->object->argument_count; i++) {
        const struct argument *a = &l->object->arguments[i];
        say(connection, a->serial ? kind_of(a) : NOTHING);
        say(connection, a->size);
        say_bytes(connection, a->value, a->kind == VALUE ? a->size : 0);
    }
    obey(connection, l);
}

static int32_t launch(struct launch *l) {
    l->object = object_of(l->kernel);
    if (l->dimensions < 1 || l->dimensions > 3 || !l->global || !(l->site = find_site(l)) || !l->site->tally) {
        return enqueue(l, l->kernel, l->local, l->event);
    }
    word items = 1;
    l->geometry[0] = l->dimensions;
    for (uint32_t i = 0; i < l->dimensions; i++) {
        items *= l->geometry[1 + i] = l->global[i];
        l->geometry[4 + i] = l->local ? l->local[i] : 0;
        l->geometry[7 + i] = l->offset ? l->offset[i] : 0;
    }
    l->size_class = 63 - __builtin_clzll(items | 1);
    struct tally *t = l->tally = l->site->tally;
    if (t->timed) {
        note_values(l);
    }
    word ordinal = ++t->launches, in_class = ++t->sizes[l->size_class].launches, from = t->show_from;
    if ((t->sampled && (in_class & (in_class - 1)) == 0) || (from && ordinal >= from)) {
        show(l, ordinal);
    }
    bool timed = t->timed;
    word own_event = 0, *event = l->event || !timed ? l->event : &own_event;
    if (!l->done && (!l->site->winner || enqueue_winner(l, event))) {
        l->status = enqueue(l, l->kernel, l->local, event);
    }
    if (l->status) { // a launch that the driver refuses is none
        t->launches--, t->sizes[l->size_class].launches--;
    } else if (!l->done && timed) {
        if (l->event) {
            STATUS(clRetainEvent, *event);
        }
        time_launch(*event, &t->sizes[l->size_class].nanoseconds);
    }
    return l->status;
}

EXPORT int32_t clEnqueueNDRangeKernel(word queue, word kernel, uint32_t dimensions, const word *offset,
                                      const word *global, const word *local, uint32_t waits, const word *wait_list,
                                      word *event) {
    return launch(&(struct launch){.queue = queue, .kernel = kernel, .dimensions = dimensions, .offset = offset,
                                   .global = global, .local = local, .waits = waits, .wait_list = wait_list,
                                   .event = event});
}

EXPORT int32_t clEnqueueTask(word queue, word kernel, uint32_t waits, const word *wait_list, word *event) {
    const word one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, waits, wait_list, event);
}
