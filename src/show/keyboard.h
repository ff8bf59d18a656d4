// Shadertoy's keyboard texture: by JavaScript key code, rows for held, just pressed and toggled.
#pragma once

#include "slope.h"

enum { KEY_CODES = 256 };

// Zero is a keyboard at rest, with no texture yet.
struct keyboard {
    uint8_t rows[3][KEY_CODES];
    slope_texture *texture;
    bool changed;
};

extern const slope_texture_desc keyboard_desc;

slope_texture *keyboard_texture(struct keyboard *keyboard, const slope_engine *engine);
void keyboard_press(struct keyboard *keyboard, int code, bool down);
void keyboard_begin_frame(struct keyboard *keyboard);
void keyboard_end_frame(struct keyboard *keyboard);
void keyboard_clear(struct keyboard *keyboard);
