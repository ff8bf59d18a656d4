// Cuts expanded GLSL into words, numbers and single marks.
#include "glsl/glsl.h"

#include <string.h>

bool token_is(const struct glsl_token *token, const char *text) {
    return *token->start == *text && strncmp(token->start, text, token->length) == 0 &&
           !text[token->length];
}

bool token_among(const struct glsl_token *token, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == (size_t)token->length && memcmp(words, token->start, length) == 0)
            return true;
    }
    return false;
}

bool token_is_word(const struct glsl_token *token) {
    return is_word_character(*token->start) && (*token->start < '0' || *token->start > '9');
}

const struct glsl_token *token_after_brackets(const struct glsl_token *opening) {
    const struct glsl_token *token = opening + 1;
    while (token->length &&
           (token->depth > opening->depth || token->directive != opening->directive))
        token++;
    return token + (token->length > 0);
}

// Depth is counted apart inside a directive, and each branch of an #if starts where the #if did.
struct nesting {
    int code, directive;
    LIST(int) at_conditionals;
};

static void follow_conditional(struct glsl_draft *draft, struct nesting *nesting,
                               const struct glsl_token *name) {
    if (token_among(name, "if ifdef ifndef"))
        PUSH(&draft->arena, nesting->at_conditionals, nesting->code);
    else if (nesting->at_conditionals.count && token_among(name, "else elif"))
        nesting->code = *LAST(nesting->at_conditionals);
    else if (nesting->at_conditionals.count && token_is(name, "endif")) {
        if (draft->body.lines.items[name->line - 1].active == NO)
            nesting->code = *LAST(nesting->at_conditionals);
        nesting->at_conditionals.count--;
    }
}

static void add_token(struct glsl_draft *draft, struct nesting *nesting, struct glsl_token token) {
    int *depth = token.directive ? &nesting->directive : &nesting->code;
    *depth -= *depth > 0 && strchr(")]}", *token.start);
    token.depth = *depth;
    *depth += strchr("([{", *token.start) != NULL;
    const struct glsl_token *last = LAST(draft->tokens);
    if (token.directive && last->directive == token.directive &&
        last[-1].directive != token.directive)
        follow_conditional(draft, nesting, &token);
    PUSH(NULL, draft->tokens, token);
}

static void index_words(struct glsl_draft *draft) {
    EACH (token, draft->tokens)
        if (token->directive && token_is(token, "define") && token_is(token - 1, "#") &&
            token_is_word(token + 1))
            map_put(&draft->arena, &draft->macros, token[1].start, token[1].length, token + 1);
    EACH (token, draft->tokens)
        if (token_is_word(token) && draft->body.lines.items[token->line].active != NO &&
            !map_find(&draft->words, token->start, token->length))
            map_put(&draft->arena, &draft->words, token->start, token->length, token);
}

void glsl_tokenise(struct glsl_draft *draft) {
    struct nesting nesting = {0};
    int line = 0, directive = 0;
    // With a mark before the first token and an empty one after the last, neighbours always exist.
    PUSH(NULL, draft->tokens, (struct glsl_token){.start = ";", .length = 1});
    for (const char *at = text_string(&draft->body.text); *at;) {
        size_t length = word_length(at);
        length += !length;
        if (*at == '\\' && at[1] == '\n') {
            length = 2;
            line++;
        } else if (*at == '\n') {
            directive = nesting.directive = 0;
            line++;
        } else if (*at != ' ') {
            if (*at == '#' && !directive)
                directive = line + 1;
            add_token(draft, &nesting,
                      (struct glsl_token){at, (int)length, line, .directive = directive});
        }
        at += length;
    }
    PUSH(NULL, draft->tokens, (struct glsl_token){.start = ""});
    index_words(draft);
}
