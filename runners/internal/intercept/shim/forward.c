// This file finds the real loader, and passes on every call that no other file handles.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shim.h"

enum { CL_INVALID_VALUE = -30, CL_INVALID_OPERATION = -59, CL_LAYER_API_VERSION = 0x4240, LAYER_API = 100 };

typedef word (*function)(ANY_PARAMETERS);

// A definition in another file replaces the weak one.
#define F(name) EXPORT __attribute__((weak)) word name(ANY_PARAMETERS) { return CREATE(name, ANY_ARGUMENTS); }
#include "functions.h"
#undef F

static const function own[] = {
#define F(name) name,
#include "functions.h"
#undef F
};

static const char *const names[] = {
#define F(name) #name,
#include "functions.h"
#undef F
};

static function real[FUNCTIONS];
static pthread_once_t bound = PTHREAD_ONCE_INIT;
static _Atomic bool is_layer, has_loader;

void beside(const char *name, char *path, size_t room) {
    Dl_info self = {.dli_fname = "/"};
    dladdr(real, &self);
    snprintf(path, room, "%.*s/%s", (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname, name);
}

// find_loaded stops at a loader that the program has found by its own search path, or under another name.
static int find_loaded(struct dl_phdr_info *library, size_t size, void *path) {
    char folder[PATH_MAX];
    beside("", folder, sizeof folder);
    const char *name = strrchr(library->dlpi_name, '/');
    bool is_loader = name && (!strncmp(name, "/libOpenCL.", 11) || !strncmp(name, "/libOpenCL-", 11));
    return is_loader && strncmp(library->dlpi_name, folder, strlen(folder)) && realpath(library->dlpi_name, path);
}

static void bind_loader(void) {
    char link[PATH_MAX], path[PATH_MAX];
    beside("loader", link, sizeof link);
    if (is_layer || (!dl_iterate_phdr(find_loaded, path) && !realpath(link, path))) {
        return;
    }
    has_loader = true;
    void *loader = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    for (int i = 0; loader && i < FUNCTIONS; i++) {
        real[i] = (function)dlsym(loader, names[i]);
    }
}

word call(enum function f, const word a[MOST_ARGUMENTS]) {
    pthread_once(&bound, bind_loader);
    if (!real[f]) {
        return (word)CL_INVALID_OPERATION;
    }
    return real[f](a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
}

// A program that opens its loader by a full path, or has it built in, is reached as a layer of that loader.

EXPORT int32_t clGetLayerInfo(uint32_t name, size_t room, uint32_t *value, size_t *size) {
    if (name != CL_LAYER_API_VERSION || (value && room < sizeof *value)) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        *value = LAYER_API;
    }
    if (size) {
        *size = sizeof *value;
    }
    return 0;
}

EXPORT int32_t clInitLayer(uint32_t count, const function *below, uint32_t *own_count, const function **table) {
    if (has_loader || is_layer) { // the program's calls pass through here already
        *own_count = count, *table = below;
        return 0;
    }
    *own_count = count < FUNCTIONS ? count : FUNCTIONS, *table = own;
    memcpy(real, below, *own_count * sizeof *real);
    is_layer = true;
    return 0;
}
