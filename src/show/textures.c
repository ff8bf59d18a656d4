// Textures from files, decoded on all cores, and from numbers, expressions and generators.
#include "base/pool.h"
#include "show/build.h"
#include "show/script.h"

#include <stdlib.h>

struct decoding {
    struct job job;
    const struct deck_texture *texture;
    struct asset *asset;
    struct file *files[DECK_CUBE_FACES];
    struct image images[DECK_CUBE_FACES];
    struct image_limits limits;
};

bool texture_needs_asset(const struct deck_texture *texture) {
    return texture->kind != TEXTURE_PASS && texture->kind != TEXTURE_KEYBOARD;
}

static int face_count(const struct deck_texture *texture) {
    return texture->kind == TEXTURE_CUBE ? DECK_CUBE_FACES : texture->kind == TEXTURE_FILE;
}

static json_node file_node(const struct deck_texture *texture) {
    json_node node = json_member(texture->node, texture->kind == TEXTURE_CUBE ? "cube" : "file");
    return node ? node : texture->node;
}

static bool wants_mipmaps(const struct deck_texture *texture) {
    return texture->sampling.filter == SLOPE_MIPMAP;
}

static void decode(struct job *job) {
    struct decoding *decoding = (struct decoding *)job;
    struct refusal *refusal = &decoding->asset->refusal;
    const struct image *first = decoding->images;
    for (int i = 0; i < face_count(decoding->texture) && !refusal->code; i++) {
        const struct text *bytes = &decoding->files[i]->bytes;
        struct image *image = &decoding->images[i];
        decoding->asset->refused_face = i;
        if (image_decode(bytes->data, bytes->size, decoding->limits, decoding->texture->flip, image,
                         refusal) &&
            decoding->texture->kind == TEXTURE_CUBE &&
            (image->width != first->width || image->height != first->width ||
             image->sample != first->sample || image->components != first->components))
            refuse(refusal, "bad-image",
                   "a cube map's faces must be square, and alike in size and depth");
    }
}

void note_driver_refusal(void *refusal, const slope_diagnostic *diagnostic) {
    refuse(refusal, "limit", "%s", diagnostic->message);
}

static void upload(struct build *build, struct asset *asset, slope_texture_desc desc) {
    asset->texture = slope_texture_create(build->loader->engine, &desc,
                                          &(slope_sink){note_driver_refusal, &asset->refusal});
}

static void finish_decoding(struct build *build, struct decoding *decoding) {
    if (!decoding->asset)
        return;
    pool_wait(build->loader->pool, &decoding->job);
    slope_texture_desc desc = image_texture_desc(decoding->images);
    desc.kind = deck_texture_kind(decoding->texture);
    desc.mipmaps = wants_mipmaps(decoding->texture);
    for (int i = 0; i < face_count(decoding->texture); i++)
        desc.data[i] = decoding->images[i].pixels;
    if (!decoding->asset->refusal.code)
        upload(build, decoding->asset, desc);
    for (int i = 0; i < face_count(decoding->texture); i++) {
        free(decoding->images[i].pixels);
        file_release(decoding->files[i]); // the list of files still holds it
        files_drop_bytes(decoding->files[i]);
    }
    *decoding = (struct decoding){0};
}

// Returns 0 if a file cannot be read.
static uint64_t read_faces(struct build *build, const struct deck_texture *texture,
                           bool needs_bytes, struct file **files) {
    uint64_t key = hash_string(texture->flip, "image");
    bool readable = true;
    for (int i = 0; i < face_count(texture); i++) {
        files[i] = build_file(build, texture->files[i], file_node(texture), LARGEST_DATA_FILE,
                              needs_bytes);
        readable &= files[i] != NULL;
        key = files[i] ? hash_string(hash_number(key, files[i]->hash), files[i]->path) : key;
    }
    return readable ? key : 0;
}

// Each asset counts once, however many passes use it.
static bool count_memory(struct build *build, const struct deck_texture *texture,
                         struct asset *asset) {
    if (map_find(&build->counted, (const char *)&asset->key, sizeof asset->key))
        return true;
    if (!claim_memory(build, file_node(texture), asset->bytes))
        return false;
    map_put(&build->version->arena, &build->counted, (const char *)&asset->key, sizeof asset->key,
            asset);
    return true;
}

