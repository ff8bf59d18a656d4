// OpenGL, and the one way that slope links a program.
#pragma once

#include "base/text.h"

#include <glad/gl.h>

// With no vertex source, `main` is a compute shader. Returns 0 on failure, with the driver's words
// in `log`.
GLuint gl_link(const char *vertex, const char *main, struct text *log);
