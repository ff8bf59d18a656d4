// Files that the build puts inside the program. The Makefile writes the tables.
#pragma once

#include <stddef.h>
#include <string.h>

struct embedded {
    const char *name;       // its path in the source tree; NULL ends a table
    const char *data, *end; // a NUL follows the data
};

extern const struct embedded library_files[]; // in libslope
extern const struct embedded program_files[]; // in the program only

static inline const struct embedded *embedded_find(const struct embedded *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}
