// Reading and writing whole files, and working with paths. Failures are errno values.
#pragma once

#include "base/text.h"

#include <sys/stat.h>

// Reads a regular file of at most `limit` bytes: else ENODEV, EISDIR or EFBIG.
int file_read(const char *path, size_t limit, struct text *contents);
// Why a file could not be read, with the name that was probably meant if it is missing.
const char *file_problem(struct arena *arena, const char *path, int error);
int file_write_all(int descriptor, const void *data, size_t size);
// Writes a file that must not exist yet.
int file_create(const char *path, const void *data, size_t size);

// A file that takes its name only once it is whole. It replaces the target of a symlink, and keeps
// an old file's permissions. A device or pipe is written directly.
struct draft {
    struct arena arena;
    const char *path, *temporary;
    int descriptor;
};

int draft_open(struct draft *draft, const char *path);
// Publishes the draft if `error` is 0, and otherwise removes it. Returns the first error.
int draft_close(struct draft *draft, int error);
int file_replace(const char *path, const void *data, size_t size);

bool path_exists(const char *path);
bool path_is_folder(const char *path);
int path_make_folders(const char *path);
const char *path_name(const char *path);
char *path_stem(struct arena *arena, const char *path);
char *path_folder(struct arena *arena, const char *path); // "" for the working folder
// Drops "." and, where no symlink makes that wrong, "folder/..".
char *path_join(struct arena *arena, const char *folder, const char *name);
// The path as the folders themselves spell it, where only letter case differs; or NULL.
char *path_true_case(struct arena *arena, const char *path);
