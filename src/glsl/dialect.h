// The ways that people write a shader, and what each needs around it.
#pragma once

#include "glsl/glsl.h"

struct dialect {
    // A source is in the first dialect whose tests it passes.
    struct {
        bool compute;
        int lowest_version, highest_version; // of its own #version; 0 for none
        bool es;
        const char *any_word, *no_global;
    } test;
    int version;             // what it is compiled as: 0 for its own, or the driver's best
    const char *preludes[5]; // in shaders/prelude
    const char *postlude;    // for a source with no global by the name of its test's word
    bool owns_location_zero, imitates_webgl, keeps_corner;
};

const struct dialect *dialect_of(const struct glsl_draft *draft, bool compute);
bool draft_has_word(const struct glsl_draft *draft, const char *words); // any of them
