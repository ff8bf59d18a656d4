// The include expander and all that follows it. Form feeds cut the input into the files a, b, c and
// so on.
#include "fuzz.h"
#include "glsl/glsl.h"

#include <errno.h>

static int read_part(void *user, const char *path, const char **text, size_t *size) {
    const char *at = user;
    for (char name = 'a'; at && name < *path; name++) {
        at = strchr(at, '\f');
        at = at ? at + 1 : NULL;
    }
    if (!at || strlen(path) != 1)
        return ENOENT;
    *text = at;
    *size = strcspn(at, "\f");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    slope_source_desc desc = {"a", .compute = size % 8 == 0, .read = read_part,
                              .user = arena_slice(&arena, (const char *)data, size)};
    slope_source_release(glsl_build(&desc, 450, EXAMINER));
    arena_free(&arena);
    return 0;
}
