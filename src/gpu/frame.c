// Keeping a frame's clock and mouse.
#include "slope.h"

void slope_frame_point(slope_frame *frame, double x, double y, bool down) {
    slope_mouse *mouse = &frame->mouse;
    if (mouse->seen) {
        mouse->delta_x += x - mouse->x;
        mouse->delta_y += y - mouse->y;
    }
    mouse->x = x;
    mouse->y = y;
    mouse->seen = true;
    mouse->inside = x >= 0 && x < frame->width && y >= 0 && y < frame->height;
    if (down && !mouse->down) {
        mouse->click_x = x;
        mouse->click_y = y;
        mouse->used = mouse->clicked = true;
    }
    if (down) {
        mouse->drag_x = x;
        mouse->drag_y = y;
    }
    mouse->down = down;
}

void slope_frame_advance(slope_frame *frame, double delta) {
    frame->time += delta;
    frame->slide_time += delta;
    frame->delta = delta;
    frame->mouse.clicked = false;
    frame->mouse.delta_x = frame->mouse.delta_y = 0;
}
