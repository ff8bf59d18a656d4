// Decides whether a pass needs a trial, describes it, and reports the verdict.
#include "show/build.h"
#include "show/keyboard.h"
#include "show/script.h"
#include "show/trial.h"

#include <stdio.h>
#include <string.h>

// Past the frames on which simulations seed themselves.
enum { EARLIEST_FRAME = 30 };

struct description {
    struct build *build;
    const slope_program *program; // once there is one, the names that it lacks are left out
    bool evaluates;
    struct text items;
    int count;
    uint64_t key; // of all that bears on cost and on generated code, but the clock and the canvas
};

static bool is_wanted(const struct description *description, const char *name) {
    const slope_variable *variable =
        description->program ? slope_program_find(description->program, name) : NULL;
    return !description->program || (variable && variable->active);
}

static void add_item(struct description *description, struct trial_item item, const char *name,
                     const double *numbers) {
    const slope_texture_desc *texture = &item.texture;
    const int traits[] = {item.kind,       texture->kind,     texture->components,
                          texture->sample, item.format,       item.sampling.filter,
                          item.binding,    item.sampling.wrap};
    description->key =
        hash_bytes(hash_string(description->key + item.bytes, name), traits, sizeof traits);
    snprintf(item.name, sizeof item.name, "%s", name);
    text_append(&description->items, &item, sizeof item);
    text_append(&description->items, numbers, item.numbers * sizeof *numbers);
    description->count++;
}

static void add_texture(struct description *description, const struct deck_pass *reader,
                        const char *name, const struct deck_texture *texture) {
    const struct build *build = description->build;
    const struct asset *asset = build->version->textures[texture->index];
    struct trial_item item = {ITEM_TEXTURE, .sampling = texture->sampling};
    if (!is_wanted(description, name))
        return;
    if (texture->pass >= 0) {
        const slope_pass_desc *source = &build->deck->passes.items[texture->pass]->desc;
        int size[2];
        slope_pass_measure(source, build->frame.width, build->frame.height, size, NULL);
        item.kind = texture->pass == reader->index ? ITEM_SELF : ITEM_PASS;
        item.texture = (slope_texture_desc){.width = size[0], .height = size[1]};
        item.format = source->format;
        item.sampling.filter =
            item.sampling.filter ? item.sampling.filter : source->sampling.filter;
        item.sampling.wrap = item.sampling.wrap ? item.sampling.wrap : source->sampling.wrap;
        description->key =
            hash_number(hash_number(description->key, source->width), source->height);
    } else {
        item.texture = asset ? *slope_texture_describe(asset->texture) : keyboard_desc;
        description->key =
            hash_number(hash_number(description->key, item.texture.width), item.texture.height);
    }
    add_item(description, item, name, NULL);
}

static void add_uniform(struct description *description, const struct deck_pass *pass,
                        const struct deck_uniform *uniform) {
    struct script *understudy = description->build->understudy;
    const struct deck_value *value = &uniform->value;
    double evaluated[4];
    const double *numbers = uniform->expr ? evaluated : value->numbers;
    struct trial_item item = {ITEM_UNIFORM, .is_colour = value->form == VALUE_COLOUR};
    item.numbers = item.is_colour ? 4 : value->count;
    if (uniform->expr && description->evaluates && understudy)
        item.numbers = script_evaluate(understudy, uniform->expr, pass, evaluated, NULL);
    description->key =
        uniform->expr ? hash_number(hash_string(description->key, uniform->expr->text),
                                    hash_script_inputs(description->build, uniform->expr->text))
                      : hash_bytes(description->key, numbers, value->count * sizeof *numbers);
    add_item(description, item, uniform->name, numbers);
}

static void add_scripted(struct description *description, const struct deck_pass *pass) {
    const struct script *understudy = description->build->understudy;
    int count = 0;
    const struct script_setting *settings = understudy ? script_settings(understudy, &count) : NULL;
    for (int i = 0; i < count; i++) {
        const struct script_setting *setting = &settings[i];
        if (!string_equal(setting->pass, pass->name) || !is_wanted(description, setting->name))
            continue;
        struct trial_item item = {setting->is_texture ? ITEM_TEXTURE : ITEM_UNIFORM,
                                  .numbers = setting->count, .texture = setting->texture,
                                  .sampling = setting->sampling};
        description->key =
            hash_bytes(description->key, setting->numbers, setting->count * sizeof(double));
        add_item(description, item, setting->name, setting->numbers);
    }
}

