// This file gathers the device's time for each launch, without making the program wait.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "shim.h"

enum {
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283,
    MOST_PROPERTIES = 64,
};

// The launches that have not been seen to end, oldest first.
static struct pending {
    word event;
    _Atomic word *sum;
    struct pending *next;
} *_Atomic first, *last;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

word duration_of(word event) {
    word start = 0, end = 0;
    STATUS(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, (word)&start);
    STATUS(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, (word)&end);
    return start && end > start ? end - start : 0;
}

// take_first removes the oldest launch from the list: only if it has ended, unless any will do.
static struct pending *take_first(bool any) {
    pthread_mutex_lock(&lock);
    struct pending *p = first;
    int32_t state = 0;
    if (p && !any) {
        STATUS(clGetEventInfo, p->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, (word)&state);
    }
    if ((p = state > 0 ? NULL : p)) {
        first = p->next;
    }
    pthread_mutex_unlock(&lock);
    return p;
}

static void collect(bool wait) {
    for (struct pending *p; first && (p = take_first(wait)); free(p)) {
        if (wait) {
            STATUS(clWaitForEvents, 1, (word)&p->event);
        }
        *p->sum += duration_of(p->event);
        STATUS(clReleaseEvent, p->event);
    }
}

void await_launches(void) { collect(true); }

void time_launch(word event, _Atomic word *sum) {
    struct pending *p = malloc(sizeof *p);
    if (!p) {
        abort();
    }
    *p = (struct pending){event, sum, NULL};
    collect(false);
    pthread_mutex_lock(&lock);
    if (first) {
        last->next = p;
    } else {
        first = p;
    }
    last = p;
    pthread_mutex_unlock(&lock);
}

// These are the calls by which a program learns that its launches have ended.
#define COLLECTS(name)                                                                                                 \
    EXPORT word name(ANY_PARAMETERS) {                                                                                 \
        word result = CREATE(name, ANY_ARGUMENTS);                                                                     \
        collect(false);                                                                                                \
        return result;                                                                                                 \
    }

COLLECTS(clFinish)
COLLECTS(clWaitForEvents)
COLLECTS(clGetEventInfo)
COLLECTS(clEnqueueReadBuffer)
COLLECTS(clEnqueueReadBufferRect)
COLLECTS(clEnqueueReadImage)
COLLECTS(clEnqueueMapBuffer)
COLLECTS(clEnqueueMapImage)
COLLECTS(clEnqueueSVMMap)
COLLECTS(clReleaseCommandQueue)

static word profiling(void) {
    char path[4096];
    beside("timed", path, sizeof path);
    return access(path, F_OK) == 0 ? CL_QUEUE_PROFILING_ENABLE : 0;
}

EXPORT word clCreateCommandQueue(word context, word device, word properties, word error) {
    return new_object(CREATE(clCreateCommandQueue, context, device, properties | profiling(), error), VALUE)->handle;
}

EXPORT word clCreateCommandQueueWithProperties(word context, word device, const word *given, word error) {
    word list[MOST_PROPERTIES + 1] = {CL_QUEUE_PROPERTIES, profiling()};
    int count = 2;
    bool changes = list[1];
    for (const word *p = given; changes && p && p[0]; p += 2) {
        if (p[0] == CL_QUEUE_PROPERTIES) {
            list[1] |= p[1];
        } else if ((changes = count < MOST_PROPERTIES)) {
            list[count++] = p[0], list[count++] = p[1];
        }
    }
    word queue = CREATE(clCreateCommandQueueWithProperties, context, device, (word)(changes ? list : given), error);
    return new_object(queue, VALUE)->handle;
}
