// Three-valued evaluation of the preprocessor's conditionals.
#include "glsl/conditions.h"

#include "base/text.h"

#include <string.h>

struct branch {
    enum certainty outside, active, earlier_taken;
    int outer_region, region;
    const char *guard; // the macro of an #ifndef
};

struct macro {
    bool defined;
    int region;
};

enum certainty conditions_active(const struct conditions *conditions) {
    return conditions->branches.count ? LAST(conditions->branches)->active : YES;
}

int conditions_region(const struct conditions *conditions) {
    return conditions->branches.count ? LAST(conditions->branches)->region : 0;
}

bool conditions_region_is_open(const struct conditions *conditions, int region) {
    return region == 0 || conditions->open_regions.items[region - 1];
}

static enum certainty is_defined(const struct conditions *conditions, const char *name) {
    const struct macro *macro = map_find(&conditions->macros, name, word_length(name));
    if (macro && !conditions_region_is_open(conditions, macro->region))
        return MAYBE;
    if (macro)
        return macro->defined ? YES : NO;
    bool predefined = string_starts(name, "GL_") || string_starts(name, "__") ||
                      string_starts(name, "HW_PERFORMANCE");
    return predefined ? MAYBE : NO;
}

void conditions_define(struct conditions *conditions, const char *name, bool defined) {
    if (is_defined(conditions, name) == (defined ? YES : NO))
        return;
    struct macro *macro = NEW(conditions->arena, struct macro, 1);
    *macro = (struct macro){defined, conditions_region(conditions)};
    map_set(conditions->arena, &conditions->macros,
            arena_slice(conditions->arena, name, word_length(name)), macro);
    conditions->undefinitions += !defined;
}

static enum certainty opposite(enum certainty certainty) {
    return YES - certainty;
}

// Understands 0, 1, and one macro's being defined or not.
static enum certainty evaluate(struct conditions *conditions, const char *directive,
                               const char *test, const char **guard) {
    bool negated = string_equal(directive, "ifndef");
    if (string_equal(directive, "else") || string_equal(test, "1"))
        return YES;
    if (string_equal(test, "0"))
        return NO;
    if (!negated && !string_equal(directive, "ifdef")) {
        negated = *test == '!';
        test += negated + strspn(test + negated, " ");
        if (word_find(test, "defined") != test)
            return MAYBE;
        test += strlen("defined");
        test += strspn(test, " (");
        const char *rest = test + word_length(test);
        if (rest[strspn(rest, " )")])
            return MAYBE;
    }
    enum certainty defined = is_defined(conditions, test);
    conditions->open_questions += defined != YES;
    if (negated && defined == MAYBE)
        *guard = arena_slice(conditions->arena, test, word_length(test));
    return negated ? opposite(defined) : defined;
}

static void enter(struct conditions *conditions, struct branch *branch, const char *directive,
                  const char *test) {
    enum certainty holds = NO;
    if (branch->outside != NO)
        holds = evaluate(conditions, directive, test, &branch->guard);
    enum certainty taken = MIN(holds, opposite(branch->earlier_taken));
    branch->earlier_taken = MAX(branch->earlier_taken, holds);
    branch->active = MIN(branch->outside, taken);
    branch->region = branch->outer_region;
    if (taken == MAYBE) {
        PUSH(conditions->arena, conditions->open_regions, true);
        branch->region = conditions->open_regions.count;
    }
}

static void leave(struct conditions *conditions, struct branch *branch, bool last) {
    if (branch->region == branch->outer_region)
        return;
    conditions->open_regions.items[branch->region - 1] = false;
    // After "#ifndef G, #define G, #endif", G is defined whichever way the test went.
    struct macro *macro =
        last && branch->guard ? map_get(&conditions->macros, branch->guard) : NULL;
    if (macro && macro->defined && macro->region == branch->region)
        macro->region = branch->outer_region;
}

bool conditions_follow(struct conditions *conditions, const char *directive, const char *argument,
                       enum certainty *active) {
    *active = conditions_active(conditions);
    bool defines = string_equal(directive, "define");
    if (*active != NO && (defines || string_equal(directive, "undef")))
        conditions_define(conditions, argument, defines);
    if (word_find("if ifdef ifndef", directive)) {
        int region = conditions_region(conditions);
        PUSH(conditions->arena, conditions->branches,
             (struct branch){.outside = *active, .outer_region = region});
        enter(conditions, LAST(conditions->branches), directive, argument);
        return true;
    }
    if (!word_find("elif else endif", directive) || !conditions->branches.count)
        return false;
    struct branch *branch = LAST(conditions->branches);
    bool last = string_equal(directive, "endif");
    *active = branch->outside;
    leave(conditions, branch, last);
    if (last) {
        conditions->branches.count--;
    } else {
        enter(conditions, branch, directive, argument);
        branch->guard = NULL;
    }
    return true;
}
