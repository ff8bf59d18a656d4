// The first half of loading. Preparing a version may fail, may run on any thread that has a GL
// context, and touches nothing that is running.
#pragma once

#include "show/asset.h"

struct version {
    struct arena arena;
    references holders;
    struct journal diagnostics;
    bool ok;                   // the deck, and the slide that was asked for, are sound
    bool can_run;              // the deck is sound, though any of its slides may not be
    bool complete;             // nothing was left for a later round
    LIST(struct file *) texts; // the deck's and shaders' files as they were read, sound or not

    // All NULL if the deck itself could not be read.
    struct deck *deck;
    int slide;
    struct file *script;
    bool scripts_reach_passes;
    // By index in the deck. What failed, or was left for later, is the last good version's, or
    // NULL.
    struct asset **programs, **textures, **buffers;
    bool *slides_ready;
    bool *slides_vetoed; // a good program ran away with the deck's new values
    bool may_defer;

    // What is new since the last good version.
    bool deck_changed;
    LIST(const char *) compiled, loaded;
};

enum trial_outcome {
    TRIAL_PASSED,
    TRIAL_SLOW,
    TRIAL_STUCK_COMPILING,
    TRIAL_STUCK_DRAWING,
    TRIAL_CRASHED,
    TRIAL_CANCELLED
};

struct verdict {
    enum trial_outcome outcome;
    double seconds; // a frame's, estimated; or how long it was stuck
};

// All of these are optional.
struct loader_hooks {
    void *user;
    void (*working)(void *user, const char *doing, const char *name, const struct deck *deck,
                    json_node node);
    void (*depends)(void *user, const struct files *files); // before any slow work
    bool (*cancelled)(void *user);
    // Tries a pass somewhere that can be killed: see trial.h.
    struct verdict (*try)(void *user, const struct text *trial);
};

struct loader_options {
    const char *path;
    struct deck_options deck;
    size_t max_memory;
    double max_frame_time; // for trials
    struct loader_hooks hooks;
};

struct request {
    const char *slide_name; // and if the deck lacks it, the slide at this index
    int slide;
    bool everything;   // and not only what that slide uses
    bool may_defer;    // a slide's last pass may draw straight to the window
    slope_frame frame; // what trials draw; with no size, the deck's canvas
    int frame_number;
};

// A loader remembers what it has made, so that the cost of a version follows the edit.
struct loader *loader_create(const slope_engine *engine, const struct loader_options *options);
struct version *loader_prepare(struct loader *loader,
                               const struct request *request); // NULL if cancelled
// Call this on the latest version before committing it. What it lacks is filled in from the last
// good one, whose place it takes. It does nothing to one that is not ok.
void loader_accept(struct loader *loader, struct version *version);
bool loader_outdated(struct loader *loader); // a file that the last round read has changed
void loader_destroy(struct loader *loader);

struct version *version_retain(struct version *version);
void version_release(struct version *version);
slope_pass_desc version_desc(const struct version *version, const struct deck_slide *slide,
                             const struct deck_entry *entry);
bool version_has_news(const struct version *version); // since the last good one
bool version_scripts_mention(const struct version *version, const char *word);
const char *version_text(const struct version *version, const char *path); // or NULL
