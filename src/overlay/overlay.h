// What is drawn over the picture: the slide's title and code, which `render` draws too, and the
// speaker's tools.
#pragma once

#include "overlay/layer.h"
#include "show/show.h"

struct key_help {
    const char *keys, *meaning;
};

// What the tools tell of, on one frame.
struct status {
    const struct journal *errors[2]; // of the latest build; of scripts as they ran
    const char *notice;
    bool building, awaits_build; // for long enough to show; at all
    const struct key_help *keys; // ended by one with no keys
};

struct overlay {
    struct layer *layer;
    struct code *code;
    struct sliders *sliders;
    struct inspector *inspector; // NULL while closed
    bool shows_code, shows_sliders, shows_help, hides_errors;
    double pointer_x, pointer_y; // from the top left
    double top, bottom;          // the room that the title and the errors leave
};

// overlay.c
struct overlay *overlay_create(void);
void overlay_destroy(struct overlay *overlay, struct show *show);
void overlay_warm_up(
    struct overlay *overlay); // so that the first error does not wait for a compile
void overlay_enter_slide(struct overlay *overlay, const struct show *show);
// Each draws into the framebuffer that is bound. `status` may be NULL for the first.
void overlay_draw_slide(struct overlay *overlay, struct show *show, const struct status *status);
void overlay_draw_tools(struct overlay *overlay, struct show *show, const struct status *status);
// Takes canvas pixels, y up. Returns whether a tool has the pointer, so that the passes must not.
bool overlay_point(struct overlay *overlay, struct show *show, double x, double y, bool down);
void overlay_scroll(struct overlay *overlay, double turn);
void overlay_toggle_inspector(struct overlay *overlay, struct show *show);

// code.c, code_view.c
struct code *code_create(void);
void code_destroy(struct code *code);
void code_enter_slide(struct code *code, const struct show *show);
// Follows the edits in a newly read version, sound or not.
void code_follow(struct code *code, const struct show *show, struct version *latest);
void code_zoom(struct code *code, int steps);
void code_scroll(struct code *code, int lines);
void code_draw(struct code *code, const struct page *page, struct box room,
               const struct journal *errors);

// sliders.c
struct sliders *sliders_create(void);
void sliders_destroy(struct sliders *sliders);
struct box sliders_draw(struct sliders *sliders, const struct page *page, const struct show *show,
                        struct box room);
bool sliders_point(struct sliders *sliders, struct show *show, double x, double y, bool down);
bool sliders_scroll(struct sliders *sliders, double x, double y, int rows);

// inspector.c
struct inspector *inspector_open(struct show *show);
void inspector_close(struct inspector *inspector, struct show *show);
void inspector_draw(struct inspector *inspector, const struct page *page, struct show *show,
                    struct box room, const double pointer[2], bool building);
bool inspector_waits(const struct inspector *inspector); // for a value that a later frame will show

// notices.c
int errors_count(const struct status *status);
void errors_draw(const struct page *page, const struct status *status, struct box room);
double title_draw(const struct page *page, const struct show *show); // returns its bottom
struct box watches_draw(const struct page *page, const struct show *show, struct box room);
void marks_draw(const struct page *page, const struct status *status);
void help_draw(const struct page *page, const struct key_help *keys, bool needs_control);
