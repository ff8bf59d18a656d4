// Says when some files may have changed. It errs on the side of saying so. There can be only one.
#pragma once

// Both are called on the watcher's own thread.
struct watcher_hooks {
    void *user;
    void (*stirred)(void *user,
                    double first_event); // by clock_seconds, once the writing has settled
    void (*failed)(void *user, const char *reason); // it then stirs once a second instead
};

struct watcher *watcher_start(const struct watcher_hooks *hooks);
// The files need not exist. It stirs once it is watching them, for what happened meanwhile.
void watcher_watch(struct watcher *watcher, const char *const *paths, int count);
void watcher_stop(struct watcher *watcher);
