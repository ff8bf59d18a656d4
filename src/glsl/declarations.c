// Finds the uniforms, outputs and blocks that a source declares. The driver lists only those that
// survive optimisation, and without positions.
#include "glsl/glsl.h"

#include <stdlib.h>
#include <string.h>

#define QUALIFIERS "lowp mediump highp flat coherent volatile restrict readonly writeonly precise"

static bool has_prefix(const char *type, size_t length, const char *prefix) {
    return length >= strlen(prefix) && string_starts(type, prefix);
}

static int dimension(char digit) {
    return digit >= '2' && digit <= '4' ? digit - '0' : 0;
}

slope_kind glsl_type_kind(const char *type, size_t length, int *components) {
    static const struct {
        const char *scalar, *prefix;
        slope_kind kind;
    } families[] = {{"float", "", SLOPE_KIND_FLOAT},
                    {"double", "d", SLOPE_KIND_DOUBLE},
                    {"int", "i", SLOPE_KIND_INT},
                    {"uint", "u", SLOPE_KIND_UINT},
                    {"bool", "b", SLOPE_KIND_BOOL}};
    for (int i = 0; i < COUNT(families); i++) {
        if (!has_prefix(type, length, families[i].prefix) && *type != *families[i].scalar)
            continue;
        const char *rest = type + strlen(families[i].prefix);
        size_t left = length - strlen(families[i].prefix);
        *components =
            length == strlen(families[i].scalar) && string_starts(type, families[i].scalar);
        if (left == 4 && string_starts(rest, "vec"))
            *components = dimension(rest[3]);
        else if ((left == 4 || (left == 6 && rest[4] == 'x')) && string_starts(rest, "mat"))
            *components = dimension(rest[3]) * dimension(rest[left - 1]);
        if (*components)
            return families[i].kind;
        if (has_prefix(rest, left, "sampler"))
            return SLOPE_KIND_SAMPLER;
        if (has_prefix(rest, left, "image"))
            return SLOPE_KIND_IMAGE;
    }
    return SLOPE_KIND_UNKNOWN;
}

static char *spelling(struct arena *arena, const struct glsl_token *token) {
    return arena_slice(arena, token->start, token->length);
}

// Steps over qualifiers, noting what a layout says.
static const struct glsl_token *skip_qualifiers(struct arena *arena, const struct glsl_token *token,
                                                struct glsl_declaration *declaration) {
    while (token_among(token, QUALIFIERS) ||
           (token_is(token, "layout") && token_is(token + 1, "("))) {
        const struct glsl_token *end =
            token_is(token, "layout") ? token_after_brackets(token + 1) : token + 1;
        for (token++; token < end; token++)
            if (token_is(token, "location") && token_is(token + 1, "="))
                declaration->location = token_is(token + 2, "0") ? 0 : 1;
            else if (*token->start == 'r' && !token_is(token, "row_major"))
                declaration->format = spelling(arena, token);
    }
    return token;
}

static const struct glsl_token *skip_array(const struct glsl_token *token, int *length) {
    if (!token_is(token, "["))
        return token;
    long written =
        token[1].length && token_is(token + 2, "]") ? strtol(token[1].start, NULL, 0) : 0;
    *length = written > 0 && written <= INT32_MAX ? (int)written : -1;
    return token_after_brackets(token);
}

static const struct glsl_token *scan_declarators(slope_source *source, struct glsl_draft *draft,
                                                 const struct glsl_token *token,
                                                 struct glsl_declaration shared) {
    while (token_is_word(token)) {
        struct glsl_declaration declaration = shared;
        declaration.name = spelling(&source->arena, token);
        declaration.token = token;
        declaration.line = draft->body.lines.items[token->line];
        token = skip_array(token + 1, &declaration.length);
        PUSH(&source->arena, source->declarations, declaration);
        while (token->length && (token->depth || !token_among(token, ", ; {")))
            token++;
        if (!token_is(token, ","))
            break;
        token++;
    }
    return token;
}

// From the start of a global statement to somewhere inside it.
static const struct glsl_token *scan_statement(slope_source *source, struct glsl_draft *draft,
                                               const struct glsl_token *token) {
    struct glsl_declaration declaration = {.location = -1, .format = "", .type = "buffer"};
    token = declaration.keyword = skip_qualifiers(&source->arena, token, &declaration);
    if (!token_among(token, "uniform out buffer"))
        return token;
    token = skip_qualifiers(&source->arena, token + 1, &declaration);
    if (!token_is_word(token))
        return token;
    if (token_is(declaration.keyword, "buffer")) {
        declaration.kind = SLOPE_KIND_BLOCK;
        return scan_declarators(source, draft, token, declaration);
    }
    declaration.type = spelling(&source->arena, token);
    declaration.kind = glsl_type_kind(token->start, token->length, &declaration.components);
    if (token_is(declaration.keyword, "out"))
        declaration.kind = SLOPE_KIND_OUTPUT;
    return scan_declarators(source, draft, skip_array(token + 1, &declaration.length), declaration);
}

static void note_global(struct glsl_draft *draft, const struct glsl_token *token) {
    bool follows_type = token_is_word(token - 1) && !token[-1].directive;
    enum certainty active = draft->body.lines.items[token->line].active;
    if (token_is_word(token) && (follows_type || token_is(token - 1, ",")) && active == YES)
        map_put(&draft->arena, &draft->globals, token->start, token->length, token);
}

void glsl_scan_declarations(slope_source *source, struct glsl_draft *draft) {
    bool at_start = true;
    for (const struct glsl_token *token = draft->tokens.items + 1; token->length; token++) {
        if (token->directive || token->depth)
            continue;
        if (at_start)
            token = scan_statement(source, draft, token);
        if (!token->length)
            break;
        note_global(draft, token);
        at_start = token_among(token, "; }");
    }
}
