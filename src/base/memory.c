// Heap blocks, arenas and lists.
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    max_align_t data[];
};

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 256 * 1024 };

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
}

void *memory_alloc(size_t bytes) {
    return checked(calloc(1, MAX(bytes, 1)));
}

void *memory_resize(void *block, size_t bytes) {
    return checked(realloc(block, MAX(bytes, 1)));
}

char *memory_string(const char *string) {
    return checked(strdup(string));
}

void *arena_alloc(struct arena *arena, size_t bytes) {
    size_t alignment = _Alignof(max_align_t);
    bytes = (bytes + alignment - 1) / alignment * alignment;
    struct arena_block *block = arena->blocks;
    if (!block || block->size - block->used < bytes) {
        size_t usual = block ? MIN(block->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
        size_t size = MAX(bytes, usual);
        block = memory_alloc(sizeof *block + size);
        block->size = size;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    block->used += bytes;
    return (char *)block->data + block->used - bytes;
}

void *arena_copy(struct arena *arena, const void *data, size_t bytes) {
    void *copy = arena_alloc(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_slice(struct arena *arena, const char *start, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), start, length);
}

char *arena_string(struct arena *arena, const char *string) {
    return arena_slice(arena, string, strlen(string));
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void arena_free(struct arena *arena) {
    // The arena may live inside one of its own blocks.
    struct arena_block *block = arena->blocks;
    arena->blocks = NULL;
    while (block) {
        struct arena_block *next = block->next;
        free(block);
        block = next;
    }
}

void *list_grow(struct arena *arena, void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = MAX(4, *capacity * 2);
    if (!arena)
        return memory_resize(items, *capacity * item_size);
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

void list_remove(void *items, int *count, void *item, size_t item_size) {
    char *next = (char *)item + item_size;
    memmove(item, next, (char *)items + *count * item_size - next);
    --*count;
}

void references_add(references *holders) {
    atomic_fetch_add(holders, 1);
}

bool references_drop(references *holders) {
    return atomic_fetch_sub(holders, 1) == 0;
}
