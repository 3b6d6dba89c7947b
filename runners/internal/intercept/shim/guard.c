// This file decides whether a launch meets what a winner assumes, and notes what varies from launch to launch.
#include <string.h>

#include "shim.h"

enum {
    CL_MEM_OBJECT_BUFFER = 0x10F0,
    CL_MEM_TYPE = 0x1100,
    CL_MEM_SIZE = 0x1102,
    CL_MEM_HOST_PTR = 0x1103,
    CL_MEM_ASSOCIATED_MEMOBJECT = 0x1107,
    CL_MEM_OFFSET = 0x1108,
    ALIGNMENT = 16,
};

static word ask(word memory, uint32_t property) {
    word value = 0;
    word size = property == CL_MEM_TYPE ? sizeof(uint32_t) : sizeof value;
    STATUS(clGetMemObjectInfo, memory, property, size, (word)&value);
    return value;
}

// value_of returns an argument's bytes as a number, or 0 if it has none or too many.
static word value_of(const struct argument *a) {
    word value = 0;
    if (a->kind == VALUE && a->value && a->size <= sizeof value) {
        memcpy(&value, a->value, a->size);
    }
    return value;
}

// extent_of returns where an argument's memory lies, or NULL if it is no memory object that the interposer knows.
static const struct extent *extent_of(const struct argument *a) {
    if (kind_of(a) != MEMORY) {
        return NULL;
    }
    struct object *o = object_of(value_of(a));
    if (!o->has_extent) {
        word parent = ask(o->handle, CL_MEM_ASSOCIATED_MEMOBJECT), whole = o->handle;
        if (parent && ask(o->handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) { // an image, made from a buffer
            whole = parent, parent = ask(whole, CL_MEM_ASSOCIATED_MEMOBJECT);
        }
        word root = parent ? parent : whole, host = ask(root, CL_MEM_HOST_PTR);
        word start = host + ask(whole, CL_MEM_OFFSET);
        o->extent = (struct extent){host ? 0 : root, start, start + ask(whole, CL_MEM_SIZE)};
        o->has_extent = true;
    }
    return &o->extent;
}

static bool is_apart(const struct object *k, uint32_t index, const struct extent *own) {
    for (uint32_t i = 0; i < k->argument_count; i++) {
        const struct extent *other = i == index ? NULL : extent_of(&k->arguments[i]);
        if (other && other->root == own->root && other->start < own->end && own->start < other->end) {
            return false;
        }
    }
    return true;
}

static bool arguments_suit(const struct guard *g, const struct object *k) {
    for (word rest = g->apart | g->aligned | g->pinned; rest; rest &= rest - 1) {
        uint32_t i = __builtin_ctzll(rest);
        word bit = (word)1 << i, value = i < k->argument_count ? value_of(&k->arguments[i]) : 0;
        if (g->pinned & bit) {
            if (value != g->values[i]) {
                return false;
            }
        } else if (value) { // a null pointer suits any assumption
            const struct extent *e = extent_of(&k->arguments[i]);
            if (!e || (g->aligned & bit && e->start % ALIGNMENT) || (g->apart & bit && !is_apart(k, i, e))) {
                return false;
            }
        }
    }
    return true;
}

bool launch_suits(const struct launch *l) {
    const struct guard *g = &l->tally->guard;
    if ((g->only[0] && memcmp(g->only, l->geometry, sizeof l->geometry)) ||
        (g->dimensions && g->dimensions != l->dimensions)) {
        return false;
    }
    for (uint32_t i = 0; i < l->dimensions; i++) {
        word global = l->geometry[1 + i], local = l->geometry[4 + i], offset = l->geometry[7 + i];
        if ((g->global[i] && g->global[i] != global) || (g->local[i] && (g->local[i] != local || global % local)) ||
            (g->regrouped[i] && global % g->regrouped[i]) || (g->no_offset && offset) ||
            (g->small_ids && (global > INT32_MAX || offset > INT32_MAX - global))) {
            return false;
        }
    }
    return arguments_suit(g, l->object);
}

static void note(struct bits *seen, word value) {
    if (value & ~seen->ones) {
        seen->ones |= value;
    }
    if (~value & ~seen->zeros) {
        seen->zeros |= ~value;
    }
}

void note_values(const struct launch *l) {
    struct tally *t = l->tally;
    for (uint32_t i = 0; i < GEOMETRY; i++) {
        note(&t->geometry[i], l->geometry[i]);
    }
    for (uint32_t i = 0; i < l->object->argument_count && i < ASSUMED_ARGUMENTS; i++) {
        note(&t->arguments[i], value_of(&l->object->arguments[i]));
    }
}
