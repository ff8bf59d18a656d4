// GLSL as text. A user's file is expanded, cut into tokens and scanned for its declarations; then
// it is assembled with a prelude into what the driver compiles. Each line remembers its origin.
#pragma once

#include "base/report.h"
#include "glsl/conditions.h"

#define GLSL_SIZE_LIMIT (8 * MEBIBYTE)
enum { GLSL_DEPTH_LIMIT = 32, GLSL_BUFFERS_VERSION = 430 };

struct glsl_file {
    const char *path, *text;
};

// An error that holds only if the driver's preprocessor reaches its line.
struct glsl_problem {
    const char *code, *message;
};

struct glsl_line {
    const struct glsl_file *file; // NULL for slope's own lines
    int number;
    enum certainty active;
    const struct glsl_problem *problem;
};

// Text with no comments or blank lines, and the origin of each line.
struct glsl_listing {
    struct text text;
    LIST(struct glsl_line) lines; // on the heap
};

struct glsl_token {
    const char *start;
    int length, line; // the line is an index into the listing's
    int depth;        // brackets of any kind around it, within its directive if it is in one
    int directive;    // 0 in code; else the same for all the tokens of one directive
};

struct glsl_declaration {
    const char *name, *type, *format;
    slope_kind kind;
    int components, location; // the location is 0, 1 for any other, or -1 for none
    int length;               // 0 if it is no array, -1 if the length is not a plain number
    bool from_prelude;
    struct glsl_line line;
    const struct glsl_token *keyword, *token; // gone once the source is assembled
};

struct glsl_edit {
    const char *at, *insert;
    int remove;
};

// What is needed only on the way to a source.
struct glsl_draft {
    struct arena arena;
    struct glsl_listing body;
    int version; // 0 if the text has no #version
    bool es;
    struct glsl_line version_line;
    LIST(struct glsl_token) tokens; // on the heap; the last is empty
    struct map words;               // to the first token of each that may be active
    struct map macros;              // to the name in each one's last #define
    struct map globals;             // the functions and variables declared, to their tokens
    LIST(struct glsl_edit) edits;
};

struct slope_source {
    struct arena arena;
    references holders;
    const struct glsl_file *main;
    struct glsl_listing listing;
    LIST(struct glsl_declaration) declarations;
    struct map atomic_names;
    bool compute, discards, keeps_corner;
};

// source.c
slope_source *glsl_build(const slope_source_desc *desc, int gl_version, const slope_sink *sink);

// expand.c
bool glsl_expand(slope_source *source, struct glsl_draft *draft, const slope_source_desc *desc,
                 const slope_sink *sink);
void glsl_add_line(struct glsl_listing *listing, const char *text, size_t length,
                   struct glsl_line origin);
void glsl_listing_free(struct glsl_listing *listing);

// tokens.c
void glsl_tokenise(struct glsl_draft *draft);
bool token_is(const struct glsl_token *token, const char *text);
bool token_among(const struct glsl_token *token, const char *words); // separated by spaces
bool token_is_word(const struct glsl_token *token);
const struct glsl_token *token_after_brackets(const struct glsl_token *opening);

// declarations.c
slope_kind glsl_type_kind(const char *type, size_t length, int *components);
void glsl_scan_declarations(slope_source *source, struct glsl_draft *draft);

// atomics.c
void glsl_find_atomics(slope_source *source, struct glsl_draft *draft);

// webgl.c, zeroing.c
void glsl_imitate_webgl(struct glsl_draft *draft);
void glsl_zero_variables(const slope_source *source, struct glsl_draft *draft);

// log.c
struct place glsl_place(const slope_source *source, struct glsl_line line, const char *word);
struct place glsl_place_of_name(const slope_source *source, const char *name);
void glsl_report_log(const slope_source *source, const char *log, const slope_sink *sink);
