// A GL context with no display, through EGL, on the first device that gives one.
#include "gpu/gpu.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

enum { MOST_DEVICES = 16 };

struct headless {
    EGLDisplay display;
    EGLContext context;
};

void *headless_find(const char *name) {
    union {
        void (*function)(void);
        void *object;
    } found = {eglGetProcAddress(name)};
    return found.object;
}

// EGL gives every caller the same display, so it is never terminated: others may be using it.
static struct headless *open_device(EGLDeviceEXT device) {
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  3,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                  EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return NULL;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
    if (!context)
        return NULL;
    struct headless *headless = memory_alloc(sizeof *headless);
    *headless = (struct headless){display, context};
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return headless;
    headless_close(headless);
    return NULL;
}

struct headless *headless_open(const slope_sink *sink) {
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (query_devices)
        query_devices(MOST_DEVICES, devices, &count);
    struct headless *headless = NULL;
    for (int i = 0; i < count && !headless; i++)
        headless = open_device(devices[i]);
    if (!headless)
        report_error(sink, "no-gl", NOWHERE,
                     "no driver offers OpenGL 3.3 through EGL; install your card's, or Mesa "
                     "(libegl-mesa0 and libgl1-mesa-dri on Debian)");
    return headless;
}

void headless_close(struct headless *headless) {
    if (!headless)
        return;
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
    free(headless);
}
