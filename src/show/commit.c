// Putting a prepared version on stage, between two frames.
#include "show/stage.h"

#include <stdlib.h>

// Passes that have been cut keep what scripts set on them, in case they are pasted back.
enum { MOST_ACTORS = 2 * DECK_MOST_PASSES };

struct actor *actor_named(const struct show *show, const char *name) {
    EACH (actor, show->actors)
        if (string_equal((*actor)->name, name))
            return *actor;
    return NULL;
}

void actor_destroy(struct actor *actor) {
    slope_pass_destroy(actor->pass);
    arena_free(&actor->declared);
    free(actor->name);
    free(actor);
}

static uint64_t shape_of(const struct deck_pass *pass) {
    const slope_pass_desc *desc = &pass->desc;
    const double numbers[] = {desc->width, desc->height, desc->scale > 0 ? desc->scale : 1,
                              desc->format, desc->targets};
    uint64_t shape = hash_bytes(0, numbers, sizeof numbers);
    EACH (buffer, pass->buffers)
        if ((*buffer)->owner == *buffer)
            shape += (*buffer)->hash;
    return shape;
}

bool is_scripted(const struct show *show, const struct actor *actor, const char *name,
                 bool is_texture) {
    return show->script && script_setting(show->script, actor->name, name, is_texture);
}

// Takes from a pass of the old deck whatever the new one, which may lack it, does not declare.
static void withdraw(struct show *show, const struct deck_pass *old, const struct deck_pass *new,
                     struct text *dropped) {
    struct actor *actor = show->cast[old->index];
    if (!new || shape_of(new) != actor->shape) {
        history_park(show, actor, old);
        actor->shape = 0;
        // A shape that no deck can ask for lets go of the targets.
        slope_pass_configure(actor->pass, &(slope_pass_desc){1, 1, .scale = 2});
        slope_pass_set_program(actor->pass, NULL);
    }
    EACH (texture, old->textures) {
        const char *name = (*texture)->name;
        if ((new &&deck_find_texture(new, name)) || is_scripted(show, actor, name, true))
            continue;
        if (dropped)
            text_format(dropped, "%s.%s%c", old->name, name, '\0');
        if (!new || !(*texture)->files[0])
            slope_pass_clear_texture(actor->pass, name);
    }
    EACH (buffer, old->buffers)
        if (!new || !deck_find_buffer(new, (*buffer)->binding))
            slope_pass_drop_buffer(actor->pass, (*buffer)->binding);
}

static void cast_actors(struct show *show) {
    EACH (pass, show->deck->passes) {
        struct actor *actor = actor_named(show, (*pass)->name);
        if (!actor) {
            actor = memory_alloc(sizeof *actor);
            actor->name = memory_string((*pass)->name);
            actor->pass = slope_pass_create(show->engine, NULL);
            PUSH(NULL, show->actors, actor);
        }
        show->cast[(*pass)->index] = actor;
    }
    for (int i = 0; i < show->actors.count && show->actors.count > MOST_ACTORS; i++)
        if (!deck_find_pass(show->deck, show->actors.items[i]->name, NULL)) {
            actor_destroy(show->actors.items[i]);
            REMOVE(show->actors, &show->actors.items[i--]);
        }
}

static slope_input input_of(struct show *show, const struct deck_texture *texture) {
    const struct asset *asset = show->version->textures[texture->index];
    slope_input input = {asset ? asset->texture : NULL, NULL, texture->attachment,
                         texture->sampling};
    if (texture->kind == TEXTURE_PASS)
        input.pass = show->cast[texture->pass]->pass;
    else if (texture->kind == TEXTURE_KEYBOARD)
        input.texture = keyboard_texture(&show->keyboard, show->engine);
    return input;
}

static void declare_textures(struct show *show, const struct deck_pass *declared) {
    const struct actor *actor = show->cast[declared->index];
    LIST(const char *) names = {0};
    EACH (texture, declared->textures)
        PUSH(NULL, names, (*texture)->name);
    slope_pass_retain_textures(actor->pass, names.items, names.count);
    free(names.items);
    EACH (texture, declared->textures) {
        slope_input input = input_of(show, *texture);
        if (is_scripted(show, actor, (*texture)->name, true))
            continue;
        if (input.texture || input.pass)
            slope_pass_set_input(actor->pass, (*texture)->name, &input);
        else
            slope_pass_clear_texture(actor->pass, (*texture)->name);
    }
}

