// Sources and programs, made again only when a file that went into them has changed.
#include "show/build.h"

#include <string.h>

#define SOURCE_FILE_LIMIT (8 * MEBIBYTE)

struct reading {
    struct build *build;
    struct asset *asset;
};

static int read_source_file(void *user, const char *path, const char **text, size_t *size) {
    const struct reading *reading = user;
    *text = map_get(&reading->build->deck->held_files, path);
    if (*text) {
        *size = strlen(*text);
        return 0;
    }
    struct file *file = files_get(&reading->build->loader->files, path, SOURCE_FILE_LIMIT, true);
    PUSH(NULL, reading->asset->files, file_retain(file));
    *text = file->bytes.data;
    *size = file->bytes.size;
    return file->error;
}

static slope_source_desc describe(const struct deck *deck, const struct deck_shader *shader) {
    const struct deck_pass *pass = deck->passes.items[shader->pass];
    slope_source_desc desc = {.path = shader->path,
                              .text = shader->source ? shader->source->text : NULL,
                              .compute = shader->compute,
                              .include_dirs = deck->include.items,
                              .include_count = deck->include.count,
                              .defines = pass->defines.items,
                              .define_count = pass->defines.count,
                              .read = read_source_file};
    for (int i = 0; i < SLOPE_CHANNELS; i++) {
        char name[] = "iChannel0";
        name[sizeof name - 2] = (char)('0' + i);
        const struct deck_texture *texture = deck_find_texture(pass, name);
        desc.channels[i] = texture ? deck_texture_kind(texture) : SLOPE_2D;
    }
    return desc;
}

static uint64_t key_of(const struct deck *deck, const slope_source_desc *desc) {
    uint64_t key =
        hash_string(hash_string(hash_string(desc->compute, "program"), desc->path), desc->text);
    for (int i = 0; i < desc->include_count; i++)
        key = hash_string(key, desc->include_dirs[i]);
    for (int i = 0; i < desc->define_count; i++)
        key = hash_string(hash_string(key, desc->defines[i].name), desc->defines[i].value);
    return hash_bytes(hash_number(key, deck->held_hash), desc->channels, sizeof desc->channels);
}

static bool is_current(struct build *build, const struct asset *asset) {
    EACH (file, asset->files)
        if (files_get(&build->loader->files, (*file)->path, SOURCE_FILE_LIMIT, true)->hash !=
            (*file)->hash)
            return false;
    return true;
}

static void replay(struct build *build, const struct deck_shader *shader,
                   const struct asset *asset) {
    struct deck_text_sink sink;
    journal_replay(&asset->problems,
                   deck_text_sink(&sink, build->deck, shader->source, &build->sink));
}

struct asset *build_source(struct build *build, const struct deck_shader *shader) {
    struct loader *loader = build->loader;
    if (!shader->source && !map_get(&build->deck->held_files, shader->path) &&
        !build_file(build, shader->path, shader->node, SOURCE_FILE_LIMIT, true))
        return NULL;
    slope_source_desc desc = describe(build->deck, shader);
    uint64_t key = key_of(build->deck, &desc);
    struct asset *asset = assets_find(&loader->assets, key);
    if (!asset || !is_current(build, asset)) {
        asset = assets_add(&loader->assets, key);
        slope_sink sink = journal_sink(&asset->problems);
        struct reading reading = {build, asset};
        desc.user = &reading;
        asset->source = slope_source_create(loader->engine, &desc, &sink);
        asset->text_hash = asset->source ? hash_string(0, slope_source_text(asset->source)) : 0;
    }
    EACH (file, asset->files) {
        build_keep_text(build, *file);
        if ((*file)->true_case)
            build_file(build, (*file)->path, shader->node, SOURCE_FILE_LIMIT, true);
    }
    replay(build, shader, asset);
    return asset->problems.errors ? NULL : asset;
}

bool build_program(struct build *build, const struct deck_shader *shader, struct asset *asset) {
    slope_sink sink = journal_sink(&asset->problems);
    if (!asset->program && !asset->problems.errors)
        asset->program = slope_program_create(build->loader->engine, asset->source, &sink);
    replay(build, shader, asset);
    return asset->program;
}
