// When to run a frame, and putting it in the window.
#include "base/clock.h"
#include "live/talk.h"

#include <math.h>
#include <time.h>

// In seconds. A shorter build would only make its mark flicker.
static const double longest_step = 0.1, building_mark_delay = 0.15, shortest_step = 1e-5;

static bool is_running(const struct talk *talk) {
    return talk->show->deck && !talk->show->paused;
}

static double usual_rate(const struct talk *talk) {
    return talk->show->deck->fps > 0 ? talk->show->deck->fps : window_refresh_rate(talk->window);
}

double frames_wait(const struct talk *talk) {
    double now = clock_seconds(), until = INFINITY, busy_since = builder_busy_since(talk->builder);
    if (is_running(talk) && !talk->asleep)
        until = talk->next_step;
    if (busy_since > 0 && !talk->shows_building)
        until = fmin(until, busy_since + building_mark_delay);
    if (*talk->notice)
        until = fmin(until, talk->notice_until);
    if (talk->screenshot || inspector_waits(talk->overlay->inspector))
        until = fmin(until, now + 0.02);
    if (talk->options.frames && talk->has_result && !talk->show->deck)
        until = now;
    return isinf(until) ? -1 : fmax(until - now, 0);
}

// The frames slept through would have drawn nothing, so counting them is the same as running them.
void frames_catch_up(struct talk *talk) {
    if (!talk->asleep || !is_running(talk))
        return;
    double rate = usual_rate(talk);
    int missed = (int)fmin((clock_seconds() - talk->last_step) * rate - 1, 1e8);
    if (missed > 0) {
        show_skip(talk->show, missed, rate);
        talk->last_step += missed / rate;
    }
    talk->next_step = talk->last_step + 1 / rate;
    talk->asleep = false;
}

static void set_date(slope_frame *frame) {
    struct timespec now;
    struct tm local = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &local);
    frame->date[0] = local.tm_year + 1900;
    frame->date[1] = local.tm_mon;
    frame->date[2] = local.tm_mday;
    frame->date[3] =
        local.tm_hour * 3600 + local.tm_min * 60 + local.tm_sec + (double)now.tv_nsec * 1e-9;
}

bool frames_step(struct talk *talk, double seconds) {
    struct show *show = talk->show;
    bool measured = show->deck->fps <= 0 && seconds > 0 && show->started;
    set_date(&show->frame);
    bool drew = show_step(show, measured ? 1 / CLAMP(seconds, shortest_step, longest_step)
                                         : usual_rate(talk));
    talk->steps++;
    talk->last_step = clock_seconds();
    talk->damaged |= drew;
    talk_rebuild(talk, false);
    return drew;
}

static void step_when_due(struct talk *talk, double now) {
    const struct deck *deck = talk->show->deck;
    double refresh = window_refresh_rate(talk->window), period = 1 / usual_rate(talk);
    // A rate above the display's takes several steps to a picture. A slow machine just runs slowly.
    int most = (int)ceil(usual_rate(talk) / refresh) + (deck->fps > refresh), steps = 0;
    if (talk->changed || talk->next_step < now - most * period)
        talk->next_step = now;
    bool drew = false;
    for (; talk->next_step <= now && steps < most &&
           (!talk->options.frames || talk->steps < talk->options.frames);
         steps++) {
        drew |= frames_step(talk, now - talk->last_step);
        talk->last_step = now;
        // With vsync the swap sets the pace, and this timer only stands in where it does not.
        talk->next_step += deck->fps > 0 || !drew ? period
                           : talk->options.vsync  ? 0.98 * period
                                                  : 0;
    }
    talk->asleep = steps && !drew && !show_has_lua(talk->show) && !talk->options.frames;
}

static void notice_changes(struct talk *talk, double now) {
    double busy_since = builder_busy_since(talk->builder);
    bool building = busy_since > 0 && now >= busy_since + building_mark_delay;
    int count = 0;
    const struct script_watch *watches =
        talk->show->script ? script_watches(talk->show->script, &count) : NULL;
    uint64_t hash = hash_bytes(0, watches, count * sizeof *watches);
    bool expired = *talk->notice && now >= talk->notice_until;
    talk->damaged |= building != talk->shows_building || hash != talk->watches || expired ||
                     inspector_waits(talk->overlay->inspector);
    talk->shows_building = building;
    talk->watches = hash;
    if (expired)
        *talk->notice = '\0';
}

static void present(struct talk *talk) {
    struct show *show = talk->show;
    struct status status = {{&talk->build_errors, &talk->script_errors},
                            *talk->notice ? talk->notice : NULL,
                            talk->shows_building,
                            builder_busy_since(talk->builder) > 0,
                            key_help};
    if (show->deck && !talk->blank)
        show_compose(show, NULL);
    else
        slope_compose(talk->engine, NULL, 0, &show->frame, &(slope_canvas){0});
    if (!talk->blank)
        overlay_draw_slide(talk->overlay, show, &status);
    if (talk->wants_screenshot)
        screenshot_take(talk);
    if (!talk->blank)
        overlay_draw_tools(talk->overlay, show, &status);
    window_swap(talk->window);
    talk->damaged = false;
    talk_tell(talk);
}

void frames_run(struct talk *talk) {
    struct show *show = talk->show;
    int size[2];
    window_size(talk->window, size);
    if (size[0] != show->frame.width || size[1] != show->frame.height) {
        show->frame.width = size[0];
        show->frame.height = size[1];
        talk->changed = true;
        talk_rebuild(talk, false);
    }
    double now = clock_seconds();
    int steps_before = talk->steps;
    if (is_running(talk))
        step_when_due(talk, now);
    else if (show->deck && talk->changed)
        show_redraw(show);
    notice_changes(talk, now);
    // A frame that is about to come will bring the overlay's changes with it.
    bool frame_is_near = is_running(talk) && !talk->asleep && steps_before == talk->steps &&
                         talk->next_step - now < 0.02;
    if ((talk->damaged || talk->changed) && !frame_is_near)
        present(talk);
    talk->changed = false;
    if (talk->options.frames &&
        (talk->steps >= talk->options.frames || (talk->said_ready && !show->deck)))
        talk->quitting = true;
}
