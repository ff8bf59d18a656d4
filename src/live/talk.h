// The state of a running window, shared by the loop, the keys and the reloads.
#pragma once

#include "base/pool.h"
#include "live/builder.h"
#include "overlay/overlay.h"

enum { LARGEST_WINDOW = 16384 };

struct talk {
    struct live_options options;
    struct arena arena;
    struct window *window;
    struct trials *trials;

    // These go with the GL context.
    slope_engine *engine;
    struct builder *builder;
    struct show *show;
    struct overlay *overlay;

    // The slide that the speaker has asked for, which is the show's unless it is not ready.
    char *wanted_name;
    int wanted, slide_count;
    bool has_errors; // on any slide
    struct journal build_errors, script_errors, printed;

    // A reload is told of once its picture is up.
    struct delivery untold;
    struct text dropped;
    bool has_result, said_ready, has_size;

    double last_step, next_step;
    int steps;
    bool asleep;  // no pass is changing, so there are no frames until an event
    bool changed; // the passes must run again now, even if paused
    bool damaged; // the window must be drawn again
    bool blank, quitting, shows_building;
    uint64_t watches;
    char notice[200];
    double notice_until;

    struct pool *pool;
    struct screenshot *screenshot;
    bool wants_screenshot;
};

// talk.c
PRINTF(2)
void talk_notice(struct talk *talk, const char *format, ...); // on screen, and in the terminal
void talk_say(const struct talk *talk, const char *line);
void talk_open(struct talk *talk, const char *path);

// reload.c
struct request talk_request(const struct talk *talk);
void talk_rebuild(struct talk *talk, bool now);
void talk_collect(struct talk *talk);
void talk_tell(struct talk *talk);
void talk_go(struct talk *talk, int slide);

// frames.c
double frames_wait(const struct talk *talk); // seconds until there is work; negative for no end
void frames_catch_up(struct talk *talk);
bool frames_step(struct talk *talk, double seconds); // 0 for the usual; returns whether it drew
void frames_run(struct talk *talk);

// keys.c
extern const struct key_help key_help[];
void talk_handle(struct talk *talk, const struct event *event);

// saving.c
void tuning_write(struct talk *talk);
void tuning_print_unsaved(const struct talk *talk);
void screenshot_take(struct talk *talk);
void screenshot_finish(struct talk *talk, bool wait);
