// Making, describing and destroying passes.
#include "gpu/gpu.h"

#include <math.h>
#include <stdlib.h>

static slope_pass_desc with_defaults(const slope_pass_desc *given) {
    slope_pass_desc desc = given ? *given : (slope_pass_desc){0};
    desc.width = MAX(desc.width, 0);
    desc.height = MAX(desc.height, 0);
    desc.scale = desc.scale > 0 ? desc.scale : 1;
    desc.targets += !desc.targets;
    desc.steps += !desc.steps;
    desc.sampling.filter = MAX(desc.sampling.filter, SLOPE_LINEAR);
    desc.sampling.wrap = MAX(desc.sampling.wrap, SLOPE_CLAMP);
    if (!(desc.rect.width > 0 && desc.rect.height > 0))
        desc.rect = (slope_rect){0, 0, 1, 1};
    return desc;
}

static bool is_possible(const slope_engine *engine, const slope_pass_desc *desc) {
    const slope_limits *limits = &engine->limits;
    if (desc->targets < 1 || desc->targets > SLOPE_MAX_TARGETS)
        return report_error(&engine->sink, "bad-value", NOWHERE, "a pass has 1 to 4 targets");
    if (desc->steps < 1 || desc->format > SLOPE_RGBA32F || desc->blend > SLOPE_BLEND_ADD ||
        desc->sampling.filter > SLOPE_MIPMAP || desc->sampling.wrap > SLOPE_MIRROR)
        return report_error(&engine->sink, "bad-value", NOWHERE,
                            "a pass's steps, format, blend or sampling is out of range");
    if (MAX(desc->width, desc->height) > limits->texture_size)
        return report_error(&engine->sink, "limit", NOWHERE,
                            "a target of %d by %d is past the driver's limit of %d", desc->width,
                            desc->height, limits->texture_size);
    for (int axis = 0; axis < 3; axis++)
        if (desc->groups[axis] < 0 || desc->groups[axis] > limits->groups[axis])
            return report_error(&engine->sink, "limit", NOWHERE,
                                "%d work groups are outside the driver's limit of %d",
                                desc->groups[axis], limits->groups[axis]);
    return true;
}

bool same_targets(const slope_pass_desc *a, const slope_pass_desc *b) {
    return a->width == b->width && a->height == b->height && a->scale == b->scale &&
           a->format == b->format && a->targets == b->targets;
}

bool slope_pass_configure(slope_pass *pass, const slope_pass_desc *given) {
    slope_pass_desc desc = with_defaults(given);
    if (!is_possible(pass->engine, &desc))
        return false;
    if (!same_targets(&pass->desc, &desc)) {
        targets_release(&pass->front);
        targets_release(&pass->back);
        pass->draws = 0;
        pass->rendered = pass->pending = pass->up_to_date = pass->complained = false;
    }
    pass->desc = desc;
    return true;
}

slope_pass_desc slope_pass_describe(const slope_pass *pass) {
    return pass->desc;
}

slope_pass *slope_pass_create(slope_engine *engine, const slope_pass_desc *desc) {
    slope_pass *pass = memory_alloc(sizeof *pass);
    pass->engine = engine;
    PUSH(NULL, engine->passes, pass);
    if (slope_pass_configure(pass, desc))
        return pass;
    slope_pass_destroy(pass);
    return NULL;
}

static slope_pass *from_source(slope_engine *engine, slope_source_desc source_desc,
                               const slope_pass_desc *desc) {
    slope_source *source = slope_source_create(engine, &source_desc, NULL);
    slope_program *program = slope_program_create(engine, source, NULL);
    slope_pass *pass = program ? slope_pass_create(engine, desc) : NULL;
    if (pass)
        slope_pass_set_program(pass, program);
    slope_program_release(program);
    slope_source_release(source);
    return pass;
}

slope_pass *slope_pass_from_file(slope_engine *engine, const char *path,
                                 const slope_pass_desc *desc) {
    return from_source(engine, (slope_source_desc){.path = path}, desc);
}

slope_pass *slope_pass_from_text(slope_engine *engine, const char *text,
                                 const slope_pass_desc *desc) {
    return from_source(engine, (slope_source_desc){.text = text}, desc);
}

void slope_pass_destroy(slope_pass *pass) {
    if (!pass)
        return;
    slope_pass_clear_textures(pass);
    inputs_forget(pass);
    while (pass->values.count)
        slope_pass_unset(pass, LAST(pass->values)->name);
    while (pass->buffers.count)
        slope_pass_drop_buffer(pass, LAST(pass->buffers)->index);
    targets_release(&pass->front);
    targets_release(&pass->back);
    slope_program_release(pass->program);
    EACH (listed, pass->engine->passes)
        if (*listed == pass) {
            REMOVE(pass->engine->passes, listed);
            break;
        }
    arena_free(&pass->links.arena);
    free(pass->values.items);
    free(pass->inputs.items);
    free(pass->buffers.items);
    free(pass);
}

void slope_pass_set_program(slope_pass *pass, slope_program *program) {
    if (program == pass->program)
        return;
    slope_program_retain(program);
    slope_program_release(pass->program);
    pass->program = program;
    pass->links.current = pass->complained = false;
}

void slope_pass_set_updater(slope_pass *pass,
                            void (*update)(void *user, slope_pass *pass, const slope_frame *frame),
                            void *user) {
    pass->update = update;
    pass->update_user = user;
}

int slope_pass_draws(const slope_pass *pass) {
    return pass->draws;
}

static int side_length(int given, int canvas, double scale) {
    // 0.1 times 30 is a little over 3 in binary.
    double scaled = ceil(canvas * scale - 1e-9);
    return given > 0 ? given : (int)CLAMP(scaled, 1, INT32_MAX);
}

void slope_pass_measure(const slope_pass_desc *given, int canvas_width, int canvas_height,
                        int size[2], slope_rect *placement) {
    slope_pass_desc desc = with_defaults(given);
    size[0] = side_length(desc.width, canvas_width, desc.scale);
    size[1] = side_length(desc.height, canvas_height, desc.scale);
    if (!placement)
        return;
    // Rounding a scaled target up must not open a gap at the canvas's edge.
    bool follows_canvas = !desc.width && !desc.height;
    double shape_x = follows_canvas ? MAX(canvas_width, 1) : size[0];
    double shape_y = follows_canvas ? MAX(canvas_height, 1) : size[1];
    double room_x = desc.rect.width * canvas_width, room_y = desc.rect.height * canvas_height;
    double zoom = fmin(room_x / shape_x, room_y / shape_y);
    double left = desc.rect.x * canvas_width + (room_x - shape_x * zoom) / 2;
    double top = desc.rect.y * canvas_height + (room_y - shape_y * zoom) / 2;
    placement->x = floor(left + 0.5);
    placement->width = fmax(floor(left + shape_x * zoom + 0.5) - placement->x, 1);
    placement->y = canvas_height - floor(top + shape_y * zoom + 0.5);
    placement->height = fmax(canvas_height - floor(top + 0.5) - placement->y, 1);
}

void pass_measure(slope_pass *pass, const slope_frame *frame) {
    int size[2];
    slope_pass_measure(&pass->desc, frame->width, frame->height, size, &pass->placement);
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = MIN(size[axis], pass->engine->limits.texture_size);
        pass->up_to_date &= size[axis] == pass->size[axis];
        pass->size[axis] = size[axis];
    }
}

const slope_sink *pass_complaints(slope_pass *pass) {
    static const slope_sink silence;
    return pass->complained ? &silence : &pass->engine->sink;
}
