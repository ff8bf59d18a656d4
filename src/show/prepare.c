// Preparing a version: the deck, then slide by slide what each needs.
#include "base/pool.h"
#include "show/build.h"

#include <stdlib.h>
#include <string.h>

// What a failed or cancelled round made is kept for this many more, in case the fix comes.
enum { ROUNDS_OF_GRACE = 4 };

bool build_cancelled(struct build *build) {
    const struct loader_hooks *hooks = &build->loader->options->hooks;
    build->cancelled = build->cancelled || (hooks->cancelled && hooks->cancelled(hooks->user));
    return build->cancelled;
}

void build_working(const struct build *build, const char *doing, const char *name, json_node node) {
    const struct loader_hooks *hooks = &build->loader->options->hooks;
    if (hooks->working)
        hooks->working(hooks->user, doing, name, build->deck, node);
}

struct file *build_file(struct build *build, const char *path, json_node node, size_t limit,
                        bool needs_bytes) {
    struct file *file = files_get(&build->loader->files, path, limit, needs_bytes);
    if (!file->error && !file->true_case)
        return file;
    struct place place =
        node ? deck_value_place(build->deck, node) : (struct place){path, 1, 1, NULL};
    if (file->error)
        report_unreadable(&build->sink, place, path, file->error, limit);
    else
        report_warning(&build->sink, "file-case", place,
                       "'%s' would not be found on Linux: it is spelled '%s'", path,
                       file->true_case);
    return file->error ? NULL : file;
}

void build_keep_text(struct build *build, struct file *file) {
    if (!file->error)
        PUSH(&build->version->arena, build->version->texts, file_retain(file));
}

void build_note_loaded(struct build *build, const struct asset *asset, const char *path) {
    struct version *version = build->version;
    if (asset->delivered)
        return;
    size_t folder = strlen(build->deck->folder);
    if (folder && string_starts(path, build->deck->folder) && path[folder] == '/')
        path += folder + 1;
    EACH (known, version->loaded)
        if (string_equal(*known, path))
            return;
    PUSH(&version->arena, version->loaded, path);
}

// A deck with errors cannot run, but its shaders' own errors need not wait for the next round.
static void find_shader_errors(struct build *build) {
    EACH (pass, build->deck->passes) {
        const struct deck_shader *shader = &(*pass)->shader;
        bool is_clear = shader->source
                            ? *shader->source->text && !json_member((*pass)->node, "shader")
                            : shader->path != NULL;
        struct asset *source = is_clear ? build_source(build, shader) : NULL;
        build_working(build, "compiling the pass", (*pass)->name, shader->node);
        if (source && audition(build, NULL, NULL, source))
            build_program(build, shader, source);
    }
}

static bool build_deck(struct build *build) {
    struct loader *loader = build->loader;
    struct version *version = build->version;
    const char *path = deck_locate(&version->arena, loader->options->path);
    struct file *file = build_file(build, path, NULL, DECK_SIZE_LIMIT, true);
    if (!file)
        return false;
    build_keep_text(build, file);
    uint64_t key = hash_string(hash_string(file->hash, "deck"), path);
    struct asset *asset = assets_find(&loader->assets, key);
    if (!asset) {
        asset = assets_add(&loader->assets, key);
        slope_sink sink = journal_sink(&asset->problems);
        asset->deck =
            deck_load(path, file->bytes.data, file->bytes.size, &loader->options->deck, &sink);
    }
    journal_replay(&asset->problems, &build->sink);
    const struct deck *deck = build->deck = asset->deck;
    if (deck && deck->broken)
        find_shader_errors(build);
    if (!deck || deck->broken)
        return false;
    version->deck = deck_retain(asset->deck);
    version->programs = NEW(&version->arena, struct asset *, deck->shaders.count);
    version->textures = NEW(&version->arena, struct asset *, deck->textures.count);
    version->buffers = NEW(&version->arena, struct asset *, deck->buffers.count);
    build->linked = NEW(&version->arena, const slope_program *, deck->shaders.count);
    version->slides_ready = NEW(&version->arena, bool, deck->slides.count);
    version->slides_vetoed = NEW(&version->arena, bool, deck->slides.count);
    if (!build->frame.width) {
        build->frame.width = deck->size[0];
        build->frame.height = deck->size[1];
    }
    return true;
}

static int choose_slide(const struct deck *deck, const struct request *request) {
    int named = request->slide_name ? deck_find_slide(deck, request->slide_name, NULL) : -1;
    return named >= 0 ? named : CLAMP(request->slide, 0, deck->slides.count - 1);
}

static void publish_dependencies(const struct build *build) {
    const struct loader_hooks *hooks = &build->loader->options->hooks;
    if (hooks->depends)
        hooks->depends(hooks->user, &build->loader->files);
}

static void build_inputs(struct build *build, const struct deck_entry *entries, int count) {
    LIST(const struct deck_texture *) textures = {0};
    if (build->deck->depth)
        PUSH(NULL, textures, build->deck->depth);
    for (int i = 0; i < count; i++) {
        EACH (texture, entries[i].pass->textures)
            PUSH(NULL, textures, *texture);
        EACH (buffer, entries[i].pass->buffers)
            build_buffer(build, (*buffer)->owner);
    }
    build_textures(build, textures.items, textures.count);
    free(textures.items);
}

