// Preloaded into slope, this makes the real driver and kernel misbehave on request.
//
// A shader that holds FAULT_CRASH kills its compiler. One that holds FAULT_WAIT compiles only once
// the file "gate" exists. These files, in the working folder, do more:
//   lose-context  the next question about the context says that it was reset
//   no-watches    inotify is out of watches
//   is-gpu        the renderer does not call itself llvmpipe
//   busy-gpu      each wait for the GPU takes 0.1 s longer, as if behind other work
//   gl-objects    4 bytes, in which the count of live GL objects is kept
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glad/gl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#pragma GCC diagnostic ignored "-Wpedantic"

void *SDL_GL_GetProcAddress(const char *name);
void *eglGetProcAddress(const char *name);

static atomic_int unshared, *objects = &unshared;
static int is_trial;

__attribute__((constructor)) static void start(int count, char **words) {
    is_trial = count > 1 && strcmp(words[1], "trial") == 0;
    int file = is_trial ? -1 : open("gl-objects", O_RDWR);
    if (file >= 0) {
        objects = mmap(NULL, sizeof *objects, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
    }
}

static PFNGLSHADERSOURCEPROC real_glShaderSource;
static void fake_glShaderSource(GLuint shader, GLsizei count, const GLchar *const *text,
                                const GLint *length) {
    if (strstr(*text, "FAULT_CRASH"))
        raise(SIGKILL);
    while (strstr(*text, "FAULT_WAIT") && access("gate", F_OK) != 0) {
        close(open("waiting", O_CREAT | O_WRONLY, 0666));
        usleep(5000);
    }
    real_glShaderSource(shader, count, text, length);
}

static PFNGLGETGRAPHICSRESETSTATUSPROC real_glGetGraphicsResetStatus;
static GLenum fake_glGetGraphicsResetStatus(void) {
    return !is_trial && unlink("lose-context") == 0 ? GL_GUILTY_CONTEXT_RESET
                                                    : real_glGetGraphicsResetStatus();
}

static PFNGLGETSTRINGPROC real_glGetString;
static const GLubyte *fake_glGetString(GLenum name) {
    return name == GL_RENDERER && access("is-gpu", F_OK) == 0 ? (const GLubyte *)"a card"
                                                              : real_glGetString(name);
}

static PFNGLFINISHPROC real_glFinish;
static void fake_glFinish(void) {
    if (access("busy-gpu", F_OK) == 0)
        usleep(100000);
    real_glFinish();
}

static PFNGLCREATEPROGRAMPROC real_glCreateProgram;
static GLuint fake_glCreateProgram(void) {
    ++*objects;
    return real_glCreateProgram();
}

static PFNGLDELETEPROGRAMPROC real_glDeleteProgram;
static void fake_glDeleteProgram(GLuint program) {
    *objects -= program != 0;
    real_glDeleteProgram(program);
}

#define COUNTED(kind)                                                                              \
    static PFNGLGENTEXTURESPROC real_glGen##kind;                                                  \
    static PFNGLDELETETEXTURESPROC real_glDelete##kind;                                            \
    static void fake_glGen##kind(GLsizei count, GLuint *names) {                                   \
        *objects += count;                                                                         \
        real_glGen##kind(count, names);                                                            \
    }                                                                                              \
    static void fake_glDelete##kind(GLsizei count, const GLuint *names) {                          \
        for (int i = 0; i < count; i++)                                                            \
            *objects -= names[i] != 0;                                                             \
        real_glDelete##kind(count, names);                                                         \
    }

COUNTED(Textures)
COUNTED(Buffers)
COUNTED(Framebuffers)

#define FAKE(function)                                                                             \
    { #function, (void **)&real_##function, fake_##function }

static void *choose(const char *name, void *real) {
    const struct {
        const char *name;
        void **real, *fake;
    } fakes[] = {FAKE(glShaderSource),  FAKE(glGetGraphicsResetStatus), FAKE(glGetString),
                 FAKE(glFinish),        FAKE(glCreateProgram),          FAKE(glDeleteProgram),
                 FAKE(glGenTextures),   FAKE(glDeleteTextures),         FAKE(glGenBuffers),
                 FAKE(glDeleteBuffers), FAKE(glGenFramebuffers),        FAKE(glDeleteFramebuffers)};
    for (size_t i = 0; real && i < sizeof fakes / sizeof *fakes; i++)
        if (strcmp(fakes[i].name, name) == 0) {
            *fakes[i].real = real;
            return fakes[i].fake;
        }
    return real;
}

void *SDL_GL_GetProcAddress(const char *name) {
    return choose(name, NEXT(SDL_GL_GetProcAddress)(name));
}

void *eglGetProcAddress(const char *name) {
    return choose(name, NEXT(eglGetProcAddress)(name));
}

int inotify_add_watch(int descriptor, const char *path, uint32_t mask) {
    if (access("no-watches", F_OK) != 0)
        return NEXT(inotify_add_watch)(descriptor, path, mask);
    errno = ENOSPC;
    return -1;
}

// A leak inside a driver can be told from one of slope's only while the driver is loaded.
int dlclose(void *library) {
    (void)library;
    return 0;
}
