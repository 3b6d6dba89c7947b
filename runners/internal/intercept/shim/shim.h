// The interposer stands between a program and its OpenCL loader. It tracks handles, counts
// launches and swaps kernels. Every other decision is clgap's, which it reaches through talk.c.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define MOST_ARGUMENTS 14

// OpenCL's functions take and return only integers and pointers, so one type of word serves
// for all of them, and the interposer needs no OpenCL header.
typedef uint64_t word;

enum function {
#define F(name) SLOT_##name,
#include "functions.h"
#undef F
    FUNCTIONS
};

// forward.c

// call runs the real function. STATUS and CREATE are for those that return an error code and an object.
word call(enum function f, const word arguments[MOST_ARGUMENTS]);
#define CREATE(name, ...) call(SLOT_##name, (word[MOST_ARGUMENTS]){__VA_ARGS__})
#define STATUS(name, ...) ((int32_t)CREATE(name, __VA_ARGS__))

// These declare and pass on the arguments of any function.
#define ANY_PARAMETERS                                                                                                 \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n
#define ANY_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

// beside writes the path of a file in the interposer's own folder.
void beside(const char *name, char *path, size_t room);

// objects.c

// A kind is what an argument passes. launch.go has the same list.
enum kind { VALUE, NOTHING, MEMORY, SAMPLER, SHARED_POINTER };

// An extent is a stretch of a memory object, or of the host's memory if root is 0.
struct extent {
    word root, start, end;
};

struct argument {
    enum kind kind; // VALUE stands for an object too, until kind_of has looked
    word size;
    word serial; // differs for each call that sets an argument
    void *value;
};

// An object is what is known of a handle. It is cleared when the driver gives the handle to a new object.
struct object {
    word handle;
    struct object *next;
    enum kind kind;

    _Atomic int references; // of a context: those that the program holds

    struct extent extent; // of a memory object, once a guard has asked
    _Atomic bool has_extent;

    word build; // of a program: clgap's number for the way it was built, or 0
    bool from_binary;
    word *devices; // those that the build was for; NULL means all
    uint32_t device_count;

    struct argument *arguments; // of a kernel
    uint32_t argument_count;
    bool uses_shared_memory; // other than through an argument
    struct site *site;       // of its last launch
};

struct object *object_of(word handle);
struct object *new_object(word handle, enum kind kind);
enum kind kind_of(const struct argument *argument);

// may_block reports whether this thread can wait for the device without a risk of deadlock.
bool may_block(void);

// programs.c

word build_of(word program, word device);

// launch.c

// The times of launches are kept by the bit length of their number of work-items.
#define SIZE_CLASSES 64

// A geometry has the number of dimensions, and then three each of global size, local size and offset.
#define GEOMETRY 10

#define ASSUMED_ARGUMENTS 64

// A guard says which launches a winner serves. Zero allows any. guard.go has the same layout.
struct guard {
    word only[GEOMETRY];
    word dimensions, global[3], local[3];
    word regrouped[3]; // the winner's own local size
    word no_offset, small_ids;
    word apart, aligned, pinned; // one bit for each argument
    word values[ASSUMED_ARGUMENTS];
};

// These are the bits of a value that have been 1 in some launch, and those that have been 0.
struct bits {
    _Atomic word ones, zeros;
};

// A tally is a kernel's place in the memory that all processes share with clgap. tally.go has the same layout.
struct tally {
    _Atomic word launches, replaced;
    _Atomic word timed;     // if set, launches are timed
    _Atomic word sampled;   // if set, clgap sees the 1st, 2nd, 4th, 8th... launch of each size class
    _Atomic word show_from; // unless 0, clgap sees every launch from this one on
    struct guard guard;
    struct bits geometry[GEOMETRY], arguments[ASSUMED_ARGUMENTS]; // of the timed launches
    struct {
        _Atomic word launches, nanoseconds;
    } sizes[SIZE_CLASSES];
};

// A site is one kernel of one build, on one device in one context.
struct site;

struct launch {
    word queue, kernel;
    uint32_t dimensions;
    const word *offset, *global, *local;
    uint32_t waits;
    const word *wait_list;
    word *event;

    struct object *object;
    struct site *site;
    struct tally *tally;
    word geometry[GEOMETRY];
    unsigned size_class;
    bool done; // the program's own kernel has been enqueued, with this status
    int32_t status;
};

// These carry out clgap's commands of the same names.
int32_t load_winner(struct launch *launch, bool il, const void *binary, word size, const char *options);
int32_t run_and_wait(struct launch *launch, bool winner, word *nanoseconds);

// forget_context releases the winners that would keep a context alive.
void forget_context(word context);

// guard.c

bool launch_suits(const struct launch *launch);
void note_values(const struct launch *launch);

// clock.c

// time_launch takes over an event, and adds its time to a sum once it has ended.
void time_launch(word event, _Atomic word *sum);
word duration_of(word event);
void await_launches(void);

// talk.c

// A topic opens a conversation. conversation.go has the same list.
enum topic { SOURCE = 1, LINK, BINARY, BINARY_TAKEN, SITE, LAUNCH };

// begin returns a connection to clgap. If clgap is gone, nothing that follows has an effect.
int begin(enum topic topic);
void say(int connection, word number);
void say_bytes(int connection, const void *bytes, word size);
void say_text(int connection, const char *text);
// obey carries out clgap's commands, and closes the connection. It returns clgap's answer, or 0.
word obey(int connection, struct launch *launch);