// With no slide, the entries are only compiled. Returns whether they are sound.
static bool build_entries(struct build *build, const struct deck_slide *slide,
                          const struct deck_entry *entries, int count) {
    struct version *version = build->version;
    int errors = version->diagnostics.errors;
    struct asset *sources[DECK_MOST_PASSES];
    for (int i = 0; i < count; i++)
        sources[i] = build_source(build, entries[i].shader);
    publish_dependencies(build);
    build_inputs(build, entries, count);
    publish_dependencies(build);
    for (int i = 0; i < count && !build_cancelled(build); i++) {
        const struct deck_entry *entry = &entries[i];
        build_working(build, "compiling the pass", entry->pass->name, entry->shader->node);
        if (!sources[i] || !audition(build, slide, entry, sources[i]) ||
            !build_program(build, entry->shader, sources[i]))
            continue;
        build->linked[entry->shader->index] = sources[i]->program;
        int before = version->diagnostics.errors;
        verify_entry(build, slide ? slide : &(struct deck_slide){0}, entry, sources[i]->program);
        if (version->diagnostics.errors == before && !version->programs[entry->shader->index])
            version->programs[entry->shader->index] = asset_retain(sources[i]);
    }
    return version->diagnostics.errors == errors;
}

static bool build_slide(struct build *build, int index) {
    const struct deck_slide *slide = &build->deck->slides.items[index];
    return build->version->slides_ready[index] =
               build_entries(build, slide, slide->entries.items, slide->entries.count);
}

// The other slides, the next one first; then any source that no slide runs.
static void build_the_rest(struct build *build) {
    const struct deck *deck = build->deck;
    for (int i = 1; i < deck->slides.count && !build_cancelled(build); i++)
        build_slide(build, (build->version->slide + i) % deck->slides.count);
    bool *on_a_slide = NEW(&build->version->arena, bool, deck->shaders.count);
    EACH (slide, deck->slides)
        EACH (entry, slide->entries)
            on_a_slide[entry->shader->index] = true;
    EACH (shader, deck->shaders) {
        struct deck_entry entry = {.pass = deck->passes.items[(*shader)->pass], .shader = *shader};
        if (!on_a_slide[(*shader)->index] && !build_cancelled(build))
            build_entries(build, NULL, &entry, 1);
    }
    verify_names(build);
}

static void build_version(struct build *build) {
    struct version *version = build->version;
    if (!build_deck(build) || !check_limits(build))
        return;
    const struct deck *deck = build->deck;
    version->slide = choose_slide(deck, build->request);
    version->can_run = build_understudy(build);
    // A buffer with no file costs little, and parked state may need it at once.
    EACH (buffer, deck->buffers)
        if ((*buffer)->kind == BUFFER_BYTES || (*buffer)->kind == BUFFER_DATA)
            build_buffer(build, *buffer);
    version->ok = build_slide(build, version->slide) && version->can_run;
    version->complete =
        build->request->everything ||
        (deck->slides.count == 1 && deck->slides.items[0].entries.count == deck->shaders.count);
    if (version->complete)
        build_the_rest(build);
}

static void note_news(struct version *version, const struct version *last) {
    const struct deck *deck = version->deck;
    version->deck_changed =
        !last ||
        (last->script ? last->script->hash : 0) != (version->script ? version->script->hash : 0) ||
        !string_equal(last->deck->json.text, deck->json.text);
    bool listed[DECK_MOST_PASSES] = {0};
    EACH (shader, deck->shaders) {
        const struct asset *asset = version->programs[(*shader)->index];
        if (asset && !asset->delivered && !listed[(*shader)->pass]) {
            listed[(*shader)->pass] = true;
            PUSH(&version->arena, version->compiled, deck->passes.items[(*shader)->pass]->name);
        }
    }
}

static void deliver(struct asset **assets, int count) {
    for (int i = 0; i < count; i++)
        if (assets[i])
            assets[i]->delivered = true;
}

static void sweep(struct loader *loader) {
    int good = MAX(loader->good_round, 1);
    assets_sweep(&loader->assets, MAX(good, loader->assets.round - ROUNDS_OF_GRACE), good);
    files_sweep(&loader->files, good);
}

void loader_accept(struct loader *loader, struct version *version) {
    if (!version->ok)
        return;
    note_news(version, loader->last_good);
    version_inherit(version, loader->last_good);
    deliver(version->programs, version->deck->shaders.count);
    deliver(version->textures, version->deck->textures.count);
    deliver(version->buffers, version->deck->buffers.count);
    version_release(loader->last_good);
    loader->last_good = version_retain(version);
    if (version->complete)
        loader->good_round = loader->assets.round;
    sweep(loader);
}

struct version *loader_prepare(struct loader *loader, const struct request *request) {
    struct version *version = memory_alloc(sizeof *version);
    version->may_defer = request->may_defer;
    struct build build = {loader,
                          request,
                          slope_engine_limits(loader->engine),
                          version,
                          .sink = journal_sink(&version->diagnostics),
                          .frame = request->frame};
    loader->files.round = ++loader->assets.round;
    build_version(&build);
    publish_dependencies(&build);
    sweep(loader);
    slope_engine_finish(loader->engine);
    if (!build.cancelled)
        return version;
    version_release(version);
    return NULL;
}

struct loader *loader_create(const slope_engine *engine, const struct loader_options *options) {
    struct loader *loader = memory_alloc(sizeof *loader);
    loader->engine = engine;
    loader->options = options;
    loader->pool = pool_create();
    return loader;
}

bool loader_outdated(struct loader *loader) {
    return files_changed(&loader->files);
}

void loader_destroy(struct loader *loader) {
    if (!loader)
        return;
    pool_destroy(loader->pool);
    version_release(loader->last_good);
    assets_free(&loader->assets);
    files_free(&loader->files);
    free(loader);
}
