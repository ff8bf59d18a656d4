// Linux, and what FreeBSD is expected to need.
#include "platform/system.h"

#ifdef __linux__

// This holds even after the program's file has been replaced.
const char *system_own_program(void) {
    return "/proc/self/exe";
}

bool system_reports_closes(void) {
    return true;
}

const char *system_watch_advice(void) {
    return "raise fs.inotify.max_user_watches and max_user_instances with sysctl";
}

#else

#include <limits.h>
#include <sys/sysctl.h>
#include <sys/types.h>

const char *system_own_program(void) {
    static char path[PATH_MAX];
    size_t size = sizeof path;
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PATHNAME, -1};
    return sysctl(name, 4, path, &size, NULL, 0) == 0 ? path : "slope";
}

bool system_reports_closes(void) {
    return false;
}

const char *system_watch_advice(void) {
    return "raise the limit on open files";
}

#endif
