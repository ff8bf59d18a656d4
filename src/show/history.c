// State that is kept aside: parked when an edit displaces it, remembered from before each reload,
// and held from before the frame that a pause shows.
#include "base/clock.h"
#include "show/stage.h"

#include <stdlib.h>

// Copies of the globals count against the scripts' own limit.
#define GLOBALS_BUDGET (32 * MEBIBYTE)
enum { DEEPEST_UNDO = 16, MOST_PARKED = 2 * DECK_MOST_PASSES };

struct kept {
    char *name;
    uint64_t shape;
    slope_state *state;
};

struct snapshot {
    LIST(struct kept) passes;
    int globals; // 0 if there were none
    size_t bytes, script_bytes;
    double taken;
};

struct history {
    struct snapshot parked, *held;
    LIST(struct snapshot *) reloads;
    int undone; // how many of them show_undo has gone back through
};

// Parked and remembered state each get this much.
static size_t budget(const struct show *show) {
    return show->options.max_memory / 8;
}

// A buffer that is refilled each frame holds nothing worth keeping.
static size_t own_bindings(const struct actor *actor, const struct deck_pass *declared,
                           int *bindings, int *count) {
    size_t bytes = 0;
    EACH (buffer, declared->buffers)
        if ((*buffer)->owner == *buffer && !(*buffer)->clear_node) {
            bindings[(*count)++] = (*buffer)->binding;
            bytes += slope_buffer_size(slope_pass_buffer(actor->pass, (*buffer)->binding));
        }
    return bytes;
}

static void keep(struct snapshot *snapshot, const struct actor *actor,
                 const struct deck_pass *declared, bool contents, size_t room) {
    int *bindings = memory_alloc(declared->buffers.count * sizeof *bindings), count = 0;
    bool fits = own_bindings(actor, declared, bindings, &count) <= room;
    slope_state *state = slope_pass_save(actor->pass, contents, bindings, fits ? count : 0);
    PUSH(NULL, snapshot->passes, (struct kept){memory_string(actor->name), actor->shape, state});
    snapshot->bytes += slope_state_bytes(state);
    free(bindings);
}

static void let_go(struct snapshot *snapshot, struct kept *kept) {
    snapshot->bytes -= slope_state_bytes(kept->state);
    slope_state_destroy(kept->state);
    free(kept->name);
    REMOVE(snapshot->passes, kept);
}

struct snapshot *snapshot_take(struct show *show, bool everything) {
    struct snapshot *snapshot = memory_alloc(sizeof *snapshot);
    snapshot->taken = clock_seconds();
    EACH (item, show->deck->passes) {
        const struct deck_pass *pass = *item;
        // A script may read a pass before it draws.
        bool contents = pass->has_memory || (everything && show->version->scripts_reach_passes);
        if (everything || pass->has_memory || pass->buffers.count)
            keep(snapshot, show->cast[pass->index], pass, contents,
                 everything ? SIZE_MAX : budget(show));
    }
    snapshot->globals = show->script ? script_save(show->script, &snapshot->script_bytes) : 0;
    return snapshot;
}

void snapshot_restore(struct show *show, const struct snapshot *snapshot) {
    EACH (kept, snapshot->passes) {
        const struct actor *actor = actor_named(show, kept->name);
        if (actor && actor->shape == kept->shape)
            slope_pass_restore(actor->pass, kept->state);
    }
    if (snapshot->globals)
        script_restore(show->script, snapshot->globals);
}

static void empty(struct snapshot *snapshot) {
    while (snapshot->passes.count)
        let_go(snapshot, LAST(snapshot->passes));
    free(snapshot->passes.items);
}

void snapshot_free(struct show *show, struct snapshot *snapshot) {
    if (!snapshot)
        return;
    if (snapshot->globals)
        script_discard(show->script, snapshot->globals);
    empty(snapshot);
    free(snapshot);
}

struct history *history_create(void) {
    return memory_alloc(sizeof(struct history));
}

void history_destroy(struct show *show) {
    struct history *history = show->history;
    EACH (snapshot, history->reloads)
        snapshot_free(show, *snapshot);
    snapshot_free(show, history->held);
    empty(&history->parked);
    free(history->reloads.items);
    free(history);
}

void history_hold(struct show *show) {
    snapshot_free(show, show->history->held);
    show->history->held = show->paused ? snapshot_take(show, true) : NULL;
}

void history_rewind(struct show *show) {
    if (show->paused && show->history->held)
        snapshot_restore(show, show->history->held);
}

void history_park(struct show *show, const struct actor *actor, const struct deck_pass *declared) {
    struct snapshot *parked = &show->history->parked;
    keep(parked, actor, declared, declared->has_memory, budget(show));
    // What is too large to keep must not push the rest out first.
    if (slope_state_bytes(LAST(parked->passes)->state) > budget(show))
        let_go(parked, LAST(parked->passes));
    while (parked->bytes > budget(show) || parked->passes.count > MOST_PARKED)
        let_go(parked, parked->passes.items);
}

void history_unpark(struct show *show, const struct actor *actor) {
    struct snapshot *parked = &show->history->parked;
    EACH (kept, parked->passes)
        if (kept->shape == actor->shape && string_equal(kept->name, actor->name)) {
            slope_pass_restore(actor->pass, kept->state);
            let_go(parked, kept);
            return;
        }
}

// A burst of auto-saves must not push out the state from before it, so the one to go is whichever
// came soonest after its predecessor. The newest always stays.
static int least_useful(const struct history *history) {
    struct snapshot *const *reloads = history->reloads.items;
    int least = 0;
    for (int i = 1; i < history->reloads.count - 1; i++)
        if (!least || reloads[i]->taken - reloads[i - 1]->taken <
                          reloads[least]->taken - reloads[least - 1]->taken)
            least = i;
    return least;
}

void history_remember(struct show *show) {
    struct history *history = show->history;
    PUSH(NULL, history->reloads, snapshot_take(show, false));
    history->undone = 0;
    for (;;) {
        size_t bytes = 0, script_bytes = 0;
        EACH (snapshot, history->reloads) {
            bytes += (*snapshot)->bytes;
            script_bytes += (*snapshot)->script_bytes;
        }
        if (bytes <= budget(show) && script_bytes <= GLOBALS_BUDGET &&
            history->reloads.count <= DEEPEST_UNDO)
            return;
        struct snapshot **victim =
            &history->reloads
                 .items[history->reloads.count > DEEPEST_UNDO / 2 ? least_useful(history) : 0];
        snapshot_free(show, *victim);
        REMOVE(history->reloads, victim);
    }
}

static bool is_finite(const struct show *show) {
    bool finite = true;
    EACH (pass, show->deck->passes)
        for (int i = 0; (*pass)->has_memory && finite && i < (*pass)->desc.targets; i++)
            slope_pass_read_finite(show->cast[(*pass)->index]->pass, i, &finite);
    return finite;
}

// State that was already NaN is passed over, unless that is all there is.
bool show_undo(struct show *show) {
    struct history *history = show->history;
    int count = history->reloads.count, first = MIN(history->undone + 1, count);
    if (!count)
        return false;
    for (history->undone = first; history->undone <= count; history->undone++) {
        snapshot_restore(show, history->reloads.items[count - history->undone]);
        if (is_finite(show))
            break;
    }
    if (history->undone > count) {
        history->undone = first;
        snapshot_restore(show, history->reloads.items[count - first]);
    }
    history_hold(show);
    return true;
}
