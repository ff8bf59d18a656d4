// Runs a deck's Lua away from the show, on passes that read as zeros. That finds its errors before
// they matter, and shows what it will set.
#include "show/build.h"
#include "show/script.h"

#define SCRIPT_FILE_LIMIT (16 * MEBIBYTE)

static bool mentions(const struct build *build, const char *lua, const char *name) {
    const struct file *script = build->version->script;
    return (lua && word_find(lua, name)) || (script && word_find(script->bytes.data, name));
}

uint64_t hash_script_inputs(const struct build *build, const char *lua) {
    uint64_t hash = build->version->script ? build->version->script->hash : 0;
    EACH (var, build->deck->vars)
        if (mentions(build, lua, var->name))
            hash = hash_string(hash_string(hash, var->name), var->lua);
    EACH (uniform, build->deck->uniforms.list) {
        const struct deck_value *value = &(*uniform)->value;
        if (mentions(build, lua, (*uniform)->name))
            hash = hash_bytes(hash_string(hash, (*uniform)->name), value->numbers,
                              value->count * sizeof *value->numbers);
    }
    return hash;
}

struct script *build_fresh_script(struct build *build, const slope_sink *sink) {
    const struct deck *deck = build->deck;
    struct script *script = script_create(&(struct script_host){
        .engine = build->loader->engine, .max_memory = build->loader->options->max_memory});
    bool sound = script_declare(script, build->version->deck, false, sink);
    EACH (var, deck->vars)
        script_set_var(script, var->name, var->lua);
    script_set_deck_uniforms(script);
    script_set_clock(script, &(slope_frame){.delta = 1.0 / 60}, 0);
    if (build->version->script)
        sound &= script_run_file(script, build->version->script, sink);
    if (sound)
        return script;
    script_destroy(script);
    return NULL;
}

static uint64_t key_of(const struct build *build) {
    const struct deck *deck = build->deck;
    uint64_t key = hash_string(hash_script_inputs(build, NULL), "understudy");
    EACH (text, deck->lua)
        key = hash_string(key + (*text)->is_expression, (*text)->text);
    EACH (var, deck->vars)
        key = hash_string(hash_string(key, var->name), var->lua);
    EACH (pass, deck->passes)
        key = hash_string(key + (*pass)->desc.targets, (*pass)->name);
    EACH (buffer, deck->buffers)
        key = hash_number(key + (*buffer)->pass, (*buffer)->hash);
    return key;
}

// A hook that fails here may well work on real values. But one that runs away before anything has
// been read would do the same on stage, and hold up the picture.
static void hear_hook(void *user, const slope_diagnostic *diagnostic) {
    struct build *build = user;
    if (string_equal(diagnostic->code, "limit") && !script_has_read(build->understudy))
        report_forward(&build->sink, diagnostic);
}

static bool try_hooks(struct build *build) {
    int errors = build->version->diagnostics.errors;
    slope_sink sink = {hear_hook, build};
    EACH (item, build->deck->passes) {
        const struct deck_pass *pass = *item;
        script_run_hook(build->understudy, pass->before, pass, &sink);
        EACH (uniform, pass->uniforms.list)
            script_evaluate(build->understudy, (*uniform)->expr, pass, (double[4]){0}, &sink);
        script_run_hook(build->understudy, pass->after, pass, &sink);
    }
    return build->version->diagnostics.errors == errors;
}

bool build_understudy(struct build *build) {
    struct version *version = build->version;
    const struct deck *deck = build->deck;
    if (deck->script) {
        version->script = build_file(build, deck->script, json_member(deck->json.root, "script"),
                                     SCRIPT_FILE_LIMIT, true);
        if (!version->script)
            return false;
        build_keep_text(build, version->script);
    } else if (!deck->lua.count) {
        return true;
    }
    version->scripts_reach_passes =
        version_scripts_mention(version, "passes") || version_scripts_mention(version, "self");

    build_working(build, "running the scripts", "", NULL);
    uint64_t key = key_of(build);
    struct asset *asset = assets_find(&build->loader->assets, key);
    if (asset) {
        build->understudy = asset->understudy;
        return script_declare(asset->understudy, version->deck, false, NULL);
    }
    build->understudy = build_fresh_script(build, &build->sink);
    if (!build->understudy)
        return false;
    asset = assets_add(&build->loader->assets, key);
    asset->understudy = build->understudy;
    bool sound = try_hooks(build);
    if (!sound)
        assets_forget(asset);
    return sound;
}
