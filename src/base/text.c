// Strings, UTF-8 and spelling.
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *extend(struct text *text, size_t size) {
    if (!text->data || text->size + size >= text->capacity) {
        text->capacity = (text->size + size) * 2 + 64;
        text->data = memory_resize(text->data, text->capacity);
    }
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void text_append(struct text *text, const void *data, size_t size) {
    char *end = extend(text, size);
    if (size)
        memcpy(end, data, size);
}

void text_add(struct text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_vformat(struct text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(extend(text, size), size + 1, format, arguments);
}

void text_format(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_add_printable(struct text *text, const char *string, size_t size) {
    for (const char *cursor = string; cursor < string + size;) {
        const char *start = cursor;
        uint32_t code = utf8_next(&cursor);
        bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (code == '\t' || code == '\n')
            text_add(text, " ");
        else if (control || reorders || code == UTF8_INVALID)
            text_add(text, "\xEF\xBF\xBD");
        else
            text_append(text, start, cursor - start);
    }
}

const char *text_string(const struct text *text) {
    return text->size ? text->data : "";
}

void text_free(struct text *text) {
    free(text->data);
    *text = (struct text){0};
}

bool string_equal(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool string_starts(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends(const char *string, const char *suffix) {
    size_t length = strlen(string), wanted = strlen(suffix);
    return length >= wanted && strcasecmp(string + length - wanted, suffix) == 0;
}

bool is_word_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

size_t word_length(const char *start) {
    size_t length = 0;
    while (is_word_character(start[length]))
        length++;
    return length;
}

const char *word_find(const char *string, const char *word) {
    size_t length = strlen(word);
    for (const char *at = string; length && (at = strstr(at, word)); at++)
        if ((at == string || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return at;
    return NULL;
}

char *text_normalise(struct arena *arena, const char *data, size_t size) {
    char *clean = arena_alloc(arena, size + 1), *end = clean;
    for (size_t i = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < size; i++) {
        if (data[i] != '\r')
            *end++ = data[i];
        else if (i + 1 == size || data[i + 1] != '\n')
            *end++ = '\n';
    }
    return clean;
}

const char *text_encoding_problem(const char *data, size_t size) {
    if (size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0 ||
                      !data[0] != !data[1]))
        return "UTF-16; save it as UTF-8";
    return size && memchr(data, 0, size) ? "not text: it holds NUL bytes" : NULL;
}

uint32_t utf8_next(const char **cursor) {
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return UTF8_INVALID;
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    int more = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x3Fu >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_INVALID;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return UTF8_INVALID;
    *cursor += more;
    return code;
}

int utf8_count(const char *start, size_t size) {
    int count = 0;
    for (const char *cursor = start; cursor < start + size; count++)
        utf8_next(&cursor);
    return count;
}

const char *utf8_skip(const char *start, int count) {
    for (; count > 0 && *start && *start != '\n'; count--)
        utf8_next(&start);
    return start;
}

enum { LONGEST_GUESS = 64 };

// Insertions, deletions, substitutions and swaps, blind to letter case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void guess_offer(struct guess *guess, const char *candidate) {
    int length = (int)strnlen(guess->word, LONGEST_GUESS + 1);
    int other = (int)strnlen(candidate, LONGEST_GUESS + 1);
    if (MAX(length, other) > LONGEST_GUESS || string_equal(guess->word, candidate))
        return;
    int allowed = (MAX(length, other) + 1) / 3;
    if (MIN(length, other) >= 3 && strncasecmp(guess->word, candidate, MIN(length, other)) == 0)
        allowed = LONGEST_GUESS;
    if (abs(length - other) > allowed)
        return;
    int distance = edit_distance(guess->word, length, candidate, other);
    if (distance <= allowed && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_hint(struct guess *guess) {
    if (!guess->best)
        return "";
    snprintf(guess->hint, sizeof guess->hint, "; did you mean '%s'?", guess->best);
    return guess->hint;
}