void refill_buffers(struct show *show, const struct deck_pass *declared) {
    EACH (buffer, declared->buffers) {
        const struct asset *asset = show->version->buffers[(*buffer)->index];
        if (asset)
            slope_pass_set_buffer(show->cast[declared->index]->pass, (*buffer)->binding,
                                  asset->first_contents, asset->bytes);
    }
}

static void declare_pass(struct show *show, const struct deck_pass *declared) {
    struct actor *actor = show->cast[declared->index];
    bool fresh = !actor->shape;
    actor->shape = shape_of(declared);
    slope_pass_configure(actor->pass, &declared->desc);
    EACH (item, declared->buffers) {
        const struct deck_buffer *buffer = *item;
        const struct asset *asset = show->version->buffers[buffer->owner->index];
        if (!asset)
            slope_pass_drop_buffer(actor->pass, buffer->binding);
        else
            slope_pass_attach_buffer(actor->pass, buffer->binding, asset->buffer);
    }
    if (fresh) {
        refill_buffers(show, declared);
        history_unpark(show, actor);
    }
    declare_textures(show, declared);
}

static slope_pass *find_for_script(void *user, const struct deck_pass *pass) {
    const struct show *show = user;
    return show->cast[pass->index]->pass;
}

static void print_for_script(void *user, const char *line) {
    const struct show *show = user;
    if (show->options.print)
        show->options.print(show->options.sink.user, line);
}

static const char *first_value(const struct deck *deck, const char *name) {
    EACH (var, deck->vars)
        if (string_equal(var->name, name))
            return var->lua;
    return NULL;
}

// Returns whether the script file is to run.
static bool declare_lua(struct show *show, const struct version *old, bool reshaped) {
    const struct version *new = show->version;
    if (!show->script && !new->script && !show->deck->lua.count)
        return false;
    if (!show->script) {
        show->script = script_create(&(struct script_host){
            show, show->engine, find_for_script, print_for_script, show->options.max_memory});
        old = NULL;
    }
    bool script_changed =
        new->script && (!old || !old->script || old->script->hash != new->script->hash);
    // The cause of a hook's failure may lie anywhere in the Lua, or in the passes that it uses.
    bool forgiving = script_changed || reshaped;
    EACH (var, show->deck->vars)
        if (!old || (old->deck != show->deck &&
                     !string_equal(first_value(old->deck, var->name), var->lua))) {
            script_set_var(show->script, var->name, var->lua);
            forgiving = true;
        }
    script_declare(show->script, new->deck, forgiving, &show->options.sink);
    return script_changed;
}

static void run_script_file(struct show *show) {
    script_set_clock(show->script, &show->frame, show->frame_number);
    struct snapshot *before = snapshot_take(show, true);
    if (!script_run_file(show->script, show->version->script, &show->options.sink))
        snapshot_restore(show, before);
    snapshot_free(show, before);
}

void show_commit(struct show *show, struct version *version, int slide, struct text *dropped) {
    struct version *old = show->version;
    bool moves =
        !old || (!string_equal(show_slide(show)->name, version->deck->slides.items[slide].name) &&
                 deck_find_slide(version->deck, show_slide(show)->name, NULL) >= 0);
    if (old) {
        history_rewind(show);
        if (version_has_news(version))
            history_remember(show);
        EACH (pass, old->deck->passes)
            withdraw(show, *pass, deck_find_pass(version->deck, (*pass)->name, NULL), dropped);
    }
    show->version = version_retain(version);
    show->deck = version->deck;
    cast_actors(show);
    bool reshaped = false;
    EACH (pass, show->deck->passes) {
        reshaped |= !show->cast[(*pass)->index]->shape;
        declare_pass(show, *pass);
    }
    slope_input depth = show->deck->depth ? input_of(show, show->deck->depth) : (slope_input){0};
    slope_engine_set_depth(show->engine, depth.texture || depth.pass ? &depth : NULL);
    bool runs_script = declare_lua(show, old, reshaped);
    tuning_reconcile(show);
    show->frame.slide = slide;
    if (moves)
        enter_slide(show);
    dress_slide(show);
    if (runs_script)
        run_script_file(show);
    history_hold(show);
    version_release(old);
}
