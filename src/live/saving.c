// What a talk writes: tuned values, and screenshots.
#include "base/png.h"
#include "live/talk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_as_loaded(const struct deck *deck) {
    struct text now = {0};
    bool same =
        !file_read(deck->path, DECK_SIZE_LIMIT, &now) && string_equal(now.data, deck->json.text);
    text_free(&now);
    return same;
}

// The deck is looked at last of all, when the new one is ready to take its place.
static int replace_deck(const struct deck *deck, const struct text *text) {
    struct draft draft;
    int error = draft_open(&draft, deck->path);
    error = error ? error : file_write_all(draft.descriptor, text->data, text->size);
    if (!error && fsync(draft.descriptor) != 0)
        error = errno;
    return draft_close(&draft, error || is_as_loaded(deck) ? error : EBUSY);
}

void tuning_write(struct talk *talk) {
    const struct show *show = talk->show;
    LIST(struct deck_change) changes = {0};
    EACH (uniform, show->deck->all_uniforms)
        if (show_is_tuned(show, *uniform) && (*uniform)->value.node)
            PUSH(NULL, changes, (struct deck_change){*uniform, show_value(show, *uniform)});
    if (!changes.count) {
        talk_notice(talk, "there is no tuned value to write");
        return;
    }
    struct text text = {0};
    deck_rewrite(show->deck, changes.items, changes.count, &text);
    int error = replace_deck(show->deck, &text);
    const char *name = path_name(show->deck->path);
    if (error == EBUSY)
        talk_notice(talk, "not written: %s has an edit that has not loaded", name);
    else if (error)
        talk_notice(talk, "cannot write %s: %s", name, strerror(error));
    else
        talk_notice(talk, "wrote %d value%s into %s", changes.count, changes.count == 1 ? "" : "s",
                    name);
    text_free(&text);
    free(changes.items);
}

void tuning_print_unsaved(const struct talk *talk) {
    const struct show *show = talk->show;
    for (int i = 0; show->deck && i < show->deck->all_uniforms.count; i++) {
        const struct deck_uniform *uniform = show->deck->all_uniforms.items[i];
        if (!show_is_tuned(show, uniform))
            continue;
        struct text line = {0};
        text_format(&line, "unsaved: %s=", uniform->label);
        deck_format_value(&uniform->value, show_value(show, uniform), &line);
        if (uniform->slide)
            text_format(&line, " on the slide '%s'", uniform->slide);
        talk_say(talk, line.data);
        text_free(&line);
    }
}

struct screenshot {
    struct job job;
    int width, height, error;
    char name[32];
    uint8_t pixels[];
};

static void save_screenshot(struct job *job) {
    struct screenshot *shot = (struct screenshot *)job;
    struct text file = {0};
    png_encode(shot->pixels, shot->width, shot->height, true, &file);
    shot->error = EEXIST;
    for (int number = 1; shot->error == EEXIST; number++) {
        snprintf(shot->name, sizeof shot->name, "slope-%03d.png", number);
        shot->error = file_create(shot->name, "", 0);
    }
    // The empty file has reserved the name.
    if (!shot->error && (shot->error = file_replace(shot->name, file.data, file.size)))
        unlink(shot->name);
    text_free(&file);
}

void screenshot_take(struct talk *talk) {
    screenshot_finish(talk, true);
    int width = talk->show->frame.width, height = talk->show->frame.height;
    struct screenshot *shot = talk->screenshot =
        memory_alloc(sizeof *shot + (size_t)width * height * 4);
    shot->job.run = save_screenshot;
    shot->width = width;
    shot->height = height;
    window_read_pixels(width, height, shot->pixels);
    pool_submit(talk->pool, &shot->job);
    talk->wants_screenshot = false;
}

void screenshot_finish(struct talk *talk, bool wait) {
    struct screenshot *shot = talk->screenshot;
    if (!shot || (!wait && pool_busy(talk->pool, &shot->job)))
        return;
    pool_wait(talk->pool, &shot->job);
    if (shot->error)
        talk_notice(talk, "cannot write %s: %s", shot->name, strerror(shot->error));
    else
        talk_notice(talk, "saved %s", shot->name);
    free(shot);
    talk->screenshot = NULL;
}
