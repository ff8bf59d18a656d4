// Setting up the passes that a slide runs.
#include "show/stage.h"

struct bound {
    struct show *show;
    const struct deck_pass *pass;
    const struct deck_uniform *uniform;
    const slope_variable *variable;
};

static int read_bound(void *user, double values[4]) {
    const struct bound *bound = user;
    struct show *show = bound->show;
    const struct deck_text *expr = bound->uniform->expr;
    int count = script_evaluate(show->script, expr, bound->pass, values, &show->options.sink);
    if (!count || slope_variable_fits(bound->variable, count))
        return count;
    report_error(&show->options.sink, "uniform-width", deck_value_place(show->deck, expr->node),
                 "'%s' is a %s in the pass '%s', and this gives %d number%s", bound->uniform->name,
                 bound->variable->type, bound->pass->name, count, count == 1 ? "" : "s");
    script_turn_off(show->script, expr);
    return 0;
}

static const struct deck_setting *find_rehearsed(const struct show *show, int pass,
                                                 const char *name) {
    for (int i = show->rehearsed.count - 1; i >= 0; i--) {
        const struct deck_setting *setting = show->rehearsed.items[i];
        if (string_equal(setting->name, name) && (setting->pass < 0 || setting->pass == pass))
            return setting;
    }
    return NULL;
}

// Returns whether the deck has a value for it.
static bool give_uniform(struct show *show, const struct deck_entry *entry,
                         const slope_variable *variable) {
    slope_pass *pass = show->cast[entry->pass->index]->pass;
    const char *name = variable->name;
    const struct deck_setting *rehearsed = find_rehearsed(show, entry->pass->index, name);
    const struct deck_uniform *uniform =
        deck_find_uniform(show->deck, show_slide(show), entry, name);
    if (rehearsed) {
        if (!slope_pass_set_uniform(pass, name, rehearsed->value.numbers,
                                    deck_value_width(&rehearsed->value, variable)))
            report_error(&show->options.sink, "uniform-width",
                         (struct place){show->deck->path, 1, 1, NULL},
                         "the input sets '%s', a %s, to %d numbers", name, variable->type,
                         rehearsed->value.count);
    } else if (uniform && uniform->expr) {
        struct bound bound = {show, entry->pass, uniform, variable};
        slope_pass_bind(pass, name, read_bound, arena_copy(&show->dressing, &bound, sizeof bound));
        show->bound_uniforms++;
    } else if (uniform) {
        slope_pass_set_uniform(pass, name, show_value(show, uniform),
                               deck_value_width(&uniform->value, variable));
    }
    return rehearsed || uniform;
}

static void give_uniforms(struct show *show, const struct deck_entry *entry,
                          const slope_program *program) {
    struct actor *actor = show->cast[entry->pass->index];
    struct actor before = *actor;
    struct map given = {0};
    actor->declared = (struct arena){0};
    actor->uniforms = (__typeof__(actor->uniforms)){0};
    int count = 0;
    const slope_variable *variables = program ? slope_program_variables(program, &count) : NULL;
    for (int i = 0; i < count; i++)
        if (!is_scripted(show, actor, variables[i].name, false) &&
            give_uniform(show, entry, &variables[i])) {
            PUSH(&actor->declared, actor->uniforms,
                 arena_string(&actor->declared, variables[i].name));
            map_set(&before.declared, &given, variables[i].name, "");
        }
    EACH (name, before.uniforms)
        if (!map_get(&given, *name) && !is_scripted(show, actor, *name, false))
            slope_pass_unset(actor->pass, *name);
    arena_free(&before.declared);
}

static void offer_to_scripts(struct show *show, const struct deck_uniforms *uniforms) {
    EACH (item, uniforms->list) {
        const struct deck_uniform *uniform = *item,
                                  *winner =
                                      map_get(&show_slide(show)->uniforms.names, uniform->name);
        const struct deck_setting *rehearsed = find_rehearsed(show, -1, uniform->name);
        if (winner && winner != uniform)
            continue;
        if (rehearsed)
            script_set_uniform(show->script, uniform->name, &rehearsed->value,
                               rehearsed->value.numbers);
        else if (!uniform->expr)
            script_set_uniform(show->script, uniform->name, &uniform->value,
                               show_value(show, uniform));
        else if (version_scripts_mention(show->version, uniform->name))
            PUSH(&show->dressing, show->computed_globals, uniform);
    }
}

void dress_slide(struct show *show) {
    const struct deck_slide *slide = show_slide(show);
    arena_free(&show->dressing);
    show->computed_globals = (__typeof__(show->computed_globals)){0};
    show->bound_uniforms = 0;
    for (int i = 0; i < slide->entries.count; i++) {
        const struct deck_entry *entry = &slide->entries.items[i];
        const struct asset *asset = show->version->programs[entry->shader->index];
        slope_pass_desc desc = version_desc(show->version, slide, entry);
        show->lineup[i] = show->cast[entry->pass->index]->pass;
        slope_pass_configure(show->lineup[i], &desc);
        slope_pass_set_program(show->lineup[i], asset ? asset->program : NULL);
        give_uniforms(show, entry, asset ? asset->program : NULL);
    }
    if (show->script) {
        script_set_deck_uniforms(show->script);
        offer_to_scripts(show, &show->deck->uniforms);
        offer_to_scripts(show, &slide->uniforms);
    }
}

void enter_slide(struct show *show) {
    show->slide_begins = true;
    EACH (entry, show_slide(show)->entries)
        if (entry->reset || (entry->pass->desc.reset & RESET_SLIDE)) {
            slope_pass_reset(show->cast[entry->pass->index]->pass);
            refill_buffers(show, entry->pass);
        }
}

void show_go(struct show *show, int slide) {
    if (slide == show->frame.slide)
        return;
    show->frame.slide = slide;
    enter_slide(show);
    dress_slide(show);
    history_hold(show);
}
