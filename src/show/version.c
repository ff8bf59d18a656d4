// A prepared version: its lifetime, and what it takes over from the last good one.
#include "show/build.h"

#include <stdlib.h>

struct version *version_retain(struct version *version) {
    references_add(&version->holders);
    return version;
}

static void release_all(struct asset **assets, int count) {
    for (int i = 0; i < count; i++)
        asset_release(assets[i]);
}

void version_release(struct version *version) {
    if (!version || !references_drop(&version->holders))
        return;
    if (version->deck) {
        release_all(version->programs, version->deck->shaders.count);
        release_all(version->textures, version->deck->textures.count);
        release_all(version->buffers, version->deck->buffers.count);
    }
    EACH (file, version->texts)
        file_release(*file);
    deck_release(version->deck);
    journal_free(&version->diagnostics);
    arena_free(&version->arena);
    free(version);
}

static void inherit(struct asset **slot, struct asset *asset) {
    if (!*slot)
        *slot = asset_retain(asset);
}

static void inherit_inputs(struct version *version, const struct deck_pass *pass,
                           const struct version *last, const struct deck_pass *before) {
    EACH (texture, pass->textures) {
        const struct deck_texture *old = deck_find_texture(before, (*texture)->name);
        if (old && texture_needs_asset(*texture))
            inherit(&version->textures[(*texture)->index], last->textures[old->index]);
    }
    EACH (buffer, pass->buffers) {
        const struct deck_buffer *old = deck_find_buffer(before, (*buffer)->binding);
        if (old && old->hash == (*buffer)->hash)
            inherit(&version->buffers[(*buffer)->index], last->buffers[old->index]);
    }
}

static bool has_all_it_needs(const struct version *version, const struct deck_slide *slide) {
    bool whole = true;
    EACH (entry, slide->entries) {
        whole &= version->programs[entry->shader->index] != NULL;
        EACH (texture, entry->pass->textures)
            whole &= !texture_needs_asset(*texture) || version->textures[(*texture)->index];
        EACH (buffer, entry->pass->buffers)
            whole &= version->buffers[(*buffer)->owner->index] != NULL;
    }
    return whole;
}

void version_inherit(struct version *version, const struct version *last) {
    const struct deck *deck = version->deck;
    if (!last)
        return;
    EACH (pass, deck->passes) {
        const struct deck_pass *before = deck_find_pass(last->deck, (*pass)->name, NULL);
        if (before)
            inherit_inputs(version, *pass, last, before);
    }
    EACH (shader, deck->shaders) {
        struct asset **slot = &version->programs[(*shader)->index];
        const char *name = deck->passes.items[(*shader)->pass]->name;
        for (int i = 0; !*slot && i < last->deck->shaders.count; i++) {
            const struct deck_shader *old = last->deck->shaders.items[i];
            if (string_equal(old->path, (*shader)->path) &&
                string_equal(last->deck->passes.items[old->pass]->name, name))
                inherit(slot, last->programs[i]);
        }
    }
    // A slide that has never been sound stays out of reach, even with all its parts at hand.
    for (int i = 0; i < deck->slides.count; i++) {
        int was = deck_find_slide(last->deck, deck->slides.items[i].name, NULL);
        version->slides_ready[i] |= was >= 0 && last->slides_ready[was] &&
                                    !version->slides_vetoed[i] &&
                                    has_all_it_needs(version, &deck->slides.items[i]);
    }
}

slope_pass_desc version_desc(const struct version *version, const struct deck_slide *slide,
                             const struct deck_entry *entry) {
    const struct deck_pass *pass = entry->pass;
    slope_pass_desc desc = pass->desc;
    desc.rect = entry->rect;
    desc.hidden = entry->hidden;
    bool fills_canvas = !desc.hidden && !desc.blend && !desc.width && !desc.height &&
                        desc.scale == 0 && desc.rect.x == 0 && desc.rect.y == 0 &&
                        desc.rect.width == 1 && desc.rect.height == 1;
    bool only_seen = !pass->is_read && !pass->has_memory && !pass->buffers.count &&
                     !version->scripts_reach_passes;
    desc.deferred = version->may_defer && entry == LAST(slide->entries) && fills_canvas &&
                    only_seen && desc.format == SLOPE_RGBA8 && desc.targets == 1 && desc.steps == 1;
    return desc;
}

bool version_has_news(const struct version *version) {
    return version->deck_changed || version->compiled.count || version->loaded.count;
}

bool version_scripts_mention(const struct version *version, const char *word) {
    EACH (text, version->deck->lua)
        if (word_find((*text)->text, word))
            return true;
    return version->script && word_find(version->script->bytes.data, word);
}

const char *version_text(const struct version *version, const char *path) {
    EACH (file, version->texts)
        if (string_equal((*file)->path, path))
            return (*file)->bytes.data;
    return version->deck ? map_get(&version->deck->held_files, path) : NULL;
}
