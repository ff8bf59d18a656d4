// slope new.
#include "base/embedded.h"
#include "cli/cli.h"
#include "cli/folder.h"

void command_new(const struct arguments *arguments, struct output *output) {
    struct arena arena = {0};
    struct bundle bundle = {.arena = &arena};
    const char *folder = arguments->operands.items[0],
               *name = arguments->template ? arguments->template : "basic";
    const char *prefix = arena_format(&arena, "decks/templates/%s/", name);
    for (const struct embedded *file = program_files; file->name; file++) {
        if (!string_starts(file->name, prefix))
            continue;
        if (string_equal(path_name(file->name), "deck.json"))
            bundle.deck = file->data;
        else
            PUSH(&arena, bundle.files,
                 (struct bundle_file){path_name(file->name), file->data, NULL});
    }
    struct text schema = {0};
    deck_write_schema(&schema);
    PUSH(&arena, bundle.files, (struct bundle_file){"deck.schema.json", schema.data, NULL});

    if (!bundle.deck)
        report_error(&output->sink, "usage", NOWHERE,
                     "there is no template '%s'; they are basic, feedback, particles and talk",
                     name);
    else if (folder_is_free(folder, &bundle, &output->sink) &&
             folder_write(folder, &bundle, &output->sink))
        output_say(output, arena_format(&arena, "made %s; now try: slope run %s", folder, folder));
    text_free(&schema);
    arena_free(&arena);
}