static struct asset *start_decoding(struct build *build, const struct deck_texture *texture,
                                    struct decoding *decoding) {
    struct assets *assets = &build->loader->assets;
    struct file *files[DECK_CUBE_FACES] = {0};
    uint64_t key = read_faces(build, texture, false, files);
    struct asset *asset = key ? assets_find(assets, key) : NULL;
    if (asset || !key || !(key = read_faces(build, texture, true, files)) || !files[0])
        return asset && count_memory(build, texture, asset) ? asset : NULL;

    asset = assets_add(assets, key);
    struct image header;
    struct image_limits limits = {build->limits->texture_size, build->loader->options->max_memory};
    if (!image_inspect(files[0]->bytes.data, files[0]->bytes.size, limits, &header,
                       &asset->refusal))
        return asset;
    asset->bytes = image_bytes(&header) * face_count(texture);
    if (!count_memory(build, texture, asset)) {
        assets_forget(asset);
        return NULL;
    }
    // No later face may be larger than the first.
    limits.bytes = image_bytes(&header);
    *decoding = (struct decoding){{.run = decode}, texture, asset, .limits = limits};
    for (int i = 0; i < face_count(texture); i++)
        decoding->files[i] = file_retain(files[i]);
    pool_submit(build->loader->pool, &decoding->job);
    return asset;
}

static bool keep_filling(void *user) {
    return !build_cancelled(user);
}

static void fill(struct build *build, const struct deck_texture *texture, struct asset *asset) {
    slope_sink sink = journal_sink(&asset->problems);
    slope_texture_desc desc = {.width = texture->size[0],
                               .height = texture->size[1],
                               .sample = SLOPE_F32,
                               .mipmaps = wants_mipmaps(texture)};
    struct script *script = build_fresh_script(build, NULL);
    float *texels =
        script ? script_fill(script, texture, &desc.components, keep_filling, build, &sink) : NULL;
    desc.data[0] = texels;
    if (texels)
        upload(build, asset, desc);
    else if (!asset->problems.errors)
        assets_forget(asset);
    free(texels);
    script_destroy(script);
}

static struct asset *generate(struct build *build, const struct deck_texture *texture) {
    const struct deck_floats *data = &texture->data;
    uint64_t key = hash_number(hash_string(texture->kind, "texture"), texture->standin);
    key = hash_bytes(hash_bytes(key, texture->size, sizeof texture->size), data->numbers,
                     data->count * sizeof *data->numbers);
    if (texture->expr)
        key = hash_number(hash_string(key, texture->expr->text),
                          hash_script_inputs(build, texture->expr->text));
    struct asset *asset = assets_find(&build->loader->assets, key);
    if (asset)
        return asset;
    asset = assets_add(&build->loader->assets, key);
    if (texture->expr)
        fill(build, texture, asset);
    else if (texture->kind == TEXTURE_STANDIN)
        asset->texture =
            standin_create(build->loader->engine, texture->standin, wants_mipmaps(texture));
    else
        upload(build, asset,
               (slope_texture_desc){.width = texture->size[0],
                                    .height = texture->size[1],
                                    .components = texture->components,
                                    .sample = SLOPE_F32,
                                    .data = {data->numbers},
                                    .mipmaps = wants_mipmaps(texture)});
    return asset;
}

static void adopt(struct build *build, const struct deck_texture *texture, struct asset *asset) {
    struct deck_text_sink sink;
    journal_replay(&asset->problems,
                   deck_text_sink(&sink, build->deck, texture->expr, &build->sink));
    if (asset->refusal.code)
        report_error(&build->sink, asset->refusal.code,
                     deck_value_place(build->deck, file_node(texture)), "cannot use '%s': %s",
                     face_count(texture) ? texture->files[asset->refused_face] : texture->name,
                     asset->refusal.message);
    if (!asset->texture)
        return;
    build->version->textures[texture->index] = asset_retain(asset);
    for (int i = 0; i < face_count(texture); i++)
        build_note_loaded(build, asset, texture->files[i]);
}

void build_textures(struct build *build, const struct deck_texture *const *textures, int count) {
    // While one picture goes to the driver, the cores decode the next ones.
    int window = pool_size(build->loader->pool) + 1, next = 0;
    struct decoding *decodings = memory_alloc(window * sizeof *decodings);
    struct asset **assets = NEW(&build->version->arena, struct asset *, count);
    for (int i = 0; i < count && !build_cancelled(build); i++) {
        if (!texture_needs_asset(textures[i]) || build->version->textures[textures[i]->index])
            continue;
        build_working(build, "loading the texture", textures[i]->name, textures[i]->node);
        finish_decoding(build, &decodings[next]);
        assets[i] = face_count(textures[i]) ? start_decoding(build, textures[i], &decodings[next])
                                            : generate(build, textures[i]);
        next = (next + (decodings[next].asset != NULL)) % window;
    }
    for (int i = 0; i < window; i++)
        finish_decoding(build, &decodings[(next + i) % window]);
    for (int i = 0; i < count; i++)
        if (assets[i])
            adopt(build, textures[i], assets[i]);
    free(decodings);
}
