// Walking paths a name at a time.
#include "platform/trail.h"

#include "base/file.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static void add_folder(struct trail *trail, const char *folder) {
    struct stat status;
    if (map_get(&trail->listed, folder) || stat(folder, &status) != 0)
        return;
    map_set(&trail->arena, &trail->listed, folder, "");
    PUSH(&trail->arena, trail->folders, folder);
    trail->identity += hash_number(hash_string(status.st_dev, folder), status.st_ino);
}

static const char *walk(struct trail *trail, const char *folder, const char *path, int links);

// Returns the real folder that the name leads to, or "" if it leads to none.
static const char *step(struct trail *trail, const char *folder, const char *name, int links) {
    struct arena *arena = &trail->arena;
    if (string_equal(name, ".") || string_equal(name, ".."))
        return path_join(arena, folder, name);
    const char *path = arena_format(arena, "%s/%s", folder[1] ? folder : "", name);
    const char *known = map_get(&trail->steps, path);
    if (known)
        return known;
    map_set(arena, &trail->steps, path, ""); // a loop of links ends here
    add_folder(trail, folder);
    map_set(arena, &trail->names, name, "");
    char target[PATH_MAX];
    ssize_t length = links < MOST_LINKS ? readlink(path, target, sizeof target) : -1;
    if (length > 0)
        known = walk(trail, folder, arena_slice(arena, target, length), links + 1);
    else
        known = path_is_folder(path) ? path : "";
    map_set(arena, &trail->steps, path, known);
    return known;
}

static const char *walk(struct trail *trail, const char *folder, const char *path, int links) {
    folder = *path == '/' ? "/" : folder;
    while (*folder && *(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        folder = step(trail, folder, arena_slice(&trail->arena, path, length), links);
        path += length;
    }
    return folder;
}

void trail_add(struct trail *trail, const char *path) {
    char here[PATH_MAX] = "";
    if (*path == '/' || getcwd(here, sizeof here))
        walk(trail, "/", arena_format(&trail->arena, "%s/%s", here, path), 0);
}

void trail_free(struct trail *trail) {
    arena_free(&trail->arena);
    *trail = (struct trail){0};
}
