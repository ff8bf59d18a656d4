// Keeping the keyboard texture.
#include "show/keyboard.h"

#include <string.h>

enum { HELD, PRESSED, TOGGLED };

const slope_texture_desc keyboard_desc = {.width = KEY_CODES, .height = 3, .components = 1};

slope_texture *keyboard_texture(struct keyboard *keyboard, const slope_engine *engine) {
    if (!keyboard->texture)
        keyboard->texture = slope_texture_create(engine, &keyboard_desc, NULL);
    return keyboard->texture;
}

void keyboard_press(struct keyboard *keyboard, int code, bool down) {
    if (code <= 0 || code >= KEY_CODES || down == (keyboard->rows[HELD][code] != 0))
        return;
    keyboard->rows[HELD][code] = down ? UINT8_MAX : 0;
    if (down) {
        keyboard->rows[PRESSED][code] = UINT8_MAX;
        keyboard->rows[TOGGLED][code] ^= UINT8_MAX;
    }
    keyboard->changed = true;
}

void keyboard_begin_frame(struct keyboard *keyboard) {
    if (keyboard->changed && keyboard->texture) {
        slope_texture_update(keyboard->texture, keyboard->rows);
        keyboard->changed = false;
    }
}

void keyboard_end_frame(struct keyboard *keyboard) {
    keyboard->changed |= memchr(keyboard->rows[PRESSED], UINT8_MAX, KEY_CODES) != NULL;
    memset(keyboard->rows[PRESSED], 0, KEY_CODES);
}

void keyboard_clear(struct keyboard *keyboard) {
    slope_texture_release(keyboard->texture);
    *keyboard = (struct keyboard){0};
}
