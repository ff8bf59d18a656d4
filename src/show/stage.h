// What the files of a running show share among themselves.
#pragma once

#include "show/show.h"

// commit.c
void actor_destroy(struct actor *actor);
struct actor *actor_named(const struct show *show, const char *name);
bool is_scripted(const struct show *show, const struct actor *actor, const char *name,
                 bool is_texture);
void refill_buffers(struct show *show, const struct deck_pass *declared); // its own, as declared

// slide.c
void enter_slide(struct show *show);
void dress_slide(struct show *show); // gives its passes their programs, places and uniforms

// tuning.c
void show_untune(struct show *show);
void tuning_reconcile(struct show *show); // forgets what the deck has changed

// history.c
struct history *history_create(void);
void history_destroy(struct show *show);
struct snapshot *snapshot_take(struct show *show, bool everything);
void snapshot_restore(struct show *show, const struct snapshot *snapshot);
void snapshot_free(struct show *show, struct snapshot *snapshot);
void history_remember(struct show *show); // for show_undo
void history_park(struct show *show, const struct actor *actor, const struct deck_pass *declared);
void history_unpark(struct show *show, const struct actor *actor);
// While paused: keep the present state as the one that a redraw starts from; or go back to it.
void history_hold(struct show *show);
void history_rewind(struct show *show);
