// Times calls of slope.h, each beside the bare GL that does the same. Prints: name, then the two
// times in microseconds.
#include <glad/gl.h>

#include "base/clock.h"

#include <EGL/egl.h>
#include <slope.h>
#include <stdio.h>
#include <stdlib.h>

static slope_pass *pass;
static slope_frame frame;
static float *numbers;
static GLuint framebuffer, texture, buffer;

static size_t bytes(void) {
    return sizeof(float) * frame.width * frame.height;
}

static void read_bare(int width, int height, GLenum type) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, width, height, GL_RGBA, type, numbers);
}

static void data_texture(bool bare) {
    if (!bare) {
        slope_pass_set_data(pass, "data", numbers, frame.width, frame.height, 1,
                            (slope_sampling){0});
        return;
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, frame.width, frame.height, GL_RED, GL_FLOAT, numbers);
}

static void buffer_upload(bool bare) {
    if (bare)
        glNamedBufferSubData(buffer, 0, (GLsizeiptr)bytes(), numbers);
    else
        slope_pass_set_buffer(pass, 0, numbers, bytes());
}

static void buffer_read(bool bare) {
    if (bare)
        glGetNamedBufferSubData(buffer, 0, (GLsizeiptr)bytes(), numbers);
    else
        slope_buffer_read(slope_pass_buffer(pass, 0), 0, numbers, bytes());
}

static void read_floats(bool bare) {
    bare ? read_bare(frame.width, frame.height, GL_FLOAT) : (void)slope_pass_read(pass, 0, numbers);
}

static void read_bytes(bool bare) {
    bare ? read_bare(frame.width, frame.height, GL_UNSIGNED_BYTE)
         : (void)slope_pass_read_bytes(pass, 0, (uint8_t *)numbers);
}

static void read_pixel(bool bare) {
    bare ? read_bare(1, 1, GL_FLOAT) : (void)slope_pass_read_pixel(pass, 0, 0, 0, numbers);
}

// Its floor reads every texel, and adds nothing up.
static void read_mean(bool bare) {
    bare ? read_floats(true) : (void)slope_pass_read_mean(pass, 0, numbers);
}

static void measure(const char *name, void (*call)(bool bare)) {
    double best[2] = {1e9, 1e9};
    for (int round = 0; round < 10; round++) {
        double start = clock_seconds(), took = 0;
        int calls = 0;
        do
            call(round % 2), calls++;
        while ((took = clock_seconds() - start) < 0.02);
        best[round % 2] = took / calls < best[round % 2] ? took / calls : best[round % 2];
    }
    printf("%s, %dx%d\t%f\t%f\n", name, frame.width, frame.height, best[0] * 1e6, best[1] * 1e6);
}

static void draw(slope_format format) {
    slope_pass_configure(pass, &(slope_pass_desc){.format = format});
    slope_pass_draw(pass, &frame);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0,
                              slope_texture_gl(slope_pass_texture(pass, 0)), 0);
}

int main(void) {
    slope_engine *engine =
        slope_engine_create(&(slope_engine_desc){.sink = {slope_print_diagnostic}});
    if (!engine || gladLoadGL(eglGetProcAddress) < GLAD_MAKE_VERSION(4, 5))
        return 3;
    pass = slope_pass_from_text(engine, "void main() { fragColor = sin(gl_FragCoord); }", NULL);
    glCreateFramebuffers(1, &framebuffer);
    const slope_frame frames[] = {{64, 64}, {1920, 1080}};
    for (int i = 0; i < 2; i++) {
        frame = frames[i];
        numbers = calloc(4, bytes());
        data_texture(false);
        buffer_upload(false);
        texture = slope_texture_gl(slope_pass_input(pass, "data")->texture);
        buffer = slope_buffer_gl(slope_pass_buffer(pass, 0));
        measure("data texture", data_texture);
        measure("buffer upload", buffer_upload);
        measure("buffer read", buffer_read);
        draw(SLOPE_RGBA8);
        measure("read rgba8 as bytes", read_bytes);
        measure("read rgba8 as floats", read_floats);
        measure("mean of rgba8", read_mean);
        draw(SLOPE_RGBA32F);
        measure("read rgba32f", read_floats);
        measure("mean of rgba32f", read_mean);
        measure("one pixel", read_pixel);
        free(numbers);
    }
    slope_engine_destroy(engine);
    return 0;
}
