// What the fuzzers share.
#pragma once

#include "base/report.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Reads all of a diagnostic, and holds it to what slope.h promises.
static inline void examine(void *user, const slope_diagnostic *diagnostic) {
    (void)user;
    if (!*diagnostic->code || !*diagnostic->message || diagnostic->line < 0 ||
        diagnostic->caret > utf8_count(diagnostic->excerpt, strlen(diagnostic->excerpt)))
        abort();
}

#define EXAMINER (&(slope_sink){examine, NULL})
