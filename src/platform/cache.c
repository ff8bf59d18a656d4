// Making sure that the driver has somewhere to keep compiled shaders.
#include "platform/cache.h"

#include "base/file.h"

#include <ftw.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && word_find("1 true TRUE True yes y", value);
}

// Mesa takes the home folder from the password file, and makes only the last level of a path.
static bool is_usable(struct arena *arena) {
    const struct passwd *user = getpwuid(getuid());
    const char *root = getenv("MESA_SHADER_CACHE_DIR");
    root = root ? root : getenv("XDG_CACHE_HOME");
    root = root || !user ? root : path_join(arena, user->pw_dir, ".cache");
    if (!root || is_on("MESA_SHADER_CACHE_DISABLE") || is_on("MESA_GLSL_CACHE_DISABLE"))
        return false;
    const char *cache = path_join(arena, root, "mesa_shader_cache");
    mkdir(root, 0700);
    mkdir(cache, 0700);
    return path_is_folder(cache) && access(cache, W_OK | X_OK) == 0;
}

char *driver_cache_provide(void) {
    struct arena arena = {0};
    const char *temporary = getenv("TMPDIR");
    char *folder = path_join(&arena, temporary ? temporary : "/tmp", "slope-cache-XXXXXX");
    folder = !is_usable(&arena) && mkdtemp(folder) ? memory_string(folder) : NULL;
    arena_free(&arena);
    if (folder) {
        unsetenv("MESA_GLSL_CACHE_DISABLE");
        setenv("MESA_SHADER_CACHE_DISABLE", "false", true);
        setenv("MESA_SHADER_CACHE_DIR", folder, true);
        setenv("__GL_SHADER_DISK_CACHE_PATH", folder, true);
    }
    return folder;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void driver_cache_remove(char *folder) {
    if (folder)
        nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
