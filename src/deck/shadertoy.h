// Turning a Shadertoy export into a deck and its shader files.
#pragma once

#include "deck/json.h"

struct bundle_file {
    const char *name; // relative to the deck, and never outside its folder
    const char *text;
    const char *copy_of; // for media, in place of text
};

struct bundle {
    struct arena *arena;
    const char *media_folder; // where to look first; may be NULL
    bool copies_media;        // else the deck points at the media where they are

    const char *deck, *id;
    LIST(struct bundle_file) files;
};

struct shadertoy_list {
    json_node *items;
    int count, capacity;
};

// The shaders in an export of any form; none if it is not one.
struct shadertoy_list shadertoy_list(struct arena *arena, json_node root);
bool shadertoy_convert(const struct json *json, json_node shader, struct bundle *bundle,
                       const slope_sink *sink);
