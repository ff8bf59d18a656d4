// Allocation: zeroed heap blocks, arenas that are freed in one call, and growing lists.
// These abort when memory runs out. Blocks whose size a user's file decides come from malloc.
#pragma once

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define MEBIBYTE ((size_t)1 << 20)
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void *memory_alloc(size_t bytes);
void *memory_resize(void *block, size_t bytes);
char *memory_string(const char *string);

// Zero is an empty arena.
struct arena {
    struct arena_block *blocks;
};

void *arena_alloc(struct arena *arena, size_t bytes);
void *arena_copy(struct arena *arena, const void *data, size_t bytes);
char *arena_slice(struct arena *arena, const char *start, size_t length);
char *arena_string(struct arena *arena, const char *string);
PRINTF(2) char *arena_format(struct arena *arena, const char *format, ...);
void arena_free(struct arena *arena);

#define NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

// Zero is an empty list. It grows in an arena or, given NULL for one, on the heap.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        int count, capacity;                                                                       \
    }

#define PUSH(arena, list, ...)                                                                     \
    ((list).items = list_grow(arena, (list).items, (list).count, &(list).capacity,                 \
                              sizeof(__typeof__(*(list).items))),                                  \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#define REMOVE(list, item)                                                                         \
    list_remove((list).items, &(list).count, item, sizeof(__typeof__(*(list).items)))

#define LAST(list) (&(list).items[(list).count - 1])

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared.
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

void *list_grow(struct arena *arena, void *items, int count, int *capacity, size_t item_size);
void list_remove(void *items, int *count, void *item, size_t item_size);

// Counts a handle's holders beyond the first, so that zero is right for a new one.
typedef atomic_int references;
void references_add(references *holders);
bool references_drop(references *holders); // true for the last holder
