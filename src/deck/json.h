// JSON as people write it, with a position for every key and value.
#pragma once

#include "base/report.h"

typedef const struct cJSON *json_node;

struct json {
    const char *path, *text;
    const char *clean; // the text with its comments and trailing commas blanked out
    struct cJSON *root;
};

// Copies the path and the text into the arena.
bool json_parse(struct json *json, struct arena *arena, const char *path, const char *text,
                size_t size, const slope_sink *sink);
bool json_load(struct json *json, struct arena *arena, const char *path, size_t limit,
               const slope_sink *sink);
void json_free(struct json *json);

size_t json_offset(json_node node);
size_t json_token_length(const struct json *json, json_node node); // of a string, number or word
struct place json_value_place(const struct json *json, json_node node);
struct place json_key_place(const struct json *json,
                            json_node node); // its value's if it has no key
// A line and column within the text of a string, or of a list of lines.
struct place json_text_place(const struct json *json, json_node node, int line, int column);
json_node json_member(json_node object, const char *key); // in any letter case; or NULL
void json_quote(struct text *out, const char *string);
