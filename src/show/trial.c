// Running a trial.
#include "show/trial.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_PROGRAMS = 8, LARGEST_STANDIN = 256, FIRST_TEXELS = 1536 };

struct trial_room {
    slope_engine *engine;
    slope_pass *pass;
    struct trial_head head;
    bool on_screen, compiled;
    LIST(slope_pass *) sources;
    LIST(struct trial_item) fed;
    struct {
        uint64_t hash;
        slope_program *program;
    } programs[KEPT_PROGRAMS];
};

struct trial_room *trial_room_create(slope_engine *engine) {
    struct trial_room *room = memory_alloc(sizeof *room);
    room->engine = engine;
    room->pass = slope_pass_create(engine, NULL);
    return room;
}

static void clear_room(struct trial_room *room) {
    slope_pass_clear_textures(room->pass);
    EACH (source, room->sources)
        slope_pass_destroy(*source);
    EACH (item, room->fed) {
        slope_pass_unset(room->pass, item->name);
        slope_pass_drop_buffer(room->pass, item->binding);
    }
    room->sources.count = room->fed.count = 0;
}

void trial_room_destroy(struct trial_room *room) {
    clear_room(room);
    slope_pass_destroy(room->pass);
    for (int i = 0; i < KEPT_PROGRAMS; i++)
        slope_program_release(room->programs[i].program);
    free(room->sources.items);
    free(room->fed.items);
    free(room);
}

static slope_program *compile(struct trial_room *room, const char *text) {
    uint64_t hash = hash_string(0, text);
    __typeof__(*room->programs) *kept = &room->programs[hash % KEPT_PROGRAMS];
    if (kept->hash != hash) {
        slope_source_desc desc = {.text = text, .compute = room->head.compute, .verbatim = true};
        slope_source *source = slope_source_create(room->engine, &desc, NULL);
        slope_program_release(kept->program);
        kept->program = slope_program_create(room->engine, source, NULL);
        kept->hash = hash;
        slope_source_release(source);
    }
    return kept->program;
}

// Generated code depends on whether a side is a power of two, and not on its length.
static int standin_side(int side) {
    return side <= LARGEST_STANDIN ? side : LARGEST_STANDIN - ((side & (side - 1)) != 0);
}

// Mid-grey, since a loop is likelier to stick on zero.
static slope_texture *grey_texture(const slope_engine *engine, slope_texture_desc desc) {
    size_t count = (size_t)desc.width * desc.height * MAX(desc.depth, 1) * desc.components;
    void *texels = memset(memory_alloc(count * sizeof(float)), 0x80, count * sizeof(float));
    for (size_t i = 0; desc.sample == SLOPE_F32 && i < count; i++)
        ((float *)texels)[i] = 0.5f;
    for (int face = 0; face < COUNT(desc.data); face++)
        desc.data[face] = texels;
    slope_texture *texture = slope_texture_create(engine, &desc, NULL);
    free(texels);
    return texture;
}

static void feed(struct trial_room *room, const slope_program *program,
                 const struct trial_item *item) {
    slope_input input = {.sampling = item->sampling};
    slope_texture_desc desc = item->texture;
    desc.width = standin_side(desc.width);
    desc.height = standin_side(desc.height);
    const slope_variable *variable = slope_program_find(program, item->name);
    PUSH(NULL, room->fed, *item);
    if (item->kind == ITEM_BUFFER)
        slope_pass_alloc_buffer(room->pass, item->binding, item->bytes);
    if (item->kind == ITEM_BUFFER || !variable)
        return;
    if (item->kind == ITEM_UNIFORM) {
        slope_pass_set_uniform(room->pass, item->name, (const double *)(item + 1),
                               item->is_colour ? MIN(variable->components, 4) : item->numbers);
        return;
    }
    if (item->kind == ITEM_TEXTURE) {
        input.texture = grey_texture(room->engine, desc);
    } else if (item->kind == ITEM_PASS) {
        input.pass = slope_pass_create(
            room->engine, &(slope_pass_desc){desc.width, desc.height, .format = item->format});
        PUSH(NULL, room->sources, input.pass);
    } else {
        input.pass = room->pass;
    }
    slope_pass_set_input(room->pass, item->name, &input);
    slope_texture_release(input.texture);
}

static const struct trial_item *next_item(const struct trial_item *item) {
    return (const struct trial_item *)((const double *)(item + 1) + item->numbers);
}

void trial_begin(struct trial_room *room, const struct trial_head *head, bool on_screen) {
    const struct trial_item *first = (const struct trial_item *)(head + 1), *item = first;
    for (int i = 0; i < head->items; i++)
        item = next_item(item);
    room->head = *head;
    room->on_screen = on_screen;
    clear_room(room);
    slope_program *program = compile(room, (const char *)item);
    room->compiled = program && slope_pass_configure(room->pass, &head->desc);
    if (!room->compiled)
        return;
    slope_pass_set_program(room->pass, program);
    item = first;
    for (int i = 0; i < head->items; i++, item = next_item(item))
        feed(room, program, item);
    slope_pass_set(room->pass, "iFrame", head->frame_number);
    slope_pass_set(room->pass, "u_frame", head->frame_number);
    slope_pass_probe(room->pass, &head->frame, 0, on_screen);
}

static double time_probe(struct trial_room *room, double fraction, double *drawn) {
    double start = clock_seconds();
    *drawn = slope_pass_probe(room->pass, &room->head.frame, fraction, room->on_screen);
    return clock_seconds() - start;
}

// A probe overstates the cost: a few tiles leave most of a GPU idle, and may queue behind the
// show's own frame. So a low estimate settles the matter at once, and a high one only when the
// tiles have taken much longer than one pixel does, more than once.
struct verdict trial_measure(struct trial_room *room) {
    const struct trial_head *head = &room->head;
    if (!room->compiled || head->limit <= 0)
        return (struct verdict){TRIAL_PASSED, 0};
    int size[2], strikes = 0;
    slope_pass_measure(&head->desc, head->frame.width, head->frame.height, size, NULL);
    double fraction = MIN((double)FIRST_TEXELS / size[0] / size[1], 1.0 / 64);
    double telling = head->limit / 8, evidence = 0, drawn;
    for (;;) {
        double took = time_probe(room, fraction, &drawn),
               estimate = took / drawn * head->desc.steps;
        if (estimate <= head->limit)
            return (struct verdict){TRIAL_PASSED, estimate};
        if (took > head->limit)
            return (struct verdict){TRIAL_SLOW, estimate};
        if (fraction < 1 && (took < telling || took - time_probe(room, 0, &drawn) < telling))
            fraction = MIN(fraction * 4, 1);
        else if ((evidence += took) > 2 * telling && ++strikes == 2)
            return (struct verdict){TRIAL_SLOW, estimate};
    }
}
