// A running deck. `run`, `render` and `check` all commit versions to one of these and step it.
#pragma once

#include "show/keyboard.h"
#include "show/script.h"
#include "show/version.h"

// A pass of the deck as it runs. It is known by name, and outlasts versions.
struct actor {
    char *name;
    slope_pass *pass;
    uint64_t shape; // of its targets and buffers; 0 while the deck lacks it
    struct arena declared;
    LIST(const char *) uniforms; // those that the deck has given it
};

struct tuned {
    char *id;
    uint64_t declared; // a hash of the deck's value, which this stands in for
    double *numbers;
};

struct show_options {
    slope_sink sink; // hears of scripts that fail
    void (*print)(void *user, const char *line);
    size_t max_memory;
};

struct show {
    slope_engine *engine;
    struct show_options options;
    struct version *version; // NULL until the first commit
    const struct deck *deck;

    slope_frame frame; // its canvas, mouse and date are the caller's to keep
    int frame_number;  // of the latest frame
    bool started, paused, slide_begins;
    double rate, rate_since_time, slide_since_time;
    int rate_since_frame;

    LIST(struct actor *) actors;
    struct actor *cast[DECK_MOST_PASSES]; // by index in the deck
    slope_pass *lineup[DECK_MOST_PASSES]; // by entry of the slide
    struct arena dressing;                // lasts until the slide's passes are next set up
    LIST(const struct deck_uniform *) computed_globals;
    int bound_uniforms;
    struct script *script; // NULL until a deck has Lua
    struct keyboard keyboard;
    LIST(struct tuned) tuned;
    LIST(const struct deck_setting *) rehearsed;
    struct history *history;

    // Told of each pass just before and after it runs.
    void (*observe)(void *user, int entry, bool begins);
    void *observer;
};

// show.c
struct show *show_create(slope_engine *engine, const struct show_options *options);
void show_destroy(struct show *show);
const struct deck_slide *show_slide(const struct show *show);
bool show_has_lua(const struct show *show);        // that runs on each frame of this slide
bool show_reads_keyboard(const struct show *show); // on this slide
void show_restart(struct show *show); // time, state and globals; the slide and the tuning stay
// Runs the next frame, 1/rate seconds after the last. Returns whether any pass drew.
bool show_step(struct show *show, double rate);
// While paused, each step keeps the state from before it, so that a redraw can run the same frame
// again and leave the state no further on.
void show_redraw(struct show *show);
bool show_can_skip(const struct show *show); // no frame depends on an earlier one's drawing
void show_skip(struct show *show, int frames, double rate);
void show_compose(struct show *show, slope_pass *canvas); // NULL for the window

// commit.c
// The second half of loading, which cannot fail. `dropped`, if given, gets the textures let go,
// each followed by a NUL.
void show_commit(struct show *show, struct version *version, int slide, struct text *dropped);

// slide.c
void show_go(struct show *show, int slide);

// tuning.c
const double *show_value(const struct show *show, const struct deck_uniform *uniform);
bool show_is_tuned(const struct show *show, const struct deck_uniform *uniform);
void show_tune(struct show *show, const struct deck_uniform *uniform, int component, double number);
void show_apply(struct show *show, const struct deck_setting *setting);

// history.c
bool show_undo(struct show *show); // back to the state before a reload, and further each time

// rehearsal.c
struct rehearsal {
    struct show *show;
    const struct deck_input *input;
    double rate;
    int next_event, next_frame;
};
// Starts a new show on a slide, with a fixed date and rate (0: the deck's, or 60).
struct rehearsal rehearsal_begin(struct show *show, struct version *version, int slide,
                                 const struct deck_input *input, double rate);
// Runs on to just before this frame. Unless `seen`, frames that need not be drawn are not.
void rehearsal_run(struct rehearsal *rehearsal, int until, bool seen);
