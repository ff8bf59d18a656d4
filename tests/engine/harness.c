// Runs each test on a new engine, in a context that a first engine keeps open.
#include "harness.h"

#include <EGL/egl.h>
#include <stdio.h>
#include <string.h>

slope_engine *engine;
slope_frame frame;
size_t allocations, name_lookups;
const slope_sampling nearest = {SLOPE_NEAREST, SLOPE_CLAMP};

static struct CMUnitTest tests[128];
static size_t test_count;
static char unexpected[1200], unexpected_code[32];

// NOLINTBEGIN: the linker's --wrap chooses these names.
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
char *__real_strdup(const char *);
void *__wrap_malloc(size_t size) {
    return allocations++, __real_malloc(size);
}
void *__wrap_calloc(size_t count, size_t size) {
    return allocations++, __real_calloc(count, size);
}
void *__wrap_realloc(void *block, size_t size) {
    return allocations++, __real_realloc(block, size);
}
char *__wrap_strdup(const char *string) {
    return allocations++, __real_strdup(string);
}
// NOLINTEND

static int count_lookup(unsigned program, const char *name) {
    name_lookups++;
    return ((int (*)(unsigned, const char *))eglGetProcAddress("glGetUniformLocation"))(program,
                                                                                        name);
}

static void *find_function(const char *name) {
    union {
        void (*function)(void);
        void *object;
    } found = {strcmp(name, "glGetUniformLocation") ? eglGetProcAddress(name)
                                                    : (void (*)(void))count_lookup};
    return found.object;
}

bool gl_has_texture(unsigned name) {
    return ((unsigned char (*)(unsigned))eglGetProcAddress("glIsTexture"))(name);
}

bool gl_has_buffer(unsigned name) {
    return ((unsigned char (*)(unsigned))eglGetProcAddress("glIsBuffer"))(name);
}

static void hear(void *user, const slope_diagnostic *diagnostic) {
    (void)user;
    if (*unexpected)
        return;
    snprintf(unexpected, sizeof unexpected, "%s", diagnostic->message);
    snprintf(unexpected_code, sizeof unexpected_code, "%s", diagnostic->code);
}

void expect_diagnostic(const char *code) {
    assert_string_equal(unexpected_code, code);
    *unexpected = *unexpected_code = '\0';
}

static int set_up(void **state) {
    (void)state;
    *unexpected = *unexpected_code = '\0';
    frame = (slope_frame){.width = 8, .height = 4};
    engine = slope_engine_create(&(slope_engine_desc){find_function, {hear, NULL}});
    slope_engine_debug(engine);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    slope_engine_destroy(engine);
    assert_string_equal(unexpected, "");
    return 0;
}

void enrol(const char *name, void (*test)(void **state)) {
    tests[test_count++] = (struct CMUnitTest){name, test, set_up, tear_down, NULL};
}

slope_pass *make_pass(const char *text, const slope_pass_desc *desc) {
    slope_pass *pass = slope_pass_from_text(engine, text, desc);
    assert_string_equal(unexpected, "");
    assert_non_null(pass);
    return pass;
}

void need_buffers(void) {
    if (!slope_engine_limits(engine)->buffer_bindings)
        skip();
}

void assert_pixel(slope_pass *pass, int attachment, int x, int y, float r, float g, float b,
                  float a) {
    float seen[4], wanted[] = {r, g, b, a};
    assert_true(slope_pass_read_pixel(pass, attachment, x, y, seen));
    for (int i = 0; i < 4; i++)
        if (!(seen[i] - wanted[i] < 1e-5f && wanted[i] - seen[i] < 1e-5f))
            fail_msg("(%d, %d) is %g %g %g %g, not %g %g %g %g", x, y, seen[0], seen[1], seen[2],
                     seen[3], r, g, b, a);
}

const char *write_image(const char *name) {
    static const char bytes[] = "P6 1 2 255\n\xFF\0\0\0\0\xFF";
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    fwrite(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    return name;
}

int main(void) {
    slope_engine *owner =
        slope_engine_create(&(slope_engine_desc){.sink = {slope_print_diagnostic}});
    if (!owner)
        return 1;
    int failures = _cmocka_run_group_tests("engine", tests, test_count, NULL, NULL);
    slope_engine_destroy(owner);
    return failures != 0;
}
