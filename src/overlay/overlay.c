// Sharing the canvas among the overlays.
#include "overlay/overlay.h"

#include <math.h>
#include <stdlib.h>

struct overlay *overlay_create(void) {
    struct overlay *overlay = memory_alloc(sizeof *overlay);
    overlay->layer = layer_create();
    overlay->code = code_create();
    overlay->sliders = sliders_create();
    overlay->pointer_x = overlay->pointer_y = -1;
    return overlay;
}

void overlay_destroy(struct overlay *overlay, struct show *show) {
    if (!overlay)
        return;
    inspector_close(overlay->inspector, show);
    sliders_destroy(overlay->sliders);
    code_destroy(overlay->code);
    layer_destroy(overlay->layer);
    free(overlay);
}

void overlay_warm_up(struct overlay *overlay) {
    struct page page = layer_begin(overlay->layer, 1, 1);
    draw_box(&page, (struct box){0, 0, 1, 1}, 0, 0);
    layer_flush(overlay->layer);
}

void overlay_toggle_inspector(struct overlay *overlay, struct show *show) {
    struct inspector *open = overlay->inspector;
    inspector_close(open, show);
    overlay->inspector = open ? NULL : inspector_open(show);
}

void overlay_enter_slide(struct overlay *overlay, const struct show *show) {
    overlay->shows_code = show_slide(show)->code >= 0;
    code_enter_slide(overlay->code, show);
}

// Beside the pictures if they leave a third of the canvas free, and else over its left half.
static struct box code_room(const struct page *page, const struct show *show) {
    double left = page->width, right = 0;
    EACH (entry, show_slide(show)->entries) {
        int size[2];
        slope_rect at;
        slope_pass_desc desc = version_desc(show->version, show_slide(show), entry);
        slope_pass_measure(&desc, show->frame.width, show->frame.height, size, &at);
        left = desc.hidden ? left : fmin(left, at.x);
        right = desc.hidden ? right : fmax(right, at.x + at.width);
    }
    bool on_right = page->width - right > left;
    double free_width = fmin(on_right ? page->width - right : left, page->width);
    if (free_width < page->width / 3)
        return (struct box){.x = page->margin, .width = page->width * 0.56 - page->margin};
    return (struct box){.x = (on_right ? right : 0) + page->margin,
                        .width = free_width - 2 * page->margin};
}

static bool shows_errors(const struct overlay *overlay, const struct status *status) {
    return status && !overlay->hides_errors && errors_count(status);
}

void overlay_draw_slide(struct overlay *overlay, struct show *show, const struct status *status) {
    struct page page = layer_begin(overlay->layer, show->frame.width, show->frame.height);
    overlay->top = (show->deck ? title_draw(&page, show) : 0) + page.margin;
    overlay->bottom =
        (shows_errors(overlay, status) ? ceil(page.height * 2 / 3) : page.height) - page.margin;
    if (show->deck && overlay->shows_code) {
        struct box room = code_room(&page, show);
        room.y = overlay->top;
        room.height = overlay->bottom - overlay->top;
        code_draw(overlay->code, &page, room,
                  shows_errors(overlay, status) ? status->errors[0] : NULL);
    }
    layer_flush(overlay->layer);
}

void overlay_draw_tools(struct overlay *overlay, struct show *show, const struct status *status) {
    struct page page = layer_begin(overlay->layer, show->frame.width, show->frame.height);
    struct box room = {page.margin, overlay->top, page.width - 2 * page.margin,
                       overlay->bottom - overlay->top};
    if (show->deck) {
        struct box sliders = overlay->shows_sliders
                                 ? sliders_draw(overlay->sliders, &page, show, room)
                                 : (struct box){0};
        struct box watches = watches_draw(&page, show, room);
        double taken = fmax(sliders.width, watches.width);
        room.width -= taken > 0 ? taken + page.margin / 2 : 0;
        if (overlay->inspector)
            inspector_draw(overlay->inspector, &page, show, room,
                           (double[]){overlay->pointer_x, overlay->pointer_y},
                           status->awaits_build);
    }
    if (shows_errors(overlay, status)) {
        double top = overlay->bottom + page.margin;
        errors_draw(&page, status, (struct box){0, top, page.width, page.height - top});
    }
    marks_draw(&page, status);
    if (overlay->shows_help)
        help_draw(&page, status->keys, show_reads_keyboard(show));
    layer_flush(overlay->layer);
}

bool overlay_point(struct overlay *overlay, struct show *show, double x, double y, bool down) {
    overlay->pointer_x = x;
    overlay->pointer_y = show->frame.height - 1 - y;
    return overlay->shows_sliders && show->deck && !show->frame.mouse.down &&
           sliders_point(overlay->sliders, show, overlay->pointer_x, overlay->pointer_y, down);
}

void overlay_scroll(struct overlay *overlay, double turn) {
    if (!overlay->shows_sliders ||
        !sliders_scroll(overlay->sliders, overlay->pointer_x, overlay->pointer_y, (int)-turn))
        code_scroll(overlay->code, (int)(-3 * turn));
}
