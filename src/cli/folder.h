// Writing a new deck's folder, for `new` and `import`.
#pragma once

#include "deck/shadertoy.h"

// Both go through the bundle's deck and files. The first reports any that exists already.
bool folder_is_free(const char *folder, const struct bundle *bundle, const slope_sink *sink);
// Writes all of them, or none.
bool folder_write(const char *folder, const struct bundle *bundle, const slope_sink *sink);
