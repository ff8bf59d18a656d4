// The parent's side of the trials.
#include "live/trials.h"

#include "base/clock.h"
#include "platform/process.h"
#include "platform/system.h"

#include <poll.h>
#include <stdlib.h>

// In seconds. A trial younger than the first may be quicker to finish than its child is to replace.
// After a compile longer than the second, the frame loop must not have to repeat it.
static const double worth_finishing = 0.05, slow_compile = 0.12, longest_exit = 3;
// A driver keeps something of every shader that it has seen.
enum { TRIALS_IN_A_LIFE = 200 };

struct trials {
    struct child child;
    double timeout;
    int count;
    bool ready, impossible, unsettled;
};

static void start_child(struct trials *trials) {
    trials->ready = trials->unsettled = false;
    trials->count = 0;
    trials->impossible = child_start(&trials->child, system_own_program(),
                                     (const char *[]){"slope", "trial", NULL}) != 0;
}

struct trials *trials_start(double timeout) {
    struct trials *trials = memory_alloc(sizeof *trials);
    trials->timeout = timeout;
    start_child(trials);
    return trials;
}

void trials_stop(struct trials *trials) {
    child_kill(&trials->child);
    free(trials);
}

bool trials_are_possible(const struct trials *trials) {
    return !trials->impossible;
}

enum hearing { HEARD, SILENT, GONE, UNWANTED };

static enum hearing hear(struct trials *trials, double patience, double began,
                         const struct trial_waiting *waiting, struct trial_reply *reply) {
    double deadline = clock_seconds() + patience;
    for (;;) {
        double now = clock_seconds();
        bool unwanted = waiting->cancelled(waiting->user);
        if (now >= deadline)
            return SILENT;
        if (unwanted && now >= began + worth_finishing)
            return UNWANTED;
        struct pollfd sources[] = {{trials->child.channel, POLLIN, 0}, {waiting->wake, POLLIN, 0}};
        double until = unwanted ? began + worth_finishing : MIN(deadline, now + 60);
        if (poll(sources, unwanted ? 1 : 2, (int)((until - now) * 1000) + 1) > 0 &&
            sources[0].revents)
            return channel_read(trials->child.channel, reply, sizeof *reply) ? HEARD : GONE;
    }
}

static struct verdict give_up(struct trials *trials, enum hearing hearing,
                              struct verdict if_silent) {
    child_kill(&trials->child);
    start_child(trials);
    if (hearing == SILENT)
        return if_silent;
    return (struct verdict){hearing == GONE ? TRIAL_CRASHED : TRIAL_CANCELLED, 0};
}

// Returns false if the wait was cancelled.
static bool await_child(struct trials *trials, const struct trial_waiting *waiting) {
    // Something else may have killed it while it was idle.
    if (trials->ready && poll(&(struct pollfd){trials->child.channel, POLLIN, 0}, 1, 0) > 0)
        give_up(trials, GONE, (struct verdict){0});
    if (trials->ready || trials->impossible)
        return true;
    struct trial_reply reply;
    enum hearing hearing = hear(trials, MAX(trials->timeout, 20), 0, waiting, &reply);
    trials->ready = hearing == HEARD;
    trials->impossible = hearing == SILENT || hearing == GONE;
    if (trials->impossible)
        child_kill(&trials->child);
    return hearing != UNWANTED;
}

struct verdict trials_try(struct trials *trials, const struct text *trial,
                          const struct trial_waiting *waiting) {
    if (!await_child(trials, waiting))
        return (struct verdict){TRIAL_CANCELLED, 0};
    if (trials->impossible)
        return (struct verdict){TRIAL_PASSED, 0};
    double began = clock_seconds(),
           limit = ((const struct trial_head *)(const void *)trial->data)->limit;
    trials->count++;
    file_write_all(trials->child.channel, &trial->size, sizeof trial->size);
    file_write_all(trials->child.channel, trial->data, trial->size);

    struct trial_reply reply;
    enum hearing hearing = hear(trials, trials->timeout, began, waiting, &reply);
    if (hearing != HEARD)
        return give_up(trials, hearing, (struct verdict){TRIAL_STUCK_COMPILING, trials->timeout});
    trials->unsettled |= clock_seconds() - began > slow_compile;
    hearing = hear(trials, 5 * limit + 2, began, waiting, &reply);
    return hearing == HEARD
               ? reply.verdict
               : give_up(trials, hearing, (struct verdict){TRIAL_STUCK_DRAWING, limit});
}

// Mesa writes its cache on a thread of the lowest priority, and waits for that only as it exits.
void trials_settle(struct trials *trials) {
    if (!trials->child.id || (!trials->unsettled && trials->count < TRIALS_IN_A_LIFE))
        return;
    file_write_all(trials->child.channel, &(size_t){0}, sizeof(size_t));
    poll(&(struct pollfd){trials->child.channel, POLLIN, 0}, 1, (int)(longest_exit * 1000));
    child_kill(&trials->child);
    start_child(trials);
}
