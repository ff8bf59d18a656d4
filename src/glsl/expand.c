// Follows #include, and strips comments and blank lines, noting where each line came from.
#include "base/embedded.h"
#include "base/file.h"
#include "glsl/glsl.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "shaders/library/"
// Guards can make the text that is read far longer than the text that is kept.
#define READING_LIMIT (8 * GLSL_SIZE_LIMIT)

struct known_file {
    struct glsl_file *file;
    struct glsl_problem problem; // if it could not be read
    struct map includes;         // an #include's argument to the file that it found
    bool missing, open, seen;
    // Its last inclusion added nothing, and so will the next, while these two hold.
    bool spent;
    int spent_region, spent_undefinitions;
};

struct expander {
    slope_source *source;
    struct glsl_draft *draft;
    const slope_source_desc *desc;
    const slope_sink *sink;
    struct conditions conditions;
    struct map files;
    int depth, kept;
    size_t read;
    bool failed, stopped;
};

struct cursor {
    struct known_file *known;
    const char *rest;
    struct glsl_line origin;
    struct text line;
    bool in_block_comment, in_line_comment, in_directive, once;
};

void glsl_add_line(struct glsl_listing *listing, const char *text, size_t length,
                   struct glsl_line origin) {
    text_append(&listing->text, text, length);
    text_add(&listing->text, "\n");
    PUSH(NULL, listing->lines, origin);
}

void glsl_listing_free(struct glsl_listing *listing) {
    text_free(&listing->text);
    free(listing->lines.items);
}

static void adopt_text(struct expander *expander, struct known_file *known, const char *path,
                       const char *data, size_t size) {
    struct arena *arena = &expander->source->arena;
    const char *problem = text_encoding_problem(data, size);
    if (problem) {
        known->problem =
            (struct glsl_problem){"encoding", arena_format(arena, "'%s' is %s", path, problem)};
        return;
    }
    known->file = NEW(arena, struct glsl_file, 1);
    *known->file = (struct glsl_file){arena_string(arena, path), text_normalise(arena, data, size)};
}

static void read_file(struct expander *expander, struct known_file *known, const char *path) {
    const slope_source_desc *desc = expander->desc;
    struct arena *arena = &expander->source->arena;
    struct text contents = {0};
    const char *data = NULL;
    size_t size = 0;
    int error = desc->read ? desc->read(desc->user, path, &data, &size)
                           : file_read(path, GLSL_SIZE_LIMIT, &contents);
    known->missing = error == ENOENT || error == ENOTDIR;
    if (error == EFBIG || size > GLSL_SIZE_LIMIT)
        known->problem = (struct glsl_problem){
            "limit", arena_format(arena, "'%s' is past the limit of 8 MiB of source", path)};
    else if (error)
        known->problem = (struct glsl_problem){
            known->missing ? "missing-file" : "unreadable-file",
            arena_format(arena, "cannot read '%s': %s", path,
                         known->missing ? "no such file" : file_problem(arena, path, error))};
    else
        adopt_text(expander, known, path, data ? data : contents.data, data ? size : contents.size);
    text_free(&contents);
}

static struct known_file *load(struct expander *expander, const char *path,
                               const struct embedded *embedded) {
    struct known_file *known = map_get(&expander->files, path);
    if (known)
        return known;
    known = NEW(&expander->draft->arena, struct known_file, 1);
    map_set(&expander->draft->arena, &expander->files, path, known);
    if (embedded)
        adopt_text(expander, known, path, embedded->data, embedded->end - embedded->data);
    else
        read_file(expander, known, path);
    return known;
}

static struct known_file *not_found(struct expander *expander, const char *name,
                                    const char *beside) {
    struct arena *arena = &expander->source->arena;
    struct guess guess = {.word = name};
    for (const struct embedded *file = library_files; file->name; file++)
        if (string_starts(file->name, LIBRARY))
            guess_offer(&guess, path_name(file->name));
    const char *why = beside && !guess.best ? file_problem(arena, beside, ENOENT) : "no such file";
    struct known_file *known = NEW(&expander->draft->arena, struct known_file, 1);
    known->problem =
        (struct glsl_problem){"missing-include", arena_format(arena, "cannot include '%s': %s%s",
                                                              name, why, guess_hint(&guess))};
    return known;
}

static struct known_file *search(struct expander *expander, const char *includer, const char *name,
                                 bool quoted) {
    struct arena *arena = &expander->draft->arena;
    bool from_library = *includer == '<';
    const char *beside =
        quoted && !from_library ? path_join(arena, path_folder(arena, includer), name) : NULL;
    struct known_file *known = beside ? load(expander, beside, NULL) : NULL;
    for (int i = 0; !from_library && i < expander->desc->include_count; i++)
        if (!known || known->missing)
            known = load(expander, path_join(arena, expander->desc->include_dirs[i], name), NULL);
    if (known && !known->missing)
        return known;
    const struct embedded *embedded =
        embedded_find(library_files, arena_format(arena, LIBRARY "%s", name));
    return embedded ? load(expander, arena_format(arena, "<%s>", name), embedded)
                    : not_found(expander, name, beside);
}

