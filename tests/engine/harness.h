// Tests of the engine through slope.h alone, on a real driver. Any diagnostic that a test does not
// expect fails it, GL's debug output included.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <slope.h>

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void enrol_##name(void) {                                  \
        enrol(#name, name);                                                                        \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)

#define FLOATS(...) (&(slope_pass_desc){__VA_ARGS__, .format = SLOPE_RGBA32F})

extern slope_engine *engine;
extern slope_frame frame;   // 8 by 4
extern size_t allocations;  // by the library
extern size_t name_lookups; // in GL
extern const slope_sampling nearest;

void enrol(const char *name, void (*test)(void **state));
slope_pass *make_pass(const char *text, const slope_pass_desc *desc);
void expect_diagnostic(const char *code);
void need_buffers(void);
void assert_pixel(slope_pass *pass, int attachment, int x, int y, float r, float g, float b,
                  float a);
bool gl_has_texture(unsigned name);
bool gl_has_buffer(unsigned name);
// A 1 by 2 image in the working folder, red above blue.
const char *write_image(const char *name);
