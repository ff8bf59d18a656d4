// The cache of assets.
#include "show/asset.h"

#include "show/script.h"

#include <stdlib.h>

static void index_asset(struct assets *assets, struct asset *asset) {
    map_put(&assets->arena, &assets->keys, (const char *)&asset->key, sizeof asset->key, asset);
}

static struct asset *look_up(const struct assets *assets, uint64_t key) {
    struct asset *asset = map_find(&assets->keys, (const char *)&key, sizeof key);
    return asset && asset->round ? asset : NULL;
}

struct asset *assets_find(struct assets *assets, uint64_t key) {
    struct asset *asset = look_up(assets, key);
    if (asset)
        asset->round = assets->round;
    return asset;
}

struct asset *assets_add(struct assets *assets, uint64_t key) {
    assets_forget(look_up(assets, key));
    struct asset *asset = memory_alloc(sizeof *asset);
    asset->key = key;
    asset->round = assets->round;
    PUSH(NULL, assets->all, asset);
    index_asset(assets, asset);
    return asset;
}

void assets_forget(struct asset *asset) {
    if (asset)
        asset->round = 0;
}

void assets_sweep(struct assets *assets, int oldest_round, int good_round) {
    arena_free(&assets->arena);
    assets->keys = (struct map){0};
    int kept = 0;
    for (int i = 0; i < assets->all.count; i++) {
        struct asset *asset = assets->all.items[i];
        if (asset->round < (asset->delivered ? good_round : oldest_round)) {
            asset_release(asset);
            continue;
        }
        assets->all.items[kept++] = asset;
        index_asset(assets, asset);
    }
    assets->all.count = kept;
}

void assets_free(struct assets *assets) {
    assets_sweep(assets, INT32_MAX, INT32_MAX);
    free(assets->all.items);
}

struct asset *asset_retain(struct asset *asset) {
    if (asset)
        references_add(&asset->holders);
    return asset;
}

void asset_release(struct asset *asset) {
    if (!asset || !references_drop(&asset->holders))
        return;
    journal_free(&asset->problems);
    script_destroy(asset->understudy);
    deck_release(asset->deck);
    slope_program_release(asset->program);
    slope_source_release(asset->source);
    EACH (file, asset->files)
        file_release(*file);
    free(asset->files.items);
    slope_texture_release(asset->texture);
    slope_buffer_release(asset->buffer);
    free(asset->first_contents);
    free(asset);
}