static void emit(struct expander *expander, const char *text, struct glsl_line origin) {
    glsl_add_line(&expander->draft->body, text, strlen(text), origin);
}

// An error now if the line is surely active, and otherwise if the driver finds that it is.
static void object(struct expander *expander, struct glsl_line origin, const char *word,
                   struct glsl_problem problem) {
    if (origin.active == YES || expander->stopped) {
        report_at(expander->sink, SLOPE_ERROR, problem.code,
                  glsl_place(expander->source, origin, word), problem.message);
        expander->failed = true;
    } else {
        origin.problem = arena_copy(&expander->source->arena, &problem, sizeof problem);
        emit(expander, "#error", origin);
    }
    expander->kept++;
}

static void stop(struct expander *expander, struct glsl_line origin, const char *message) {
    expander->stopped = true;
    object(expander, origin, NULL, (struct glsl_problem){"limit", message});
}

static void expand_file(struct expander *expander, struct known_file *known);

static bool has_guard(const char *text) {
    return word_find(text, "ifndef") || word_find(text, "defined") || strstr(text, "pragma once");
}

static void include(struct expander *expander, struct cursor *cursor, const char *argument) {
    struct arena *arena = &expander->draft->arena;
    const char *end = NULL;
    if (*argument == '"' || *argument == '<')
        end = strchr(argument + 1, *argument == '<' ? '>' : '"');
    if (!end || end == argument + 1 || end[1 + strspn(end + 1, " ;")]) {
        object(expander, cursor->origin, argument,
               (struct glsl_problem){
                   "bad-include", "#include takes \"a file\" or <a file>, and nothing after it"});
        return;
    }
    struct known_file *known = map_get(&cursor->known->includes, argument);
    if (!known) {
        known = search(expander, cursor->known->file->path,
                       arena_slice(arena, argument + 1, end - argument - 1), *argument == '"');
        map_set(arena, &cursor->known->includes, arena_string(arena, argument), known);
    }
    if (!known->file)
        object(expander, cursor->origin, argument, known->problem);
    else if (known->open && !has_guard(known->file->text))
        object(expander, cursor->origin, argument,
               (struct glsl_problem){"include-cycle",
                                     "this file is already being included; add '#pragma once'"});
    else if (!known->open && expander->depth > GLSL_DEPTH_LIMIT)
        stop(expander, cursor->origin, "includes are nested past the limit of 32 deep");
    else if (!known->open)
        expand_file(expander, known);
}

// Writes a directive of slope's own, and follows it.
static void add_directive(struct expander *expander, struct glsl_line origin, const char *directive,
                          const char *argument) {
    conditions_follow(&expander->conditions, directive, argument, &origin.active);
    emit(expander, arena_format(&expander->draft->arena, "#%s %s", directive, argument), origin);
}

static void begin_once(struct expander *expander, struct cursor *cursor) {
    const char *guard = arena_format(&expander->draft->arena, "slope_once_%" PRIx64,
                                     hash_string(0, cursor->known->file->text));
    add_directive(expander, cursor->origin, "ifndef", guard);
    add_directive(expander, cursor->origin, "define", guard);
    cursor->once = true;
}

// Returns whether the driver should see the line.
static bool take_directive(struct expander *expander, struct cursor *cursor, const char *name) {
    struct glsl_draft *draft = expander->draft;
    char directive[16] = "";
    size_t length = word_length(name);
    memcpy(directive, name, MIN(length, sizeof directive - 1));
    const char *argument = name + length + strspn(name + length, " ");
    if (conditions_follow(&expander->conditions, directive, argument, &cursor->origin.active)) {
        expander->kept -= cursor->origin.active != NO; // it adds nothing by itself
        return true;
    }
    bool active = cursor->origin.active != NO;
    if (string_equal(directive, "include")) {
        if (active)
            include(expander, cursor, argument);
    } else if (string_equal(directive, "pragma") && string_equal(argument, "once")) {
        if (active && !cursor->once)
            begin_once(expander, cursor);
    } else if (string_equal(directive, "version")) {
        if (active && !draft->version) {
            long version = strtol(argument, NULL, 10);
            draft->version = (int)CLAMP(version, 1, 9999);
            draft->es = word_find(argument, "es");
            draft->version_line = cursor->origin;
        }
    } else {
        bool about_includes = string_equal(directive, "extension") && strstr(argument, "_include");
        return !about_includes && !string_equal(directive, "line");
    }
    return false;
}

