// A child process, kept ready, that tries each changed pass first. If it hangs or crashes, or the
// pass has been edited again, it is killed and another is started.
#pragma once

#include "show/trial.h"

// The parent sends a size_t and then that many bytes of trial; a size of 0 asks the child to exit.
// The child answers each trial twice, and says once that it is ready.
struct trial_reply {
    enum { REPLY_READY, REPLY_COMPILED, REPLY_MEASURED } stage;
    struct verdict verdict;
};

struct trial_waiting {
    int wake; // a descriptor that is readable when `cancelled` may have changed
    bool (*cancelled)(void *user);
    void *user;
};

struct trials *trials_start(double timeout);
struct verdict trials_try(struct trials *trials, const struct text *trial,
                          const struct trial_waiting *waiting);
// Waits until what the trials compiled is in the driver's disk cache.
void trials_settle(struct trials *trials);
bool trials_are_possible(const struct trials *trials);
void trials_stop(struct trials *trials);
