// Watching folders with inotify-tools, which is GPL-2 and is used in this file alone.
//
// The library has one global instance, no locks and no descriptor to poll, so one thread makes
// every call to it, and a signal interrupts that thread's wait. It cannot forget a deleted folder,
// so a new set of folders gets a new instance.
#include "platform/watcher.h"

#include "base/clock.h"
#include "base/text.h"
#include "platform/system.h"
#include "platform/trail.h"

#include <errno.h>
#include <inotifytools/inotifytools.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#define WAKE_SIGNAL SIGURG
#define BEGINS (IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVED_FROM)
#define ENDS (IN_CLOSE_WRITE | IN_MOVED_TO)
#define RENAMES (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO)

// In seconds: the quiet that ends a save; the same while a file is open or gone; and the most.
static const double brief_quiet = 0.002, long_quiet = 0.15, longest_burst = 1;

struct watcher {
    struct watcher_hooks hooks;
    pthread_t thread;
    pthread_mutex_t lock;
    struct text paths; // each followed by a NUL
    atomic_bool has_news, stopping, waiting;

    struct trail trail;
    bool running, failed, stale, moved;
    LIST(uint64_t) unfinished; // names whose save has begun and not ended
};

static void interrupt(int signal) {
    (void)signal;
}

static void fail(struct watcher *watcher, int error) {
    if (!watcher->failed) {
        struct text reason = {0};
        if (error == ENOSPC || error == EMFILE)
            text_format(&reason, "out of inotify watches; %s", system_watch_advice());
        else
            text_add(&reason, strerror(error));
        watcher->hooks.failed(watcher->hooks.user, reason.data);
        text_free(&reason);
    }
    watcher->failed = true;
}

static void shut_down(struct watcher *watcher) {
    // The library would serve its unread events to the next instance.
    while (watcher->running && inotifytools_next_events(0, 1)) {
    }
    if (watcher->running)
        inotifytools_cleanup();
    watcher->running = false;
}

// Returns whether the watches had to change.
static bool follow_paths(struct watcher *watcher) {
    uint64_t before = watcher->trail.identity;
    trail_free(&watcher->trail);
    struct text paths = {0};
    pthread_mutex_lock(&watcher->lock);
    text_append(&paths, watcher->paths.data, watcher->paths.size);
    watcher->has_news = false;
    pthread_mutex_unlock(&watcher->lock);
    for (size_t at = 0; at < paths.size; at += strlen(paths.data + at) + 1)
        trail_add(&watcher->trail, paths.data + at);
    text_free(&paths);
    if (before == watcher->trail.identity && !watcher->stale)
        return false;

    shut_down(watcher);
    watcher->stale = false;
    watcher->running = inotifytools_initialize();
    if (!watcher->running)
        fail(watcher, inotifytools_error());
    EACH (folder, watcher->trail.folders)
        if (watcher->running && !inotifytools_watch_file(*folder, BEGINS | ENDS | IN_ATTRIB) &&
            inotifytools_error() != EACCES && inotifytools_error() != ENOENT)
            fail(watcher, inotifytools_error());
    return true;
}

// Returns whether the event may matter.
static bool take_event(struct watcher *watcher, const struct inotify_event *event) {
    bool lost = event->mask & (IN_Q_OVERFLOW | IN_IGNORED);
    watcher->stale |= lost;
    if (lost || !event->len || !map_get(&watcher->trail.names, event->name))
        return lost;
    watcher->moved |= (event->mask & RENAMES) != 0;
    uint64_t name = hash_string(event->wd, event->name);
    for (int i = watcher->unfinished.count - 1; i >= 0 && (event->mask & (BEGINS | ENDS)); i--)
        if (watcher->unfinished.items[i] == name)
            REMOVE(watcher->unfinished, &watcher->unfinished.items[i]);
    if ((event->mask & BEGINS) && system_reports_closes())
        PUSH(NULL, watcher->unfinished, name);
    return true;
}

static void let_settle(struct watcher *watcher, double first) {
    for (double last = first, now = first;
         now - last < (watcher->unfinished.count ? long_quiet : brief_quiet) &&
         now - first < longest_burst;
         now = clock_seconds()) {
        const struct inotify_event *event = inotifytools_next_events(0, 1);
        if (!event)
            usleep(500);
        else if (take_event(watcher, event))
            last = clock_seconds();
    }
    watcher->unfinished.count = 0;
}

static const struct inotify_event *await_event(struct watcher *watcher) {
    const struct inotify_event *event = NULL;
    watcher->waiting = true;
    if (!watcher->has_news && !watcher->stopping) {
        if (watcher->running)
            event = inotifytools_next_events(1, 1);
        else
            sleep(1);
    }
    watcher->waiting = false;
    return event;
}

static void *watch(void *user) {
    struct watcher *watcher = user;
    double stirred = 0;
    while (!watcher->stopping) {
        // A folder may come or go between the walk and the watch, so walk until nothing changes.
        if (watcher->has_news || watcher->moved || watcher->stale) {
            bool had_news = watcher->has_news;
            watcher->moved = follow_paths(watcher);
            if (had_news || watcher->moved)
                watcher->hooks.stirred(watcher->hooks.user, stirred = clock_seconds());
            continue;
        }
        const struct inotify_event *event = await_event(watcher);
        double now = clock_seconds();
        bool matters = event && take_event(watcher, event);
        if (matters)
            let_settle(watcher, now);
        watcher->moved |= watcher->failed && now - stirred >= 1;
        if (matters || (watcher->failed && now - stirred >= 1))
            watcher->hooks.stirred(watcher->hooks.user, stirred = now);
    }
    shut_down(watcher);
    return NULL;
}

struct watcher *watcher_start(const struct watcher_hooks *hooks) {
    struct watcher *watcher = memory_alloc(sizeof *watcher);
    watcher->hooks = *hooks;
    sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = interrupt}, NULL);
    pthread_mutex_init(&watcher->lock, NULL);
    if (pthread_create(&watcher->thread, NULL, watch, watcher) != 0)
        abort();
    return watcher;
}

// A signal that lands just before the wait is lost, so it is sent until the thread has woken.
static void raise_flag(struct watcher *watcher, atomic_bool *flag) {
    *flag = true;
    while (*flag && watcher->waiting) {
        pthread_kill(watcher->thread, WAKE_SIGNAL);
        usleep(200);
    }
}

void watcher_watch(struct watcher *watcher, const char *const *paths, int count) {
    pthread_mutex_lock(&watcher->lock);
    watcher->paths.size = 0;
    for (int i = 0; i < count; i++)
        text_append(&watcher->paths, paths[i], strlen(paths[i]) + 1);
    pthread_mutex_unlock(&watcher->lock);
    raise_flag(watcher, &watcher->has_news);
}

void watcher_stop(struct watcher *watcher) {
    if (!watcher)
        return;
    raise_flag(watcher, &watcher->stopping);
    pthread_join(watcher->thread, NULL);
    pthread_mutex_destroy(&watcher->lock);
    trail_free(&watcher->trail);
    text_free(&watcher->paths);
    free(watcher->unfinished.items);
    free(watcher);
}
