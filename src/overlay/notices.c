// The overlays that only tell: errors, the title, watched figures, small marks and the keys.
#include "base/file.h"
#include "overlay/overlay.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ERROR_PANEL 0x1C0F13F5u

// Returns the first, if there is one.
static const slope_diagnostic *find_errors(const struct status *status, int *count) {
    const slope_diagnostic *first = NULL;
    *count = 0;
    for (int i = 0; i < COUNT(status->errors); i++)
        EACH (diagnostic, status->errors[i]->entries)
            if (diagnostic->severity == SLOPE_ERROR && (*count)++ == 0)
                first = diagnostic;
    return first;
}

int errors_count(const struct status *status) {
    int count;
    find_errors(status, &count);
    return count;
}

// Breaks at spaces. Returns the y below the last line.
static double draw_paragraph(const struct page *page, struct type type, double x, double y,
                             const char *text, int columns, int lines) {
    for (; *text && lines > 0; lines--, y += type.line) {
        const char *end = utf8_skip(text, columns), *space = end;
        while (*end && space > text && *space != ' ')
            space--;
        end = space > text ? space : end;
        if (lines == 1)
            draw_label(page, type, x, y, INK, text, columns);
        else
            draw_text(page, type, x, y, INK, text, utf8_count(text, end - text));
        text = end + strspn(end, " ");
    }
    return y;
}

static void draw_excerpt(const struct page *page, struct type type, double x, double y,
                         const slope_diagnostic *error, int columns) {
    int skipped =
        MAX(MIN((int)strspn(error->excerpt, " "), error->caret), error->caret - columns * 3 / 4);
    const char *fault = utf8_skip(error->excerpt, error->caret);
    int length = CLAMP((int)word_length(fault), 1, columns / 4);
    draw_label(page, type, x, y, ACCENT, utf8_skip(error->excerpt, skipped), columns);
    draw_box(page,
             (struct box){x + (error->caret - skipped) * type.advance,
                          y + type.line - 2 * page->unit, length * type.advance,
                          fmax(4 * page->unit, 1)},
             0, ALARM);
}

void errors_draw(const struct page *page, const struct status *status, struct box room) {
    int count;
    const slope_diagnostic *error = find_errors(status, &count);
    struct type type = page_type(page, 26), small = page_type(page, 16);
    double x = room.x + 1.6 * page->margin, y = room.y + page->margin,
           width = room.width - 3.2 * page->margin;
    int columns = MAX((int)(width / type.advance), 4);
    draw_box(page, room, 0, ERROR_PANEL);
    draw_box(page, (struct box){room.x, room.y, room.width, fmax(3 * page->unit, 1)}, 0, ALARM);

    char line[320];
    int length = count > 1 ? snprintf(line, sizeof line, "%d more \xC2\xB7 ", count - 1) : 0;
    snprintf(line + length, sizeof line - length, "e hides");
    draw_text(page, small, x + width - text_columns(line) * small.advance,
              y + (type.line - small.line) / 2, FAINT, line, INT32_MAX);
    snprintf(line, sizeof line, error->line ? "%s:%d" : "%s",
             *error->file ? path_name(error->file) : "slope", error->line);
    draw_label(page, type, x, y, ALARM, line, columns * 3 / 4);
    y += type.line * 1.15;
    if (*error->excerpt) {
        draw_excerpt(page, type, x, y, error, columns);
        y += type.line * 1.3;
    }
    draw_paragraph(page, type, x, y, error->message, columns,
                   MAX((int)((room.y + room.height - y) / type.line), 1));
}

