// Whatever is costly to make, kept by a hash of its inputs. Failures are kept too.
#pragma once

#include "base/image.h"
#include "deck/deck.h"
#include "show/files.h"

struct asset {
    references holders;
    uint64_t key;
    int round;      // when it was last wanted
    bool delivered; // it has been part of a good version
    struct journal problems;

    // Each asset uses the few of these that it needs.
    struct deck *deck;
    struct script *understudy;
    slope_source *source;
    uint64_t text_hash;
    slope_program *program;
    LIST(struct file *) files; // that went into the source, missing ones included
    slope_texture *texture;
    struct refusal refusal;
    int refused_face;
    size_t bytes;
    slope_buffer *buffer;
    void *first_contents; // of the buffer; NULL for zeros
};

// Zero is empty.
struct assets {
    LIST(struct asset *) all;
    struct arena arena;
    struct map keys;
    int round;
};

struct asset *assets_find(struct assets *assets, uint64_t key);
struct asset *assets_add(struct assets *assets, uint64_t key); // in place of any with that key
void assets_forget(struct asset *asset);                       // it is never found again
// Lets go of those last wanted before `oldest_round` or, if delivered, before `good_round`.
void assets_sweep(struct assets *assets, int oldest_round, int good_round);
void assets_free(struct assets *assets);

struct asset *asset_retain(struct asset *asset);
void asset_release(struct asset *asset);
