// The clock, and one frame of a slide.
#include "show/stage.h"

#include <stdlib.h>

struct show *show_create(slope_engine *engine, const struct show_options *options) {
    struct show *show = memory_alloc(sizeof *show);
    show->engine = engine;
    show->options = *options;
    show->history = history_create();
    show->frame.delta = 1.0 / 60;
    return show;
}

static void clear_stage(struct show *show) {
    history_destroy(show);
    slope_engine_set_depth(show->engine, NULL);
    EACH (actor, show->actors)
        actor_destroy(*actor);
    show->actors.count = 0;
    script_destroy(show->script);
    show->script = NULL;
    keyboard_clear(&show->keyboard);
}

void show_destroy(struct show *show) {
    if (!show)
        return;
    clear_stage(show);
    show_untune(show);
    version_release(show->version);
    arena_free(&show->dressing);
    free(show->actors.items);
    free(show->tuned.items);
    free(show->rehearsed.items);
    free(show);
}

const struct deck_slide *show_slide(const struct show *show) {
    return &show->deck->slides.items[show->frame.slide];
}

bool show_has_lua(const struct show *show) {
    bool runs_each_frame = show->computed_globals.count || show->bound_uniforms;
    EACH (entry, show_slide(show)->entries)
        runs_each_frame |= entry->pass->before || entry->pass->after;
    return runs_each_frame;
}

bool show_reads_keyboard(const struct show *show) {
    for (int i = 0; show->deck && i < show_slide(show)->entries.count; i++)
        EACH (texture, show_slide(show)->entries.items[i].pass->textures)
            if ((*texture)->kind == TEXTURE_KEYBOARD)
                return true;
    return false;
}

void show_restart(struct show *show) {
    struct version *version = show->version;
    clear_stage(show);
    show->history = history_create();
    show->version = NULL;
    show->deck = NULL;
    show->frame = (slope_frame){show->frame.width, show->frame.height, .delta = show->frame.delta,
                                .slide = show->frame.slide};
    show->frame_number = 0;
    show->started = false;
    show->rate = 0;
    show_commit(show, version, show->frame.slide, NULL);
    version_release(version);
}

// Time is worked out from the count of frames, so that frame k is at exactly k/rate.
static void move_clock(struct show *show, int frames, double rate) {
    slope_frame *frame = &show->frame;
    if (rate != show->rate) {
        show->rate = rate;
        show->rate_since_time = frame->time;
        show->rate_since_frame = show->frame_number;
    }
    show->frame_number += frames - !show->started;
    show->started = true;
    frame->time = show->rate_since_time + (show->frame_number - show->rate_since_frame) / rate;
    frame->delta = 1 / rate;
}

static void begin_frame(struct show *show) {
    if (show->slide_begins)
        show->slide_since_time = show->frame.time;
    show->slide_begins = false;
    show->frame.slide_time = show->frame.time - show->slide_since_time;
    keyboard_begin_frame(&show->keyboard);
    if (!show->script)
        return;
    script_set_clock(show->script, &show->frame, show->frame_number);
    EACH (item, show->computed_globals) {
        double numbers[4];
        struct deck_value form = {.count = script_evaluate(show->script, (*item)->expr, NULL,
                                                           numbers, &show->options.sink)};
        script_set_uniform(show->script, (*item)->name, &form, numbers);
    }
}

static bool run_pass(struct show *show, const struct deck_pass *declared, slope_pass *pass,
                     int skipped) {
    EACH (buffer, declared->buffers)
        if ((*buffer)->clear_node)
            slope_buffer_fill(slope_pass_buffer(pass, (*buffer)->binding), (*buffer)->clear);
    if (declared->before)
        script_run_hook(show->script, declared->before, declared, &show->options.sink);
    if (skipped)
        slope_pass_skip(pass, &show->frame, skipped);
    bool drew = !skipped && slope_pass_draw(pass, &show->frame);
    if (declared->after)
        script_run_hook(show->script, declared->after, declared, &show->options.sink);
    return drew;
}

// With `skipped` above 0, counts that many frames and draws none.
static bool run_frame(struct show *show, int skipped) {
    const struct deck_slide *slide = show_slide(show);
    bool drew = false;
    begin_frame(show);
    for (int i = 0; i < slide->entries.count; i++) {
        if (show->observe)
            show->observe(show->observer, i, true);
        drew |= run_pass(show, slide->entries.items[i].pass, show->lineup[i], skipped);
        if (show->observe)
            show->observe(show->observer, i, false);
    }
    double delta = show->frame.delta;
    slope_frame_advance(&show->frame, 0);
    show->frame.delta = delta;
    keyboard_end_frame(&show->keyboard);
    return drew;
}

bool show_step(struct show *show, double rate) {
    history_hold(show);
    move_clock(show, 1, rate);
    return run_frame(show, 0);
}

void show_redraw(struct show *show) {
    history_rewind(show);
    show->started = true;
    run_frame(show, 0);
}

bool show_can_skip(const struct show *show) {
    bool has_state = show->deck->buffers.count || show->version->scripts_reach_passes;
    EACH (pass, show->deck->passes)
        has_state |= (*pass)->has_memory;
    return !has_state;
}

void show_skip(struct show *show, int frames, double rate) {
    while (frames > 0) {
        int leap = show_has_lua(show) || show->slide_begins ? 1 : frames;
        move_clock(show, leap, rate);
        run_frame(show, leap);
        frames -= leap;
    }
}

void show_compose(struct show *show, slope_pass *canvas) {
    const double *colour = show->deck->background.numbers;
    slope_compose(
        show->engine, show->lineup, show_slide(show)->entries.count, &show->frame,
        &(slope_canvas){canvas, 0, {(float)colour[0], (float)colour[1], (float)colour[2]}});
}
