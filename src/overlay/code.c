// Choosing the source to show, and finding the lines that an edit changed.
#include "overlay/code.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_WIDTH = 4, MOST_COMPARED = 1000 };

struct code *code_create(void) {
    return memory_alloc(sizeof(struct code));
}

void code_destroy(struct code *code) {
    version_release(code->latest);
    arena_free(&code->arena);
    free(code);
}

static void split_lines(struct arena *arena, const char *raw,
                        __typeof__(((struct code *)0)->lines) *lines) {
    struct text line = {0};
    for (const char *at = text_normalise(arena, raw, strlen(raw)); *at; at += *at == '\n') {
        line.size = 0;
        for (; *at && *at != '\n'; at++)
            text_append(&line, *at == '\t' ? "    " : at,
                        *at == '\t' ? TAB_WIDTH - line.size % TAB_WIDTH : 1);
        PUSH(arena, *lines,
             (struct code_line){arena_string(arena, text_string(&line)),
                                .file_line = lines->count + 1});
    }
    text_free(&line);
}

// Marks the new lines that are outside a longest common subsequence.
static void mark_differences(struct code_line *new, int new_count, const struct code_line *old,
                             int old_count) {
    if (MAX(new_count, old_count) > MOST_COMPARED)
        old_count = 0;
    size_t row = (size_t)old_count + 1;
    uint16_t *common = memory_alloc((new_count + 1) * row * sizeof *common);
    for (int i = new_count - 1; i >= 0; i--)
        for (int j = old_count - 1; j >= 0; j--) {
            uint16_t *cell = &common[i * row + j];
            *cell = string_equal(new[i].text, old[j].text) ? cell[row + 1] + 1
                                                           : MAX(cell[row], cell[1]);
        }
    for (int i = 0, j = 0; i < new_count;) {
        const uint16_t *cell = &common[i * row + j];
        if (j < old_count && string_equal(new[i].text, old[j].text))
            i++, j++;
        else if (j < old_count && cell[1] >= cell[row])
            j++;
        else
            new[i++].changed = true;
    }
    free(common);
}

static void compare(struct code *code, const char *before) {
    __typeof__(code->lines) old = {0};
    split_lines(&code->arena, before, &old);
    struct code_line *new = code->lines.items;
    int start = 0, new_end = code->lines.count, old_end = old.count;
    while (start < MIN(new_end, old_end) && string_equal(new[start].text, old.items[start].text))
        start++;
    while (start < MIN(new_end, old_end) &&
           string_equal(new[new_end - 1].text, old.items[old_end - 1].text))
        new_end--, old_end--;
    if (new_end > start)
        mark_differences(new + start, new_end - start, old.count ? old.items + start : NULL,
                         old_end - start);
    // The longest run of changed lines is the heart of the edit.
    code->focus = start;
    for (int i = start, run = 0, longest = 0; i < new_end; i++) {
        run = new[i].changed ? run + 1 : 0;
        if (run > longest)
            longest = run, code->focus = i - run + 1;
    }
}

// Any of the strings may belong to what is on screen now.
static void display(struct code *code, const struct version *version, const char *pass,
                    const char *path, const char *text, const char *before) {
    struct code old = *code;
    *code = (struct code){.latest = old.latest, .zoom = old.zoom};
    code->pass = arena_string(&code->arena, pass);
    code->path = arena_string(&code->arena, path);
    code->text = arena_string(&code->arena, text ? text : "");
    split_lines(&code->arena, code->text, &code->lines);
    const struct deck *deck = version ? version->deck : NULL;
    const struct deck_pass *declared = deck ? deck_find_pass(deck, code->pass, NULL) : NULL;
    if (declared && declared->shader.source && string_equal(code->path, deck->path))
        for (int i = 0; i < MIN(code->lines.count, MOST_COMPARED); i++)
            code->lines.items[i].file_line =
                deck_text_place(deck, declared->shader.source, i + 1, 1).line;
    if (before && !string_equal(before, code->text))
        compare(code, before);
    else
        for (int i = 0; i < code->lines.count; i++)
            if (strstr(code->lines.items[i].text, "void main"))
                code->focus = i;
    arena_free(&old.arena);
}

// As `version` read it, or failing that as the running program was built from it.
static const char *text_of(const struct show *show, const struct version *version,
                           const struct deck_shader *shader, const char *path) {
    if (shader->source && string_equal(path, shader->path)) {
        const struct deck_pass *pass =
            version && version->deck
                ? deck_find_pass(version->deck, show->deck->passes.items[shader->pass]->name, NULL)
                : NULL;
        return pass && pass->shader.source ? pass->shader.source->text : shader->source->text;
    }
    const char *text = version ? version_text(version, path) : NULL;
    const struct asset *program = show->version->programs[shader->index];
    if (text || !program)
        return text;
    EACH (file, program->files)
        if (string_equal((*file)->path, path))
            return (*file)->bytes.data;
    return version_text(show->version, path);
}

void code_enter_slide(struct code *code, const struct show *show) {
    const struct deck_slide *slide = show_slide(show);
    const struct deck_entry *chosen = deck_find_entry(slide, slide->code);
    EACH (entry, slide->entries)
        if (slide->code < 0 && (!chosen || !entry->hidden))
            chosen = entry;
    if (!chosen) {
        display(code, NULL, "", "", "", NULL);
        return;
    }
    const struct deck_shader *shader = chosen->shader, *earlier = chosen->earlier_shader;
    display(code, show->version, chosen->pass->name, shader->path,
            text_of(show, code->latest, shader, shader->path),
            earlier ? text_of(show, code->latest, earlier, earlier->path) : NULL);
}

static bool follow_file(struct code *code, const struct show *show, const struct version *latest,
                        const struct deck_entry *entry, const char *path) {
    bool on_screen = string_equal(code->path, path) &&
                     (!entry->shader->source || string_equal(code->pass, entry->pass->name));
    const char *before = on_screen ? code->text : text_of(show, code->latest, entry->shader, path);
    const char *now = text_of(show, latest, entry->shader, path);
    if (!before || !now || string_equal(before, now))
        return false;
    display(code, latest, entry->pass->name, path, now, before);
    return true;
}

static bool follow_entry(struct code *code, const struct show *show, const struct version *latest,
                         const struct deck_entry *entry) {
    const struct asset *program = show->version->programs[entry->shader->index];
    if (follow_file(code, show, latest, entry, entry->shader->path))
        return true;
    for (int i = 0; program && i < program->files.count; i++)
        if (follow_file(code, show, latest, entry, program->files.items[i]->path))
            return true;
    return false;
}

void code_follow(struct code *code, const struct show *show, struct version *latest) {
    if (!latest->deck)
        return;
    if (show->deck && code->path)
        EACH (entry, show_slide(show)->entries)
            if ((show_slide(show)->code < 0 || show_slide(show)->code == entry->pass->index) &&
                follow_entry(code, show, latest, entry))
                break;
    version_retain(latest);
    version_release(code->latest);
    code->latest = latest;
}
