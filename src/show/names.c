// Finds the names in a deck that no shader declares.
#include "show/build.h"

// Whether any version of the pass's shader, or of any pass's for -1, declares the name. One that
// did not compile might.
static bool is_declared(struct build *build, int pass, const char *name, struct guess *guess) {
    const char *stem = arena_slice(&build->version->arena, name, word_length(name));
    for (int offering = 0; offering < 2; offering++)
        EACH (shader, build->deck->shaders) {
            const slope_program *program = build->linked[(*shader)->index];
            if (pass >= 0 && (*shader)->pass != pass)
                continue;
            if (!program || slope_program_find(program, name) || slope_program_find(program, stem))
                return true;
            int count = 0;
            const slope_variable *variables = slope_program_variables(program, &count);
            for (int i = 0; offering && i < count; i++)
                guess_offer(guess, variables[i].name);
        }
    return false;
}

static void verify_name(struct build *build, int pass, const char *name, json_node node,
                        bool for_scripts) {
    enum { MOST_WARNINGS = 300 };
    struct guess guess = {.word = name};
    if (build->version->diagnostics.entries.count > MOST_WARNINGS ||
        is_declared(build, pass, name, &guess) ||
        (for_scripts && version_scripts_mention(build->version, name)))
        return;
    report_warning(&build->sink, "undeclared", node ? deck_key_place(build->deck, node) : NOWHERE,
                   "%s%s '%s'%s", node ? "" : "--set: ",
                   pass < 0 ? "no shader declares" : "the shader does not declare", name,
                   guess_hint(&guess));
}

void verify_names(struct build *build) {
    const struct deck *deck = build->deck;
    EACH (uniform, deck->all_uniforms)
        verify_name(build, (*uniform)->pass, (*uniform)->name, (*uniform)->node,
                    (*uniform)->pass < 0);
    EACH (pass, deck->passes)
        EACH (texture, (*pass)->textures) {
            const char *size = arena_format(&build->version->arena, "%s_size", (*texture)->name);
            if (!deck->generated &&
                !is_declared(build, (*pass)->index, size, &(struct guess){.word = ""}))
                verify_name(build, (*pass)->index, (*texture)->name, (*texture)->node, false);
        }
    EACH (expectation, deck->expectations)
        EACH (event, expectation->input.events)
            EACH (setting, event->settings)
                if (!setting->is_var)
                    verify_name(build, setting->pass, setting->name, setting->node,
                                setting->pass < 0);
}