double title_draw(const struct page *page, const struct show *show) {
    const char *title = show_slide(show)->title;
    if (!title || !*title)
        return 0;
    char place[32];
    snprintf(place, sizeof place, "%d/%d", show->frame.slide + 1, show->deck->slides.count);
    struct type small = page_type(page, 16);
    double padding = 16 * page->unit, aside = text_columns(place) * small.advance + padding;
    double room = page->width - 2 * page->margin - 2 * padding - aside;
    struct type type =
        page_type(page, CLAMP(room / page->unit / text_columns(title) / 0.63, 20, 34));
    int columns = MIN(text_columns(title), (int)(room / type.advance));
    struct box box = {page->margin, page->margin, columns * type.advance + aside + 2 * padding,
                      type.line + padding};
    draw_panel(page, box);
    double x = draw_label(page, type, box.x + padding, box.y + padding / 2, INK, title, columns);
    draw_text(page, small, x + padding, box.y + padding / 2 + (type.pixels - small.pixels) * 1.05,
              FAINT, place, INT32_MAX);
    return box.y + box.height - page->margin / 2;
}

struct box watches_draw(const struct page *page, const struct show *show, struct box room) {
    enum { LONGEST = 32 };
    int count = 0, labels = 0, values = 10;
    const struct script_watch *watches = show->script ? script_watches(show->script, &count) : NULL;
    if (!count)
        return (struct box){0};
    for (int i = 0; i < count; i++) {
        labels = CLAMP(text_columns(watches[i].label), labels, LONGEST);
        values = CLAMP(text_columns(watches[i].value), values, LONGEST);
    }
    struct type type = page_type(page, 17);
    double padding = 12 * page->unit;
    struct box box = {0, 0, (labels + values + 2) * type.advance + 2 * padding,
                      count * type.line + 1.5 * padding};
    box.x = room.x + room.width - box.width;
    box.y = room.y + room.height - box.height;
    draw_panel(page, box);
    for (int i = 0; i < count; i++) {
        double y = box.y + 0.75 * padding + i * type.line;
        draw_label(page, type, box.x + padding, y, FAINT, watches[i].label, labels);
        draw_label(page, type, box.x + padding + (labels + 2) * type.advance, y, INK,
                   watches[i].value, values);
    }
    return box;
}

// Returns the right end for the next one.
static double draw_mark(const struct page *page, double right, uint32_t colour, const char *text) {
    struct type type = page_type(page, 15);
    double padding = 10 * page->unit;
    int columns =
        MIN(text_columns(text), (int)((right - page->margin - 2 * padding) / type.advance));
    struct box box = {0, page->margin, columns * type.advance + 2 * padding, type.line + padding};
    box.x = right - box.width;
    draw_panel(page, box);
    draw_label(page, type, box.x + padding, box.y + padding / 2, colour, text, columns);
    return box.x - padding;
}

void marks_draw(const struct page *page, const struct status *status) {
    double right = page->width - page->margin;
    if (status->building)
        right = draw_mark(page, right, ACCENT, "\xE2\x97\x8F building");
    if (status->notice)
        draw_mark(page, right, INK, status->notice);
}

void help_draw(const struct page *page, const struct key_help *keys, bool needs_control) {
    int count = 0, left = 0, right = 0;
    for (; keys[count].keys; count++) {
        left = MAX(left, text_columns(keys[count].keys));
        right = MAX(right, text_columns(keys[count].meaning));
    }
    struct type type = page_type(page, 19);
    double padding = 24 * page->unit;
    struct box box = {0, 0, (left + right + 3) * type.advance + 2 * padding,
                      (count + 1.5 * needs_control) * type.line + 2 * padding};
    box.x = (page->width - box.width) / 2;
    box.y = (page->height - box.height) / 2;
    draw_top_panel(page, box);
    for (int i = 0; i < count; i++) {
        double y = box.y + padding + i * type.line;
        draw_text(page, type, box.x + padding, y, ACCENT, keys[i].keys, left);
        draw_text(page, type, box.x + padding + (left + 3) * type.advance, y, INK, keys[i].meaning,
                  right);
    }
    if (needs_control)
        draw_text(page, type, box.x + padding, box.y + padding + (count + 0.5) * type.line, FAINT,
                  "This slide reads the keyboard: hold Ctrl for these.", left + right + 3);
}
