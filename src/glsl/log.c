// Turns a driver's log into diagnostics at the user's files and lines.
#include "glsl/glsl.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_ERRORS = 100, MOST_CANDIDATES = 4 };

// Offered, beside the source's own words, for a name that the driver does not know.
static const char common_words[] =
    "abs acos asin atan ceil clamp cos cross distance dot exp floor fract fwidth inverse length "
    "log "
    "max min mix mod normalize pow reflect refract round sign sin smoothstep sqrt step tan tanh "
    "texelFetch texture textureLod textureSize transpose gl_FragCoord vec2 vec3 vec4 mat2 mat3";

struct entry {
    int line, column; // in the compiled text; 0 if the driver gives none
    bool is_error;
    const char *message;
};

static const char *find_in_line(const char *line, const char *word) {
    char *copy = strndup(line, strcspn(line, "\n"));
    const char *found = NULL;
    if (copy)
        found = is_word_character(*word) ? word_find(copy, word) : strstr(copy, word);
    const char *at = found ? line + (found - copy) : NULL;
    free(copy);
    return at;
}

struct place glsl_place(const slope_source *source, struct glsl_line line, const char *word) {
    if (!line.file)
        line = (struct glsl_line){.file = source->main, .number = 1};
    struct place place = place_of_line(line.file->path, line.file->text, line.number, 1);
    const char *start = place.line_start ? place.line_start : "";
    const char *at = word && *word ? find_in_line(start, word) : NULL;
    place.column += utf8_count(start, at ? (size_t)(at - start) : strspn(start, " \t"));
    return place;
}

