// Values that stand in for the deck's: from sliders, and from a rehearsal.
#include "show/stage.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_value(const struct deck_value *value) {
    return hash_bytes(value->form, value->numbers, value->count * sizeof *value->numbers);
}

static struct tuned *find(const struct show *show, const struct deck_uniform *uniform) {
    EACH (tuned, show->tuned)
        if (string_equal(tuned->id, uniform->id))
            return tuned;
    return NULL;
}

const double *show_value(const struct show *show, const struct deck_uniform *uniform) {
    const struct tuned *tuned = find(show, uniform);
    return tuned ? tuned->numbers : uniform->value.numbers;
}

bool show_is_tuned(const struct show *show, const struct deck_uniform *uniform) {
    const struct tuned *tuned = find(show, uniform);
    return tuned && memcmp(tuned->numbers, uniform->value.numbers,
                           uniform->value.count * sizeof(double)) != 0;
}

void show_tune(struct show *show, const struct deck_uniform *uniform, int component,
               double number) {
    struct tuned *tuned = find(show, uniform);
    if (!tuned) {
        // A colour always has room for its alpha.
        size_t bytes =
            (uniform->value.form == VALUE_COLOUR ? 4 : uniform->value.count) * sizeof(double);
        PUSH(NULL, show->tuned,
             (struct tuned){memory_string(uniform->id), hash_value(&uniform->value),
                            memcpy(memory_alloc(bytes), uniform->value.numbers, bytes)});
        tuned = LAST(show->tuned);
    }
    tuned->numbers[component] = number;
    dress_slide(show);
}

static void forget(struct show *show, struct tuned *tuned) {
    free(tuned->id);
    free(tuned->numbers);
    REMOVE(show->tuned, tuned);
}

void show_untune(struct show *show) {
    while (show->tuned.count)
        forget(show, LAST(show->tuned));
    show->rehearsed.count = 0;
}

// A value whose uniform has gone is kept, for the half-typed name that will come back.
void tuning_reconcile(struct show *show) {
    EACH (uniform, show->deck->all_uniforms) {
        struct tuned *tuned = find(show, *uniform);
        if (tuned && tuned->declared != hash_value(&(*uniform)->value))
            forget(show, tuned);
    }
}

void show_apply(struct show *show, const struct deck_setting *setting) {
    if (setting->is_var) {
        if (show->script)
            script_set_var(show->script, setting->name, setting->lua);
        return;
    }
    for (int i = show->rehearsed.count - 1; i >= 0; i--)
        if (show->rehearsed.items[i]->pass == setting->pass &&
            string_equal(show->rehearsed.items[i]->name, setting->name))
            REMOVE(show->rehearsed, &show->rehearsed.items[i]);
    PUSH(NULL, show->rehearsed, setting);
    dress_slide(show);
}
