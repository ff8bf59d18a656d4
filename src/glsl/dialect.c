// The table of dialects.
#include "glsl/dialect.h"

#include <string.h>

enum { ANY = 9999 };

static const struct dialect dialects[] = {
    // Compute, with and without a #version.
    {.test = {.compute = true, .lowest_version = 1, .highest_version = ANY, .es = true},
     .version = 430},
    {.test = {.compute = true, .lowest_version = 1, .highest_version = ANY}},
    {.test = {.compute = true, .any_word = "local_size_x local_size_y local_size_z"},
     .preludes = {"builtins"}},
    {.test = {.compute = true}, .preludes = {"builtins", "groups"}},
    // Shadertoy.
    {.test = {.highest_version = ANY, .any_word = "mainImage", .no_global = "main"},
     .version = 330,
     .preludes = {"webgl", "shadertoy", "builtins"},
     .owns_location_zero = true,
     .postlude = "shadertoy-macro",
     .imitates_webgl = true,
     .keeps_corner = true},
    // The Book of Shaders and glslViewer.
    {.test = {.any_word = "gl_FragColor gl_FragData"},
     .version = 330,
     .preludes = {"webgl", "legacy", "legacy-output", "builtins"}},
    // Native.
    {.test = {.any_word = "texture2D textureCube varying"},
     .preludes = {"legacy", "output", "builtins"},
     .owns_location_zero = true},
    {.preludes = {"output", "builtins"}, .owns_location_zero = true},
    // A #version that a core context, or slope's vertex shader, cannot go with.
    {.test = {.lowest_version = 1, .highest_version = 299, .any_word = "gl_FragColor gl_FragData"},
     .version = 330,
     .preludes = {"webgl", "legacy", "legacy-output"}},
    {.test = {.lowest_version = 1, .highest_version = 299}, .version = 330, .preludes = {"legacy"}},
    {.test = {.lowest_version = 300, .highest_version = 300, .es = true},
     .version = 330,
     .preludes = {"webgl"}},
    {.test = {.lowest_version = 301, .highest_version = ANY, .es = true}, .version = 430},
    // Bonzomatic.
    {.test = {.lowest_version = 1, .highest_version = ANY, .any_word = "fGlobalTime v2Resolution"},
     .preludes = {"bonzomatic", "legacy"}},
    // Any other #version gets nothing.
    {.test = {.lowest_version = 1, .highest_version = ANY}},
};

bool draft_has_word(const struct glsl_draft *draft, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = word_length(words);
        if (map_find(&draft->words, words, length))
            return true;
    }
    return false;
}

static bool passes(const struct dialect *dialect, const struct glsl_draft *draft, bool compute) {
    return dialect->test.compute == compute && draft->version >= dialect->test.lowest_version &&
           draft->version <= dialect->test.highest_version && (!dialect->test.es || draft->es) &&
           (!dialect->test.any_word || draft_has_word(draft, dialect->test.any_word)) &&
           (!dialect->test.no_global || !map_get(&draft->globals, dialect->test.no_global));
}

const struct dialect *dialect_of(const struct glsl_draft *draft, bool compute) {
    const struct dialect *dialect = dialects;
    while (dialect < dialects + COUNT(dialects) - 1 && !passes(dialect, draft, compute))
        dialect++;
    return dialect;
}
