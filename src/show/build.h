// One round of preparing a version: what its steps share.
#pragma once

#include "show/version.h"

struct loader {
    const slope_engine *engine;
    const struct loader_options *options;
    struct files files;
    struct assets assets;
    struct pool *pool;
    struct version *last_good;
    int good_round; // of the last good version that was complete
};

struct build {
    struct loader *loader;
    const struct request *request;
    const slope_limits *limits;
    struct version *version;
    const struct deck *deck;
    slope_sink sink;
    slope_frame frame;
    struct script *understudy;    // NULL if the deck has no Lua
    const slope_program **linked; // by shader: sound or not against the deck
    struct map counted;           // the assets whose bytes are in `memory`
    size_t memory;
    bool cancelled;
};

// prepare.c
bool build_cancelled(struct build *build);
void build_working(const struct build *build, const char *doing, const char *name, json_node node);
// Reports a file that cannot be read, at `node`, and then returns NULL.
struct file *build_file(struct build *build, const char *path, json_node node, size_t limit,
                        bool needs_bytes);
void build_keep_text(struct build *build, struct file *file);
void build_note_loaded(struct build *build, const struct asset *asset, const char *path);

// version.c
void version_inherit(struct version *version, const struct version *last);

// limits.c
bool check_limits(struct build *build);
bool claim_memory(struct build *build, json_node node, size_t bytes);

// programs.c
struct asset *build_source(struct build *build, const struct deck_shader *shader);
bool build_program(struct build *build, const struct deck_shader *shader, struct asset *asset);

// textures.c, standin.c, buffers.c
void build_textures(struct build *build, const struct deck_texture *const *textures, int count);
void note_driver_refusal(void *refusal, const slope_diagnostic *diagnostic); // a sink's function
bool texture_needs_asset(const struct deck_texture *texture);
slope_texture *standin_create(const slope_engine *engine, enum deck_standin standin, bool mipmaps);
void build_buffer(struct build *build, const struct deck_buffer *buffer);

// understudy.c
bool build_understudy(struct build *build);
struct script *build_fresh_script(struct build *build, const slope_sink *sink);
uint64_t hash_script_inputs(const struct build *build, const char *lua);

// audition.c
bool audition(struct build *build, const struct deck_slide *slide, const struct deck_entry *entry,
              struct asset *program);

// verify.c, names.c
void verify_entry(struct build *build, const struct deck_slide *slide,
                  const struct deck_entry *entry, const slope_program *program);
void verify_names(struct build *build);
