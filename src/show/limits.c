// Holds a deck to the driver's limits and the memory limit, before anything large is made.
#include "show/build.h"

bool claim_memory(struct build *build, json_node node, size_t bytes) {
    size_t limit = build->loader->options->max_memory;
    if (bytes <= limit - build->memory) {
        build->memory += bytes;
        return true;
    }
    return report_error(&build->sink, "limit", deck_value_place(build->deck, node),
                        "this brings targets, textures and buffers to %zu MiB, past the limit of "
                        "%zu MiB (--max-memory)",
                        (build->memory + bytes + MEBIBYTE - 1) / MEBIBYTE, limit / MEBIBYTE);
}

static json_node size_node(json_node object) {
    json_node node = json_member(object, "size");
    node = node ? node : json_member(object, "scale");
    return node ? node : object;
}

static bool check_size(struct build *build, json_node object, const int size[2]) {
    return MAX(size[0], size[1]) <= build->limits->texture_size ||
           report_error(&build->sink, "limit", deck_value_place(build->deck, size_node(object)),
                        "%d by %d is past the driver's texture size limit of %d", size[0], size[1],
                        build->limits->texture_size);
}

static bool check_targets(struct build *build, const struct deck_pass *pass) {
    int size[2];
    slope_pass_measure(&pass->desc, build->frame.width, build->frame.height, size, NULL);
    if (!check_size(build, pass->node, size))
        return true;
    size_t sides = 1;
    EACH (texture, pass->textures)
        sides = (*texture)->pass == pass->index ? 2 : sides;
    size_t texel = (size_t)4 << pass->desc.format;
    return claim_memory(build, size_node(pass->node),
                        sides * pass->desc.targets * size[0] * size[1] * texel);
}

static void check_counts(struct build *build, const struct deck_pass *pass) {
    const slope_limits *limits = build->limits;
    if (pass->textures.count > limits->textures)
        report_error(&build->sink, "too-many-textures",
                     deck_key_place(build->deck, pass->textures.items[limits->textures]->node),
                     "%d textures are past the driver's limit of %d a pass", pass->textures.count,
                     limits->textures);
    for (int axis = 0; axis < 3 && limits->buffer_bindings; axis++)
        if (pass->desc.groups[axis] > limits->groups[axis])
            report_error(&build->sink, "limit",
                         deck_member_place(build->deck, pass->node, "groups"),
                         "%d work groups are past the driver's limit of %d",
                         pass->desc.groups[axis], limits->groups[axis]);
}

static void check_buffer(struct build *build, const struct deck_buffer *buffer) {
    const slope_limits *limits = build->limits;
    if (!limits->buffer_bindings)
        report_old_gl(&build->sink, deck_key_place(build->deck, buffer->node), "storage buffers",
                      limits->gl_version);
    else if (buffer->binding >= limits->buffer_bindings)
        report_error(&build->sink, "limit", deck_key_place(build->deck, buffer->node),
                     "binding %d is past the driver's limit of %d", buffer->binding,
                     limits->buffer_bindings - 1);
    else if (buffer->bytes > (double)limits->buffer_size)
        report_error(&build->sink, "limit", deck_member_place(build->deck, buffer->node, "bytes"),
                     "%.0f bytes are past the driver's limit of %zu a buffer", buffer->bytes,
                     limits->buffer_size);
}

bool check_limits(struct build *build) {
    const struct deck *deck = build->deck;
    int errors = build->version->diagnostics.errors;
    if (!check_size(build, deck->json.root, deck->size))
        return false;
    bool has_room = true;
    EACH (pass, deck->passes) {
        has_room = has_room && check_targets(build, *pass);
        check_counts(build, *pass);
    }
    EACH (texture, deck->textures) {
        const int *size = (*texture)->size;
        // An expression's components are known only once it runs.
        size_t components = (*texture)->expr ? 4 : (*texture)->components;
        if (check_size(build, (*texture)->node, size) && has_room)
            has_room = claim_memory(build, size_node((*texture)->node),
                                    components * sizeof(float) * size[0] * size[1]);
    }
    EACH (buffer, deck->buffers) {
        check_buffer(build, *buffer);
        if (has_room && (*buffer)->bytes <= (double)build->limits->buffer_size)
            has_room = claim_memory(build, (*buffer)->node, (size_t)(*buffer)->bytes);
    }
    return build->version->diagnostics.errors == errors;
}
