// Gives each variable without an initialiser a zero, as WebGL does and desktop drivers do not.
#include "glsl/glsl.h"

#include <string.h>

enum { LONGEST_ZERO = 4096 };

struct zeroer {
    struct glsl_draft *draft;
    struct map zeros;   // a struct or a macro for a type, to its zero; "" if it has none
    bool macro_assigns; // the latest #define has an "=" in it
};

static void insert_before(struct zeroer *zeroer, const struct glsl_token *token, const char *text) {
    PUSH(&zeroer->draft->arena, zeroer->draft->edits, (struct glsl_edit){token->start, text, 0});
}

// An expression for the zero of a type; NULL if the token is not a type that has one.
static const char *zero_of(struct zeroer *zeroer, const struct glsl_token *type) {
    int components = 0;
    const char *known = map_find(&zeroer->zeros, type->start, type->length);
    if (known)
        return *known ? known : NULL;
    glsl_type_kind(type->start, type->length, &components);
    return components ? arena_format(&zeroer->draft->arena, "%.*s(0)", type->length, type->start)
                      : NULL;
}

static const struct glsl_token *skip_precision(const struct glsl_token *token) {
    return token + token_among(token, "lowp mediump highp");
}

// Notes the zero of a struct of plain members, and returns the token after its body.
static const struct glsl_token *learn_struct(struct zeroer *zeroer, const struct glsl_token *name) {
    struct arena *arena = &zeroer->draft->arena;
    const struct glsl_token *end = token_after_brackets(name + 1), *token = name + 2;
    struct text members = {0};
    const char *zero = NULL;
    while (token < end - 1 && members.size < LONGEST_ZERO) {
        if (!token_is(token - 1, ",")) {
            token = skip_precision(token);
            zero = zero_of(zeroer, token++);
        }
        if (!zero || token >= end - 2 || token->directive != name->directive ||
            !token_is_word(token) || !token_among(token + 1, ", ;"))
            break;
        text_format(&members, "%s%s", members.size ? "," : "", zero);
        token += 2;
    }
    // Two definitions, in two branches of an #if, need not agree.
    bool plain = token == end - 1 && token_is(token - 1, ";") &&
                 !map_find(&zeroer->zeros, name->start, name->length);
    map_put(arena, &zeroer->zeros, name->start, name->length,
            plain ? arena_format(arena, "%.*s(%s)", name->length, name->start, members.data) : "");
    text_free(&members);
    return end;
}

static const struct glsl_token *last_of_directive(const struct glsl_token *token) {
    while (token->directive && token[1].directive == token->directive)
        token++;
    return token;
}

// "#define V vec3" makes V a type; any other definition of a name unmakes it.
static void learn_macro(struct zeroer *zeroer, const struct glsl_token *name) {
    struct arena *arena = &zeroer->draft->arena;
    int components = 0;
    zeroer->macro_assigns = memchr(name->start, '=', last_of_directive(name)->start - name->start);
    if (name[1].directive == name->directive && name[2].directive != name->directive)
        glsl_type_kind(name[1].start, name[1].length, &components);
    const char *earlier = map_find(&zeroer->zeros, name->start, name->length);
    bool is_type = components && (!earlier || *earlier);
    map_put(arena, &zeroer->zeros, name->start, name->length,
            is_type ? arena_format(arena, "%.*s(0)", name->length, name->start) : "");
}

// An array has no short initialiser, so a loop follows its declaration.
static const char *array_loop(struct zeroer *zeroer, const struct glsl_token *name,
                              const char *zero) {
    struct arena *arena = &zeroer->draft->arena;
    const char *array = arena_slice(arena, name->start, name->length);
    const char *loop =
        arena_format(arena, "for(int slope_i=0;slope_i<%s.length();slope_i++)%s[slope_i]=%s;",
                     array, array, zero);
    if (name->depth)
        return loop;
    int serial = (int)(name - zeroer->draft->tokens.items);
    return arena_format(arena, "int slope_zero%d(){%sreturn 0;}int slope_zeroed%d=slope_zero%d();",
                        serial, loop, serial, serial);
}

static bool same_level(const struct glsl_token *token, const struct glsl_token *type) {
    return token->length && token->directive == type->directive && token->depth >= type->depth;
}