static void describe(struct description *description, const struct deck_slide *slide,
                     const struct deck_entry *entry) {
    const struct deck *deck = description->build->deck;
    const struct deck_pass *pass = entry->pass;
    if (deck->depth)
        add_texture(description, pass, "iSceneDepth", deck->depth);
    EACH (texture, pass->textures)
        add_texture(description, pass, (*texture)->name, *texture);
    EACH (buffer, pass->buffers) {
        const struct asset *asset = description->build->version->buffers[(*buffer)->owner->index];
        if (asset)
            add_item(description,
                     (struct trial_item){ITEM_BUFFER, .binding = (*buffer)->binding,
                                         .bytes = asset->bytes},
                     "", NULL);
    }
    const struct deck_uniforms *layers[DECK_LAYERS];
    deck_layers(deck, slide, entry, layers);
    for (int i = 0; i < DECK_LAYERS; i++)
        EACH (uniform, layers[i]->list)
            if (is_wanted(description, (*uniform)->name) &&
                deck_find_uniform(deck, slide, entry, (*uniform)->name) == *uniform)
                add_uniform(description, pass, *uniform);
    add_scripted(description, pass);
}

static uint64_t key_of(struct build *build, const struct deck_slide *slide,
                       const struct deck_entry *entry, const struct asset *source) {
    slope_pass_desc desc = version_desc(build->version, slide, entry);
    const double shape[] = {desc.width,     desc.height,  desc.scale,     desc.format,
                            desc.targets,   desc.steps,   desc.groups[0], desc.groups[1],
                            desc.groups[2], desc.deferred};
    struct description description = {build, source->program,
                                      .key = hash_bytes(source->text_hash, shape, sizeof shape)};
    describe(&description, slide, entry);
    text_free(&description.items);
    return description.key;
}

static struct verdict hold_trial(struct build *build, const struct deck_slide *slide,
                                 const struct deck_entry *entry, const struct asset *source) {
    const struct loader_options *options = build->loader->options;
    struct description description = {build, source->program, .evaluates = true};
    if (build->understudy) {
        script_set_clock(build->understudy, &build->frame, build->request->frame_number);
        script_set_deck_uniforms(build->understudy);
    }
    describe(&description, slide, entry);
    struct trial_head head = {version_desc(build->version, slide, entry),
                              build->frame,
                              MAX(build->request->frame_number, EARLIEST_FRAME),
                              description.count,
                              options->max_frame_time,
                              entry->shader->compute};
    const char *text = slope_source_text(source->source);
    struct text trial = {0};
    text_append(&trial, &head, sizeof head);
    text_append(&trial, description.items.data, description.items.size);
    text_append(&trial, text, strlen(text) + 1);
    struct verdict verdict = options->hooks.try(options->hooks.user, &trial);
    text_free(&trial);
    text_free(&description.items);
    return verdict;
}

static void report_verdict(const struct build *build, const struct deck_entry *entry,
                           struct verdict verdict, const slope_sink *sink) {
    const char *name = entry->pass->name;
    struct place place = {entry->shader->path, 1, 1, NULL};
    if (verdict.outcome == TRIAL_SLOW || verdict.outcome == TRIAL_STUCK_DRAWING)
        report_error(
            sink, "too-slow", place,
            "the pass '%s' would take %s %.1f s a frame. Is a loop endless? If it is meant to be "
            "slow, raise --max-frame-time from %g",
            name, verdict.outcome == TRIAL_SLOW ? "about" : "over", verdict.seconds,
            build->loader->options->max_frame_time);
    else if (verdict.outcome == TRIAL_STUCK_COMPILING)
        report_error(sink, "timeout", place,
                     "the driver was still compiling the pass '%s' after %g s (--timeout)", name,
                     verdict.seconds);
    else if (verdict.outcome == TRIAL_CRASHED)
        report_error(sink, "driver-crash", place, "the pass '%s' crashed the driver", name);
}

bool audition(struct build *build, const struct deck_slide *slide, const struct deck_entry *entry,
              struct asset *source) {
    struct assets *assets = &build->loader->assets;
    if (!build->loader->options->hooks.try || source->problems.errors)
        return true;
    // A source on no slide will never be drawn, and must not be compiled unguarded.
    if (!slide)
        return false;
    bool was_linked = source->program;
    uint64_t key = key_of(build, slide, entry, source);
    struct asset *record = assets_find(assets, key);
    if (!record) {
        struct verdict verdict = hold_trial(build, slide, entry, source);
        build->cancelled |= verdict.outcome == TRIAL_CANCELLED;
        if (build->cancelled)
            return false;
        // Linking narrows the key, to the names that the program uses.
        if (verdict.outcome == TRIAL_PASSED && !was_linked &&
            build_program(build, entry->shader, source))
            key = key_of(build, slide, entry, source);
        record = assets_add(assets, key);
        record->delivered = true;
        slope_sink sink = journal_sink(&record->problems);
        report_verdict(build, entry, verdict, &sink);
    }
    struct deck_text_sink sink;
    journal_replay(&record->problems,
                   deck_text_sink(&sink, build->deck, entry->shader->source, &build->sink));
    if (record->problems.errors && source->delivered)
        build->version->slides_vetoed[slide - build->deck->slides.items] = true;
    return !record->problems.errors;
}
