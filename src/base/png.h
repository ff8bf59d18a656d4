// Writing PNG quickly.
#pragma once

#include "base/text.h"

// Takes 8-bit RGBA with its bottom row first. An opaque picture is written without its alpha.
// Reuses `file`'s memory.
void png_encode(const uint8_t *rgba, int width, int height, bool opaque, struct text *file);