struct place glsl_place_of_name(const slope_source *source, const char *name) {
    char word[128] = "";
    size_t length = word_length(name);
    memcpy(word, name, MIN(length, sizeof word - 1));
    EACH (declaration, source->declarations)
        if (!declaration->from_prelude && declaration->line.active != NO &&
            string_equal(declaration->name, word))
            return glsl_place(source, declaration->line, word);
    const char *text = source->listing.text.data;
    EACH (line, source->listing.lines) {
        if (line->file && line->active != NO && *word && find_in_line(text, word))
            return glsl_place(source, *line, word);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return glsl_place(source, (struct glsl_line){0}, NULL);
}

// In a pattern, L and C are the line and column, # is any number, and the rest stands for itself.
static const char *match(const char *text, const char *pattern, struct entry *entry) {
    for (; *pattern; pattern++) {
        if (!strchr("LC#", *pattern)) {
            if (strncasecmp(text++, pattern, 1) != 0)
                return NULL;
            continue;
        }
        if (*text < '0' || *text > '9')
            return NULL;
        char *end;
        long number = strtol(text, &end, 10);
        text = end;
        if (*pattern != '#')
            *(*pattern == 'L' ? &entry->line : &entry->column) = (int)MIN(number, INT32_MAX);
    }
    return text;
}

static struct entry parse_entry(const char *text) {
    static const char *const patterns[] = {
        "#:L(C): error: ",              // Mesa
        "#:L(C): preprocessor error: ", // Mesa
        "#(L) : error c#: ",            // NVIDIA
        "#(L) : fatal error c#: ",      // NVIDIA
        "error: #:L: ",                 // AMD, Apple
        "(#) : error c#: ",             // NVIDIA's linker
        "error: ",                      // the other linkers
    };
    for (int i = 0; i < COUNT(patterns); i++) {
        struct entry entry = {.is_error = true};
        entry.message = match(text, patterns[i], &entry);
        if (!entry.message || !*entry.message)
            continue;
        const char *numbered = strstr(entry.message, ") ");
        if (string_starts(entry.message, "error(#") && numbered && numbered[2])
            entry.message = numbered + 2;
        return entry;
    }
    return (struct entry){0};
}

// The name that a message is about, in any driver's quotation marks.
static char *subject_of(struct arena *arena, const char *message) {
    const char *colon = strstr(message, "identifier: "), *quote = strpbrk(message, "'\"");
    if (!colon && strstr(message, "unexpected ") && !strstr(message, "token \""))
        return NULL;
    const char *start = quote ? quote + 1 : "";
    if (colon)
        start = colon + strlen("identifier: ");
    return word_length(start) ? arena_slice(arena, start, word_length(start)) : NULL;
}

// Mesa counts columns after its preprocessor has made each run of blanks one space.
static int uncollapse(const char *line, int column) {
    const char *at = line;
    for (int i = 1; i < column && *at && *at != '\n'; i++) {
        size_t blanks = strspn(at, " \t");
        at += MAX(blanks, 1);
    }
    return 1 + utf8_count(line, at - line + strspn(at, " \t"));
}

static void offer_words(struct arena *arena, struct guess *guess, const char *text) {
    struct map seen = {0};
    for (size_t length; *text; text += MAX(length, 1)) {
        length = word_length(text);
        if (length < 2 || *text <= '9' || map_find(&seen, text, length))
            continue;
        map_put(arena, &seen, text, length, "");
        guess_offer(guess, arena_slice(arena, text, length));
    }
}

static bool is_about_unknown_name(const char *message) {
    return strstr(message, "ndeclared") || strstr(message, "undefined variable") ||
           strstr(message, "no function with name");
}

// A driver notices a missing semicolon at the next token, which is often on the next line.
static bool blame_previous_line(const slope_source *source, struct entry entry,
                                struct place *place) {
    if (entry.line < 2 || !place->line_start || !strstr(entry.message, "syntax error") ||
        strstr(entry.message, "end of file") ||
        place->column != 1 + (int)strspn(place->line_start, " \t"))
        return false;
    struct glsl_line previous = source->listing.lines.items[entry.line - 2];
    const char *text = place_of_line(NULL, source->listing.text.data, entry.line - 1, 1).line_start;
    size_t length = text ? strcspn(text, "\n") : 0;
    bool unfinished =
        length && (is_word_character(text[length - 1]) || strchr(").]", text[length - 1]));
    if (!entry.column || !previous.file || !unfinished || text[strspn(text, " ")] == '#')
        return false;
    *place = glsl_place(source, previous, NULL);
    const char *start = place->line_start, *comment = find_in_line(start, "//");
    const char *end = comment ? comment : start + strcspn(start, "\n");
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    place->column = 1 + utf8_count(start, end - start);
    return true;
}

static void report_entry(struct arena *arena, const slope_source *source, struct entry entry,
                         const slope_sink *sink) {
    struct glsl_line line = {0};
    entry.line = MIN(entry.line, source->listing.lines.count);
    if (entry.line)
        line = source->listing.lines.items[entry.line - 1];
    if (line.problem) {
        report_at(sink, SLOPE_ERROR, line.problem->code, glsl_place(source, line, NULL),
                  line.problem->message);
        return;
    }
    const char *subject = subject_of(arena, entry.message), *hint = "";
    struct place place = line.file || !subject ? glsl_place(source, line, subject)
                                               : glsl_place_of_name(source, subject);
    if (line.file && entry.column && place.line_start) {
        int column = uncollapse(place.line_start, entry.column);
        if (!subject || !find_in_line(place.line_start, subject) ||
            string_starts(utf8_skip(place.line_start, column - 1), subject))
            place.column = column;
    }
    struct guess guess = {.word = subject};
    if (subject && is_about_unknown_name(entry.message)) {
        offer_words(arena, &guess, source->listing.text.data);
        offer_words(arena, &guess, common_words);
        hint = guess_hint(&guess);
    } else if (line.file && blame_previous_line(source, entry, &place)) {
        hint = "; is a ';' missing here?";
    }
    report_error(sink, entry.line ? "glsl" : "link", place, "%s%s", entry.message, hint);
}

static struct entry next_entry(struct arena *arena, const char **rest) {
    char *line = arena_slice(arena, *rest, strcspn(*rest, "\r\n"));
    for (char *quote = line; (quote = strchr(quote, '`'));)
        *quote = '\'';
    *rest += strlen(line);
    *rest += strspn(*rest, "\r\n");
    return parse_entry(line);
}

// Mesa lists a function's overloads as errors of their own, indented.
static void add_candidates(struct arena *arena, struct entry *entry, const char *rest) {
    for (int i = 0; i <= MOST_CANDIDATES; i++) {
        struct entry next = next_entry(arena, &rest);
        if (!next.is_error || *next.message != ' ')
            return;
        entry->message =
            arena_format(arena, "%s%s %s", entry->message, i ? "," : "",
                         i < MOST_CANDIDATES ? next.message + strspn(next.message, " ") : "...");
    }
}

void glsl_report_log(const slope_source *source, const char *log, const slope_sink *sink) {
    struct arena arena = {0};
    int reported = 0, last_line = 0;
    for (const char *rest = log; *rest && reported < MOST_ERRORS;) {
        struct entry entry = next_entry(&arena, &rest);
        // Summaries, and the errors that follow from one on the same line, would only be noise.
        bool follows = entry.line ? entry.line == last_line && !is_about_unknown_name(entry.message)
                                  : last_line > 0;
        if (!entry.is_error || follows)
            continue;
        add_candidates(&arena, &entry, rest);
        report_entry(&arena, source, entry, sink);
        last_line = entry.line;
        reported++;
    }
    if (!reported)
        report_error(sink, "glsl", glsl_place(source, (struct glsl_line){0}, NULL),
                     "the driver refused the shader: %s", *log ? log : "it gives no reason");
    arena_free(&arena);
}
