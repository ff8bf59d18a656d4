// A trial draws one pass, with stand-ins for its inputs, to learn what a frame of it would cost and
// to fill the driver's cache. It travels as flat bytes, to a process that can be killed:
// a trial_head, `items` trial_items each followed by its numbers, then the source with its NUL.
#pragma once

#include "show/version.h"

struct trial_head {
    slope_pass_desc desc;
    slope_frame frame;
    int frame_number, items;
    double limit; // seconds a frame
    bool compute;
};

struct trial_item {
    enum { ITEM_UNIFORM, ITEM_TEXTURE, ITEM_PASS, ITEM_SELF, ITEM_BUFFER } kind;
    char name[120];
    int numbers;
    bool is_colour;
    slope_texture_desc texture;
    slope_format format; // with the texture's size, of a pass that is read
    slope_sampling sampling;
    int binding;
    size_t bytes;
};

struct trial_room *trial_room_create(slope_engine *engine);
// Compiles, and draws one pixel, which is when some drivers generate code. A source that does not
// compile passes its trial, and is left for the real compile to explain.
void trial_begin(struct trial_room *room, const struct trial_head *head, bool on_screen);
struct verdict trial_measure(struct trial_room *room);
void trial_room_destroy(struct trial_room *room);
