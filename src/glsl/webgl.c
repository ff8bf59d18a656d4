// Edits that make a desktop preprocessor read a source as a browser's does.
#include "glsl/glsl.h"

#include <string.h>

static void replace(struct glsl_draft *draft, const struct glsl_token *token, int length,
                    const char *text) {
    PUSH(&draft->arena, draft->edits, (struct glsl_edit){token->start, text, length});
}

static bool takes_arguments(const struct glsl_token *macro) {
    return macro && macro->start[macro->length] == '(';
}

// Mesa loses the bracket after a macro's name when that is really a variable's or a field's.
static struct map find_namesakes(struct glsl_draft *draft) {
    struct map namesakes = {0};
    for (const struct glsl_token *token = draft->tokens.items + 1; token->length; token++) {
        int components = 0;
        if (token_is(token + 1, "(") ||
            !takes_arguments(map_find(&draft->macros, token->start, token->length)))
            continue;
        glsl_type_kind(token[-1].start, token[-1].length, &components);
        if ((components || token_is(token - 1, ".")) && !token->directive)
            map_put(&draft->arena, &namesakes, token->start, token->length, token);
    }
    return namesakes;
}

void glsl_imitate_webgl(struct glsl_draft *draft) {
    struct map namesakes = find_namesakes(draft);
    for (const struct glsl_token *token = draft->tokens.items + 1; token->length; token++) {
        bool may_expand = token->directive || map_find(&draft->macros, token->start, token->length);
        if (token_is(token, "#") && token_is(token + 1, "pragma") &&
            token_among(token + 2, "optimize debug"))
            replace(draft, token, (int)strcspn(token->start, "\n"), "");
        else if (token_is(token, "GL_ES"))
            replace(draft, token, token->length, "slope_GL_ES");
        else if (token_is(token, "__VERSION__"))
            replace(draft, token, token->length, "300        ");
        else if (map_find(&namesakes, token->start, token->length) &&
                 (token_is(token + 1, "(") || token_among(token - 1, "undef ifdef ifndef")))
            replace(draft, token, 0, " slope_");
        // Mesa would join the minus of -X to one that X begins with.
        else if (may_expand && token_is_word(token) && token_among(token - 1, "- +"))
            replace(draft, token, 0, " ");
    }
}
