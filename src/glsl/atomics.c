// Finds the names that atomic functions are called on. Mesa does not count such a call as a use of
// a storage block, so slope must.
#include "glsl/glsl.h"

// A function or a macro. Overloads form a chain.
struct definition {
    const struct glsl_token *first, *end;
    struct definition *next;
    bool reached;
};

static void define(struct glsl_draft *draft, struct map *definitions, const struct glsl_token *name,
                   const struct glsl_token *end) {
    struct definition *definition = NEW(&draft->arena, struct definition, 1);
    *definition =
        (struct definition){name + 1, end, map_find(definitions, name->start, name->length)};
    map_put(&draft->arena, definitions, name->start, name->length, definition);
}

static struct map find_definitions(struct glsl_draft *draft) {
    struct map definitions = {0};
    for (const struct glsl_token *token = draft->tokens.items + 1; token->length; token++) {
        const struct glsl_token *end = token + 1;
        if (token->directive && token_is(token - 1, "define")) {
            while (end->directive == token->directive)
                end++;
            define(draft, &definitions, token, end);
        } else if (!token->directive && !token->depth && token_is_word(token) &&
                   token_is(end, "(")) {
            end = token_after_brackets(end);
            if (token_is(end, "{"))
                define(draft, &definitions, token, token_after_brackets(end));
        }
    }
    return definitions;
}

void glsl_find_atomics(slope_source *source, struct glsl_draft *draft) {
    struct map definitions = find_definitions(draft);
    LIST(struct definition *) waiting = {0};
    PUSH(&draft->arena, waiting, map_get(&definitions, "main"));
    PUSH(&draft->arena, waiting, map_get(&definitions, "mainImage"));
    while (waiting.count) {
        struct definition *definition = waiting.items[--waiting.count];
        if (!definition || definition->reached)
            continue;
        definition->reached = true;
        PUSH(&draft->arena, waiting, definition->next);
        for (const struct glsl_token *token = definition->first; token < definition->end; token++) {
            if (draft->body.lines.items[token->line].active != YES)
                continue;
            PUSH(&draft->arena, waiting, map_find(&definitions, token->start, token->length));
            if (!string_starts(token->start, "atomic") || !token_is(token + 1, "(") ||
                !token[2].length)
                continue;
            // The member is the first name, or the second after a block's instance name.
            const struct glsl_token *last = token + (token_is(token + 3, ".") ? 4 : 2);
            for (const struct glsl_token *name = token + 2; name <= last; name += 2)
                map_set(&source->arena, &source->atomic_names,
                        arena_slice(&source->arena, name->start, name->length), "");
        }
    }
}
