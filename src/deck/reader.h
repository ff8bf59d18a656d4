// Reading JSON objects into structs, as a table of keys describes them.
#pragma once

#include "deck/deck.h"

#include <cJSON.h>

struct reader {
    struct deck *deck;
    struct arena *arena;
    const struct json *json;
    const slope_sink *sink;
    int errors;
};

struct key;
typedef bool read_function(struct reader *reader, const struct key *key, json_node node,
                           void *field);

#define READER(name)                                                                               \
    bool name(struct reader *reader, __attribute__((unused)) const struct key *key,                \
              json_node node, void *field)

struct key_type {
    read_function *read;
    const char *schema; // members of a JSON Schema, with ' for "
};

struct key {
    const char *name;
    const struct key_type *type;
    size_t offset;
    const char *help;
    const char *fallback; // the default, as JSON
    double min, max;      // a number's range; the value of the first choice
    const char *choices;  // separated by spaces
    const char *only_for; // the choosing keys that it goes with
    bool required;
    bool chooses; // an object has exactly one such key, if its table has any
};

struct object {
    const char *name;
    const struct key *keys; // ended by one with no name
};

// keys.c
extern const struct object deck_object, pass_object, texture_object, buffer_object, uniform_object,
    slide_object, entry_object, expectation_object, event_object;

// reader.c
PRINTF(4)
bool reader_error(struct reader *reader, const char *code, json_node value, const char *format,
                  ...);
PRINTF(4)
bool reader_key_error(struct reader *reader, const char *code, json_node member, const char *format,
                      ...);
bool reader_expected(struct reader *reader, json_node node, const char *expected);
// An object of the user's names, none repeated.
bool reader_names(struct reader *reader, json_node node);
void read_defaults(struct reader *reader, const struct object *object, void *fields);
// Returns the index of the choosing key, 0 if the table has none; or -1 after any error.
int read_object(struct reader *reader, const struct object *object, json_node node, void *fields);

// values.c
read_function read_string, read_path, read_paths, read_faces, read_boolean, read_true, read_integer,
    read_number, read_choice, read_flags, read_integers, read_rect, read_floats, read_node,
    read_lines, read_statements, read_expression, read_value, read_colour, read_mouse;
const char *lua_literal(struct reader *reader, json_node node);

// parts.c
read_function read_passes, read_defines, read_textures, read_depth, read_buffers, read_uniforms,
    read_vars, read_slides, read_entries, read_expectations, read_settings;
struct deck_uniform *add_uniform(struct reader *reader, struct deck_uniforms *uniforms,
                                 const char *name);

// resolve.c
void resolve_deck(struct reader *reader);
int resolve_slide(struct reader *reader, json_node node);

// settings.c
bool read_input(struct reader *reader, json_node node, struct deck_input *input);
void apply_setting(struct reader *reader, const char *text);

// flow.c
void trace_flow(struct deck *deck, const slope_sink *sink);