// Edits "a, b[4], c = 1;" after a type. Anything that turns out not to be such a list is left be.
static void zero_declarators(struct zeroer *zeroer, const struct glsl_token *type,
                             const struct glsl_token *token, const char *zero, bool in_for) {
    struct glsl_draft *draft = zeroer->draft;
    int edits_before = draft->edits.count;
    struct text loops = {0};
    bool whole = false;
    while (!whole && token_is_word(token) && same_level(token, type)) {
        const struct glsl_token *name = token++;
        bool array = token_is(token, "[");
        token = array ? token_after_brackets(token) : token;
        const char *macro = map_find(&zeroer->zeros, name->start, name->length);
        if (token_is(token, "=")) {
            while (same_level(token, type) &&
                   (token->depth > type->depth || !token_among(token, ", ;")))
                token++;
        } else if (array && !in_for && !macro) {
            text_add(&loops, array_loop(zeroer, name, zero));
        } else if (!array && !macro) {
            insert_before(zeroer, token, arena_format(&draft->arena, "=%s", zero));
        }
        if (!same_level(token, type) || !token_among(token, ", ;"))
            break;
        whole = token_is(token++, ";");
    }
    if (!whole)
        draft->edits.count = edits_before;
    else if (loops.size)
        PUSH(&draft->arena, draft->edits,
             (struct glsl_edit){token[-1].start + 1, arena_string(&draft->arena, loops.data), 0});
    text_free(&loops);
}

static bool starts_statement(const struct zeroer *zeroer, const struct glsl_token *first) {
    const struct glsl_token *before = first - 1;
    const struct glsl_token *macro =
        map_find(&zeroer->draft->macros, before->start, before->length);
    if (!first->directive)
        return before->directive ||
               token_among(macro ? last_of_directive(macro) : before, "; { } : )");
    // Outside brackets, a macro's declarations could be a struct's members, unless it also assigns.
    return (first->depth || zeroer->macro_assigns) &&
           (before == macro || token_among(before, "; { } )"));
}

static void zero_statement(struct zeroer *zeroer, const struct glsl_token *first) {
    const struct glsl_token *before = first - 1, *type = skip_precision(first);
    bool in_for = token_is(before, "(") && token_is(before - 1, "for");
    const char *zero = token_is_word(type) ? zero_of(zeroer, type) : NULL;
    if (zero && (in_for || starts_statement(zeroer, first)))
        zero_declarators(zeroer, type, type + 1, zero, in_for);
}

static bool opens_members(const struct glsl_draft *draft, const struct glsl_token *token) {
    const struct glsl_token *macro = map_find(&draft->macros, token->start, token->length);
    return (token_among(token, "struct buffer uniform") ||
            (macro && token_is(macro + 1, "struct"))) &&
           token[1].length && (token_is(token + 1, "{") || token_is(token + 2, "{"));
}

void glsl_zero_variables(const slope_source *source, struct glsl_draft *draft) {
    struct zeroer zeroer = {draft};
    struct map outputs = {0};
    EACH (declaration, source->declarations)
        if (declaration->kind == SLOPE_KIND_OUTPUT)
            map_put(&draft->arena, &outputs, (const char *)&declaration->keyword->start,
                    sizeof declaration->keyword->start, declaration);

    for (const struct glsl_token *token = draft->tokens.items + 1; token->length; token++) {
        if (token_is(token, "define") && token_is(token - 1, "#") && token[1].length &&
            token[2].length) {
            learn_macro(&zeroer, token + 1);
        } else if (opens_members(draft, token)) {
            const struct glsl_token *name = token + 1;
            bool named = token_is(token, "struct") && !token_is(name, "{");
            const struct glsl_token *end = named
                                               ? learn_struct(&zeroer, name)
                                               : token_after_brackets(name + !token_is(name, "{"));
            if (named && zero_of(&zeroer, name) && !token_is(token - 1, "const"))
                zero_declarators(&zeroer, token, end, zero_of(&zeroer, name), false);
            token = end - 1;
        } else if (token_is(token, "out")) {
            // An out parameter then starts as its argument, which has been zeroed.
            if (!map_find(&outputs, (const char *)&token->start, sizeof token->start))
                insert_before(&zeroer, token, "in");
        } else {
            zero_statement(&zeroer, token);
        }
    }
}
