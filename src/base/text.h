// Strings: building them, reading UTF-8, and guessing which word was meant.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// Bytes on the heap, with a NUL after them. Zero is empty.
struct text {
    char *data;
    size_t size, capacity;
};

void text_append(struct text *text, const void *data, size_t size);
void text_add(struct text *text, const char *string);
PRINTF(2) void text_format(struct text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vformat(struct text *text, const char *format,
                                                        va_list arguments);
// Adds a user's text with its control characters and bad bytes replaced, one for one.
void text_add_printable(struct text *text, const char *string, size_t size);
const char *text_string(const struct text *text);
void text_free(struct text *text);

bool string_equal(const char *a, const char *b);
bool string_starts(const char *string, const char *prefix);
bool string_ends(const char *string, const char *suffix); // in any letter case
bool is_word_character(char character);
size_t word_length(const char *start);
// The first place where `word` stands with no word character on either side, or NULL.
const char *word_find(const char *string, const char *word);

// A file's text with no BOM and only \n between lines.
char *text_normalise(struct arena *arena, const char *data, size_t size);
// Why these bytes are not UTF-8 text, to follow "this file is"; or NULL.
const char *text_encoding_problem(const char *data, size_t size);

enum { UTF8_INVALID = 0xFFFD };
// Steps over one character of a NUL-terminated string; a bad byte is UTF8_INVALID.
uint32_t utf8_next(const char **cursor);
int utf8_count(const char *start, size_t size);
const char *utf8_skip(const char *start, int count); // stops at the end of the line

// Set `word`, offer candidates, and read `best`: NULL if none was near.
struct guess {
    const char *word, *best;
    int distance;
    char hint[96];
};

void guess_offer(struct guess *guess, const char *candidate);
const char *guess_hint(struct guess *guess); // "; did you mean 'x'?" or ""
