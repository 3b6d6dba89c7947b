// This file holds conversations with clgap. Each has a connection of its own, so threads and child
// processes share no state. The interposer names a topic and its facts, and then obeys commands.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "shim.h"

// conversation.go has the same list.
enum command { END, QUERY, READ, WRITE, RUN, LOAD };

enum { CL_OUT_OF_HOST_MEMORY = -6, CL_MEM_READ_WRITE = 1, CL_MEM_CONTEXT = 0x1106 };

int begin(enum topic topic) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    beside("socket", address.sun_path, sizeof address.sun_path);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    while (connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) < 0 && errno == EINTR) {
    }
    say(connection, topic);
    return connection;
}

static void send_all(int connection, const char *bytes, word size) {
    for (ssize_t n = 0; size > 0 && (n >= 0 || errno == EINTR);) {
        if ((n = send(connection, bytes, size, MSG_NOSIGNAL)) > 0) {
            bytes += n, size -= n;
        }
    }
}

static bool hear(int connection, void *into, word size) {
    char *bytes = into;
    for (ssize_t n = 1; size > 0 && (n > 0 || (n < 0 && errno == EINTR));) {
        if ((n = recv(connection, bytes, size, 0)) > 0) {
            bytes += n, size -= n;
        }
    }
    return size == 0;
}

void say(int connection, word number) { send_all(connection, (const char *)&number, sizeof number); }

void say_bytes(int connection, const void *bytes, word size) {
    say(connection, size);
    send_all(connection, bytes, size);
}

void say_text(int connection, const char *text) { say_bytes(connection, text, text ? strlen(text) : 0); }

// An order is a command with its numbers, and any bytes that come with it.
struct order {
    word command, n[7], size;
    char *bytes; // with a zero after them
};

// query calls the clGet*Info function n[0] on the object n[1], for the property n[2].
static int32_t query(struct order *o) {
    word a[MOST_ARGUMENTS] = {o->n[1], o->n[2], 0, 0, (word)&o->size};
    int32_t status = (int32_t)call((enum function)o->n[0], a);
    free(o->bytes);
    if (!(o->bytes = calloc(1, o->size + 1))) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    a[2] = o->size, a[3] = (word)o->bytes, a[4] = 0;
    return status || !o->size ? status : (int32_t)call((enum function)o->n[0], a);
}

static int32_t await(int32_t status, word *event) {
    if (!status) {
        status = STATUS(clWaitForEvents, 1, (word)event);
        STATUS(clReleaseEvent, *event);
    }
    return status;
}

// transfer reads or writes n[2] bytes of the memory object n[0]: of a buffer from the offset n[1], or the region
// n[3..5] of an image. It goes through a buffer of its own, since the host may have no access to the program's.
static int32_t transfer(const struct launch *l, struct order *o, bool writes) {
    word memory = o->n[0], offset = o->n[1], size = o->n[2], region = (word)&o->n[3], origin[3] = {0};
    word context = 0, event = 0, e = (word)&event, q = l->queue, list = (word)l->wait_list;
    if (!writes && (free(o->bytes), o->size = size, !(o->bytes = malloc(size)))) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    await_launches(); // one on another queue may write to the same buffer
    int32_t status = STATUS(clGetMemObjectInfo, memory, CL_MEM_CONTEXT, sizeof context, (word)&context);
    word own = status ? 0 : CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE, size, 0, (word)&status);
    if (status) {
        return status;
    }
    if (writes) {
        status = await(STATUS(clEnqueueWriteBuffer, q, own, true, 0, size, (word)o->bytes, 0, 0, e), &event);
        status = await(status    ? status
                       : o->n[3] ? STATUS(clEnqueueCopyBufferToImage, q, own, memory, 0, (word)origin, region, 0, 0, e)
                                 : STATUS(clEnqueueCopyBuffer, q, own, memory, 0, offset, size, 0, 0, e),
                       &event);
        o->size = 0;
    } else {
        status = await(o->n[3] ? STATUS(clEnqueueCopyImageToBuffer, q, memory, own, (word)origin, region, 0, l->waits,
                                        list, e)
                               : STATUS(clEnqueueCopyBuffer, q, memory, own, offset, 0, size, l->waits, list, e),
                       &event);
        status = status ? status : STATUS(clEnqueueReadBuffer, q, own, true, 0, size, (word)o->bytes);
    }
    STATUS(clReleaseMemObject, own);
    return status;
}

// carry_out leaves in o the bytes of its reply.
static int32_t carry_out(struct order *o, struct launch *l, word *number) {
    word size = o->size;
    o->size = 0;
    switch (o->command) {
    case QUERY:
        return query(o);
    case READ:
    case WRITE:
        return transfer(l, o, o->command == WRITE);
    case RUN:
        return run_and_wait(l, o->n[0], number);
    default: // the bytes are the options, of the length n[1], a zero and the binary
        return load_winner(l, o->n[0], o->bytes + o->n[1] + 1, size - o->n[1] - 1, o->bytes);
    }
}

word obey(int connection, struct launch *l) {
    struct order o = {.command = QUERY};
    while (o.command != END && hear(connection, &o, offsetof(struct order, bytes))) {
        if (o.command != END && (o.bytes = calloc(1, o.size + 1)) && hear(connection, o.bytes, o.size)) {
            word number = 0;
            int32_t status = carry_out(&o, l, &number);
            say(connection, (word)status);
            say(connection, number);
            say_bytes(connection, o.bytes, status ? 0 : o.size);
        } else if (o.command != END) {
            shutdown(connection, SHUT_RDWR);
        }
        free(o.bytes);
        o.bytes = NULL;
    }
    close(connection);
    return o.command == END ? o.n[0] : 0;
}
