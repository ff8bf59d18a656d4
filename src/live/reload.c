// Taking the builder's versions on stage, and moving between slides.
#include "base/clock.h"
#include "live/talk.h"

#include <stdlib.h>
#include <string.h>

struct request talk_request(const struct talk *talk) {
    struct request request = {talk->wanted_name, talk->wanted,
                              .may_defer = !talk->overlay->inspector, .frame = talk->show->frame,
                              .frame_number = talk->show->frame_number};
    int size[2];
    window_size(talk->window, size);
    request.frame.width = size[0];
    request.frame.height = size[1];
    return request;
}

void talk_rebuild(struct talk *talk, bool now) {
    struct request request = talk_request(talk);
    builder_update(talk->builder, &request, now);
}

static void want(struct talk *talk, const struct deck *deck, int slide) {
    free(talk->wanted_name);
    talk->wanted_name = deck ? memory_string(deck->slides.items[slide].name) : NULL;
    talk->wanted = slide;
}

static void arrive(struct talk *talk) {
    const struct show *show = talk->show;
    const struct deck_slide *slide = show_slide(show);
    overlay_enter_slide(talk->overlay, show);
    if (show->deck->slides.count == 1 && !slide->notes)
        return;
    struct text line = {0};
    text_format(&line, "slide %d of %d: %s", show->frame.slide + 1, show->deck->slides.count,
                slide->title ? slide->title : slide->name);
    talk_say(talk, line.data);
    for (const char *notes = slide->notes ? slide->notes->text : ""; *notes;
         notes += *notes == '\n') {
        int length = (int)strcspn(notes, "\n");
        line.size = 0;
        text_format(&line, "    %.*s", length, notes);
        talk_say(talk, line.data);
        notes += length;
    }
    text_free(&line);
}

void talk_go(struct talk *talk, int slide) {
    struct show *show = talk->show;
    slide =
        CLAMP(slide, 0, MAX((show->deck ? show->deck->slides.count : talk->slide_count) - 1, 0));
    talk->blank = false;
    if (slide == talk->wanted)
        return;
    want(talk, show->deck, slide);
    bool ready = show->deck && show->version->slides_ready[slide];
    // Which errors are this slide's is for the builder to say.
    talk_rebuild(talk, !ready || talk->has_errors || builder_busy_since(talk->builder) > 0);
    journal_free(&talk->build_errors);
    if (ready && slide != show->frame.slide) {
        journal_free(&talk->script_errors);
        show_go(show, slide);
        arrive(talk);
        talk->changed = true;
    }
}

// Warnings, and other slides' errors, are printed when they first appear; a save that fails always
// says why.
static void print_diagnostics(struct talk *talk, const struct delivery *delivery) {
    const struct version *version = delivery->version;
    EACH (diagnostic, version->diagnostics.entries)
        if (!journal_has(&talk->printed, diagnostic) ||
            (!version->ok && delivery->is_reload && diagnostic->severity == SLOPE_ERROR))
            report_forward(&talk->options.sink, diagnostic);
    if (version->complete || talk->printed.entries.count > 1000)
        journal_free(&talk->printed);
    slope_sink printed = journal_sink(&talk->printed);
    journal_replay(&version->diagnostics, &printed);
    talk->has_errors = version->diagnostics.errors || (talk->has_errors && !version->complete);
}

// The wanted slide, and failing that the one on screen, and failing that the one that was built.
static int slide_to_show(struct talk *talk, const struct version *version) {
    int wanted = talk->wanted_name ? deck_find_slide(version->deck, talk->wanted_name, NULL) : -1;
    want(talk, version->deck,
         wanted >= 0 ? wanted : MIN(talk->wanted, version->deck->slides.count - 1));
    if (version->slides_ready[talk->wanted])
        return talk->wanted;
    talk_rebuild(talk, true);
    int shown =
        talk->show->deck ? deck_find_slide(version->deck, show_slide(talk->show)->name, NULL) : -1;
    return shown >= 0 && version->slides_ready[shown] ? shown : version->slide;
}

static void commit(struct talk *talk, struct version *version) {
    struct show *show = talk->show;
    struct deck *old = show->deck ? deck_retain(show->version->deck) : NULL;
    const struct deck_slide *before = old ? show_slide(show) : NULL;
    if (version_has_news(version))
        journal_free(&talk->script_errors);
    if (!old || !string_equal(old->title, version->deck->title))
        window_set_title(talk->window, version->deck->title);
    if (!talk->has_size && MAX(version->deck->size[0], version->deck->size[1]) <= LARGEST_WINDOW)
        window_resize(talk->window, version->deck->size);
    talk->has_size = true;

    show_commit(show, version, slide_to_show(talk, version), &talk->dropped);
    const struct deck_slide *slide = show_slide(show);
    if (!before || !string_equal(before->name, slide->name))
        arrive(talk);
    else if (before->code_name ? !string_equal(before->code_name, slide->code_name)
                               : slide->code_name != NULL)
        overlay_enter_slide(talk->overlay, show);
    deck_release(old);
    talk->changed = true;
}

void talk_collect(struct talk *talk) {
    struct delivery delivery;
    // One reload at a time, so that each is told of when it shows.
    while (!talk->untold.version && builder_collect(talk->builder, &delivery)) {
        struct version *version = delivery.version;
        print_diagnostics(talk, &delivery);
        code_follow(talk->overlay->code, talk->show, version);
        journal_free(&talk->build_errors);
        slope_sink screen = journal_sink(&talk->build_errors);
        talk->dropped.size = 0;
        if (version->ok)
            commit(talk, version);
        else
            journal_replay(&version->diagnostics, &screen);
        talk->slide_count = version->deck ? version->deck->slides.count : talk->slide_count;
        talk->has_result = talk->damaged = true;
        if (delivery.is_reload)
            talk->untold = delivery;
        else
            version_release(version);
    }
}

void talk_tell(struct talk *talk) {
    const struct live_options *options = &talk->options;
    if (talk->has_result && !talk->said_ready)
        options->hooks.ready(options->sink.user);
    talk->said_ready = talk->has_result;
    struct version *version = talk->untold.version;
    if (!version)
        return;
    options->hooks.reloaded(options->sink.user,
                            &(struct reload){version, !version->diagnostics.errors,
                                             (clock_seconds() - talk->untold.saved_at) * 1000,
                                             &talk->dropped});
    version_release(version);
    talk->untold.version = NULL;
    window_wake(); // another may be waiting
}
