// This file tells clgap how each program is built.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shim.h"

enum { CL_PROGRAM_BINARY_SIZES = 0x1165, CL_PROGRAM_BINARIES = 0x1166 };

word build_of(word program, word device) {
    const struct object *p = object_of(program);
    for (uint32_t i = 0; p->devices && i < p->device_count; i++) {
        if (p->devices[i] == device) {
            return p->build;
        }
    }
    return p->devices ? 0 : p->build;
}

// note_source comes before the build, while the headers are as the driver will find them.
static void note_source(word program, uint32_t device_count, const word *devices, const char *options,
                        uint32_t header_count, const word *headers, const char **names) {
    struct object *p = object_of(program);
    if (!program || p->from_binary) {
        return;
    }
    char folder[PATH_MAX];
    int connection = begin(SOURCE);
    say(connection, program);
    say_text(connection, getcwd(folder, sizeof folder));
    say_text(connection, options);
    say(connection, headers && names ? header_count : 0);
    for (uint32_t i = 0; headers && names && i < header_count; i++) {
        say_text(connection, names[i]);
        say(connection, headers[i]);
    }
    word build = obey(connection, NULL);
    // One program may be built for several devices in turn. The last build holds only for its own.
    bool for_all = !devices || !p->build || (p->build == build && !p->devices);
    free(p->devices);
    p->build = build, p->device_count = device_count;
    if ((p->devices = for_all ? NULL : calloc(device_count + 1, sizeof *devices))) {
        memcpy(p->devices, devices, device_count * sizeof *devices);
    }
}

EXPORT int32_t clBuildProgram(word program, uint32_t count, const word *devices, const char *options, word callback,
                              word data) {
    note_source(program, count, devices, options, 0, NULL, NULL);
    return STATUS(clBuildProgram, program, count, (word)devices, (word)options, callback, data);
}

EXPORT int32_t clCompileProgram(word program, uint32_t count, const word *devices, const char *options,
                                uint32_t header_count, const word *headers, const char **names, word callback,
                                word data) {
    note_source(program, count, devices, options, header_count, headers, names);
    return STATUS(clCompileProgram, program, count, (word)devices, (word)options, header_count, (word)headers,
                  (word)names, callback, data);
}

EXPORT word clLinkProgram(word context, uint32_t count, word devices, const char *options, uint32_t input_count,
                          const word *inputs, word callback, word data, word error) {
    word program =
        CREATE(clLinkProgram, context, count, devices, (word)options, input_count, (word)inputs, callback, data, error);
    if (program) {
        int connection = begin(LINK);
        say_text(connection, options);
        say(connection, input_count);
        for (uint32_t i = 0; i < input_count; i++) {
            say(connection, object_of(inputs[i])->build);
        }
        new_object(program, VALUE)->build = obey(connection, NULL);
    }
    return program;
}

// A program with a cache of its own takes a binary from the driver, and hands it back in a later run.

EXPORT int32_t clGetProgramInfo(word program, uint32_t name, word room, void **value, word size) {
    int32_t status = STATUS(clGetProgramInfo, program, name, room, (word)value, size);
    if (status || name != CL_PROGRAM_BINARIES || !value) {
        return status;
    }
    const struct object *p = object_of(program);
    word *sizes = calloc(1, room + 1);
    if (sizes && !p->devices && !STATUS(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, room, (word)sizes)) {
        for (word i = 0; i < room / sizeof *sizes; i++) {
            if (sizes[i] && value[i]) {
                int connection = begin(BINARY_TAKEN);
                say(connection, p->build);
                say_bytes(connection, value[i], sizes[i]);
                obey(connection, NULL);
            }
        }
    }
    free(sizes);
    return status;
}

EXPORT word clCreateProgramWithBinary(word context, uint32_t count, word devices, const word *sizes,
                                      const void **binaries, word statuses, word error) {
    word program =
        CREATE(clCreateProgramWithBinary, context, count, devices, (word)sizes, (word)binaries, statuses, error);
    if (program) {
        int connection = begin(BINARY);
        say(connection, count);
        for (uint32_t i = 0; i < count; i++) {
            say_bytes(connection, binaries[i], sizes[i]);
        }
        struct object *p = new_object(program, VALUE);
        p->from_binary = true, p->build = obey(connection, NULL);
    }
    return program;
}