// Copies the next line, with spaces for its comments and for the blanks that a web page leaves.
static void read_line(struct cursor *cursor) {
    const char *start = cursor->rest, *end = start + strcspn(start, "\n");
    cursor->line.size = 0;
    text_append(&cursor->line, start, end - start);
    char *out = cursor->line.data;
    for (const char *at = start; at < end; at++) {
        bool hidden = cursor->in_block_comment || cursor->in_line_comment;
        bool closes = cursor->in_block_comment && at[0] == '*' && at[1] == '/';
        bool opens = !hidden && at[0] == '/' && (at[1] == '*' || at[1] == '/');
        if (opens || closes) {
            cursor->in_block_comment = opens && at[1] == '*';
            cursor->in_line_comment = opens && at[1] == '/';
        }
        bool pair = opens || closes || (at[0] == '\xC2' && at[1] == '\xA0');
        *out++ = (char)(hidden || pair || *at == '\t' || *at == '\f' || *at == '\v' ? ' ' : *at);
        at += pair;
    }
    while (out > cursor->line.data && out[-1] == ' ')
        out--;
    *out = '\0';
    cursor->line.size = out - cursor->line.data;
    cursor->in_line_comment &= end > start && end[-1] == '\\';
    cursor->rest = end + (*end == '\n');
    cursor->origin.number++;
}

static bool is_ascii(struct expander *expander, struct cursor *cursor) {
    const char *at = cursor->line.data;
    while (*at && !(*at & 0x80))
        at++;
    if (!*at || cursor->in_directive || cursor->origin.active != YES)
        return true;
    struct arena *arena = &expander->draft->arena;
    const char *end = at;
    uint32_t code = utf8_next(&end);
    const char *character = arena_slice(arena, at, end - at);
    object(expander, cursor->origin, character,
           (struct glsl_problem){"glsl", arena_format(arena,
                                                      "'%s' (U+%04X) is not ASCII, and GLSL "
                                                      "allows that only in comments",
                                                      character, code)});
    return false;
}

static void take_line(struct expander *expander, struct cursor *cursor) {
    const char *text = cursor->line.data + strspn(cursor->line.data, " ");
    bool continued = cursor->in_directive, wanted = continued || *text;
    cursor->origin.active = conditions_active(&expander->conditions);
    if (!continued && *text == '#')
        wanted = cursor->in_directive =
            take_directive(expander, cursor, text + 1 + strspn(text + 1, " "));
    // A directive runs on through a comment of several lines.
    if (cursor->in_directive && cursor->in_block_comment)
        text_add(&cursor->line, " \\");
    // The first copy of skipped text is kept, for the names that it declares.
    if (wanted && (cursor->origin.active != NO || !cursor->known->seen) &&
        is_ascii(expander, cursor)) {
        emit(expander, cursor->line.data, cursor->origin);
        expander->kept += cursor->origin.active != NO;
    }
    cursor->in_directive &= string_ends(cursor->line.data, "\\");
}

static void expand_file(struct expander *expander, struct known_file *known) {
    struct conditions *conditions = &expander->conditions;
    if (known->spent && known->spent_undefinitions == conditions->undefinitions &&
        conditions_region_is_open(conditions, known->spent_region))
        return;
    int activity = expander->kept + conditions->open_questions;
    struct cursor cursor = {.known = known, .rest = known->file->text, .origin.file = known->file};
    known->open = true;
    expander->depth++;
    while (*cursor.rest && !expander->stopped) {
        const char *start = cursor.rest;
        read_line(&cursor);
        take_line(expander, &cursor);
        expander->read += cursor.rest - start;
        if (!expander->stopped &&
            (expander->draft->body.text.size > GLSL_SIZE_LIMIT || expander->read > READING_LIMIT))
            stop(expander, cursor.origin, "the expanded source is past the limit of 8 MiB");
    }
    if (cursor.in_directive)
        emit(expander, "", cursor.origin);
    if (cursor.in_block_comment && !expander->stopped)
        object(expander, cursor.origin, NULL,
               (struct glsl_problem){"glsl", "the file ends inside a /* comment"});
    if (cursor.once)
        add_directive(expander, cursor.origin, "endif", "");
    text_free(&cursor.line);
    expander->depth--;
    known->open = false;
    known->seen = true;
    known->spent = activity == expander->kept + conditions->open_questions;
    known->spent_region = conditions_region(conditions);
    known->spent_undefinitions = conditions->undefinitions;
}

bool glsl_expand(slope_source *source, struct glsl_draft *draft, const slope_source_desc *desc,
                 const slope_sink *sink) {
    struct expander expander = {source, draft, desc, sink, .conditions.arena = &draft->arena};
    for (int i = 0; i < desc->define_count; i++)
        conditions_define(&expander.conditions, desc->defines[i].name, true);
    const char *path = desc->path ? desc->path : "source";
    struct known_file given = {0}, *main = &given;
    if (desc->text)
        adopt_text(&expander, main, path, desc->text, strlen(desc->text));
    else
        main = load(&expander, path, NULL);
    source->main = main->file;
    if (!main->file)
        return report_error(sink, main->problem.code, (struct place){path, 1, 1, NULL}, "%s",
                            main->problem.message);
    expand_file(&expander, main);
    return !expander.failed;
}
