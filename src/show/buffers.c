// Storage buffers. Each belongs to one binding of one pass, and lasts while its declaration does.
#include "base/npy.h"
#include "show/build.h"

#include <stdlib.h>
#include <string.h>

static void read_contents(struct asset *asset, const struct file *file) {
    const struct text *bytes = &file->bytes;
    struct npy array;
    if (!string_ends(file->path, ".npy")) {
        asset->bytes = bytes->size;
        asset->first_contents = memcpy(memory_alloc(bytes->size), bytes->data, bytes->size);
        if (!bytes->size)
            refuse(&asset->refusal, "bad-array", "it is empty");
    } else if (npy_parse(bytes->data, bytes->size, &array, &asset->refusal)) {
        asset->bytes = array.count * sizeof(uint32_t);
        asset->first_contents = npy_words(&array, &asset->refusal);
    }
}

static struct asset *create(struct build *build, const struct deck_buffer *buffer, uint64_t key,
                            struct file *file) {
    struct asset *asset = assets_add(&build->loader->assets, key);
    asset->bytes = (size_t)buffer->bytes;
    if (file) {
        read_contents(asset, file);
        files_drop_bytes(file);
    } else if (buffer->words) {
        asset->first_contents = memcpy(memory_alloc(asset->bytes), buffer->words, asset->bytes);
    }
    if (!asset->refusal.code)
        asset->buffer =
            slope_buffer_create(build->loader->engine, asset->first_contents, asset->bytes,
                                &(slope_sink){note_driver_refusal, &asset->refusal});
    return asset;
}

void build_buffer(struct build *build, const struct deck_buffer *buffer) {
    struct asset **slot = &build->version->buffers[buffer->index], *asset = NULL;
    json_node node = buffer->file ? json_member(buffer->node, "file") : buffer->node;
    size_t limit = MIN(LARGEST_DATA_FILE, build->loader->options->max_memory);
    const char *pass = build->deck->passes.items[buffer->pass]->name;
    if (*slot)
        return;
    for (int needs_bytes = 0; !asset; needs_bytes++) {
        struct file *file =
            buffer->file ? build_file(build, buffer->file, node, limit, needs_bytes) : NULL;
        if (buffer->file && !file)
            return;
        uint64_t key = hash_number(hash_string(buffer->hash, pass), file ? file->hash : 0);
        asset = assets_find(&build->loader->assets, key);
        if (!asset && needs_bytes)
            asset = create(build, buffer, key, file);
    }
    if (!asset->buffer)
        report_error(&build->sink, asset->refusal.code, deck_value_place(build->deck, node),
                     "cannot use '%s': %s", buffer->file ? buffer->file : pass,
                     asset->refusal.message);
    else if (!buffer->file || claim_memory(build, node, asset->bytes))
        *slot = asset_retain(asset);
    if (*slot && buffer->file)
        build_note_loaded(build, asset, buffer->file);
}
