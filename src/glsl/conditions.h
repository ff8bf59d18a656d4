// Follows #if and #define far enough to tell lines that are surely active or surely skipped from
// the rest. The driver's preprocessor has the last word.
#pragma once

#include "base/map.h"

enum certainty { NO, MAYBE, YES };

// What is learnt inside a branch that may be skipped is known only while that region is open.
struct conditions {
    struct arena *arena;
    LIST(struct branch) branches;
    LIST(bool) open_regions;
    struct map macros;
    int undefinitions, open_questions; // #undef lines; tests of macros not known to be defined
};

enum certainty conditions_active(const struct conditions *conditions);
int conditions_region(const struct conditions *conditions); // 0 outside any doubtful branch
bool conditions_region_is_open(const struct conditions *conditions, int region);
void conditions_define(struct conditions *conditions, const char *name, bool defined);
// Takes any directive. For one of the #if family, returns true and says whether the directive's own
// line is active.
bool conditions_follow(struct conditions *conditions, const char *directive, const char *argument,
                       enum certainty *active);
