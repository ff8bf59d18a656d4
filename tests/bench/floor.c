// The least that GL needs to draw a shader: what slope is measured against.
// usage: floor SHADER WIDTH HEIGHT FRAMES MODE [PASSES]
// MODE is "plain", "feedback" (each float pass reads its last frame), "chain" (each reads the one
// before) or "window".
#include <glad/gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <SDL.h>
#include <stdbool.h>

enum { MOST_PASSES = 64 };

static SDL_Window *open_context(bool windowed, int width, int height) {
    if (windowed) {
        SDL_Init(SDL_INIT_VIDEO);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
        SDL_Window *window = SDL_CreateWindow("floor", 0, 0, width, height, SDL_WINDOW_OPENGL);
        SDL_GL_CreateContext(window);
        SDL_GL_SetSwapInterval(0);
        return window;
    }
    EGLDeviceEXT device = NULL;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &(EGLint){0});
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, core));
    return NULL;
}

static GLuint link_program(const char *path) {
    char *text = SDL_LoadFile(path, NULL);
    const char *sources[2][2] = {
        {"#version 330\n", "void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> "
                           "1) * 4 - 1, 0, 1); }"},
        {"#version 330\nout vec4 colour;\n#define gl_FragColor colour\n#define texture2D texture\n",
         text}};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    SDL_free(text);
    return program;
}

static void make_target(GLuint *texture, GLuint *framebuffer, GLint format, int width, int height) {
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, *texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

static int number(const char *word) {
    return (int)strtol(word, NULL, 10);
}

int main(int count, char **words) {
    if (count < 6)
        return 2;
    int width = number(words[2]), height = number(words[3]), frames = number(words[4]);
    int passes = count > 6 ? SDL_clamp(number(words[6]), 1, MOST_PASSES) : 1;
    bool feedback = strcmp(words[5], "feedback") == 0, chain = strcmp(words[5], "chain") == 0;
    SDL_Window *window = open_context(strcmp(words[5], "window") == 0, width, height);
    if (!gladLoadGL(eglGetProcAddress))
        return 3;

    int targets = feedback ? 2 : passes;
    GLuint vertex_array, textures[MOST_PASSES] = {0}, framebuffers[MOST_PASSES] = {0};
    GLuint program = link_program(words[1]);
    for (int i = 0; !window && i < targets; i++)
        make_target(&textures[i], &framebuffers[i], feedback ? GL_RGBA32F : GL_RGBA8, width,
                    height);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glViewport(0, 0, width, height);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "u_resolution"), (float)width, (float)height);
    GLint time = glGetUniformLocation(program, "u_time"),
          frame = glGetUniformLocation(program, "u_frame");

    for (int i = 0; i < frames * passes; i++) {
        int number = i / passes;
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i % targets]);
        glBindTexture(GL_TEXTURE_2D, feedback || chain ? textures[(i + targets - 1) % targets] : 0);
        glUniform1f(time, (float)number / 60);
        glUniform1i(frame, number);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        if (window)
            SDL_GL_SwapWindow(window);
        else if (!feedback && !chain)
            glFlush();
    }
    glFinish();
    return glGetError() != GL_NO_ERROR;
}
