// Storage buffers and compute passes.
#include "harness.h"

#define TALLY                                                                                      \
    "layout(std430, binding = 2) buffer Tally { uint tally; }; void main() { atomicAdd(tally, "    \
    "1u); fragColor = vec4(0); }"
#define SHOW                                                                                       \
    "layout(std430, binding = 0) buffer In { uint first; }; void main() { fragColor = "            \
    "vec4(first); }"

static uint32_t first_word(const slope_pass *pass, int binding) {
    uint32_t word = 0;
    assert_true(slope_buffer_read(slope_pass_buffer(pass, binding), 0, &word, sizeof word));
    return word;
}

TEST(buffers_need_gl_4_3) {
    slope_pass *pass = slope_pass_create(engine, NULL);
    bool has_them = slope_engine_limits(engine)->gl_version >= 430;
    assert_int_equal(slope_pass_alloc_buffer(pass, 0, 4), has_them);
    expect_diagnostic(has_them ? "" : "gl-version");
    slope_buffer_fill(slope_pass_buffer(pass, 0), 1);
}

TEST(the_same_size_reuses_the_allocation) {
    need_buffers();
    slope_pass *pass = make_pass(SHOW, FLOATS(0));
    uint32_t word = 0;
    assert_false(slope_buffer_read(slope_pass_buffer(pass, 0), 0, &word, 4));
    slope_pass_set_buffer(pass, 0, (uint32_t[]){5, 6}, 8);
    const slope_buffer *buffer = slope_pass_buffer(pass, 0);
    slope_pass_set_buffer(pass, 0, (uint32_t[]){7, 8}, 8);
    assert_ptr_equal(slope_pass_buffer(pass, 0), buffer);
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 7, 7, 7, 7);
    assert_true(slope_buffer_read(buffer, 4, &word, 4) && word == 8);
    assert_false(slope_buffer_read(buffer, 5, &word, 4));
    slope_pass_alloc_buffer(pass, 0, 8);
    assert_int_equal(first_word(pass, 0), 0);
}

TEST(writes_reach_later_passes_reads_and_refills) {
    need_buffers();
    slope_pass *writer = make_pass(TALLY, &(slope_pass_desc){.width = 300, .height = 200}),
               *reader = make_pass(SHOW, FLOATS(0));
    slope_pass_alloc_buffer(writer, 2, 4);
    slope_pass_share_buffer(reader, 0, writer, 2);
    for (uint32_t start = 0; start < 20; start++) {
        slope_pass_draw(writer, &frame);
        slope_buffer_fill(slope_pass_buffer(reader, 0), start);
        slope_pass_draw(writer, &frame);
        slope_pass_draw(reader, &frame);
        slope_pass_draw(writer, &frame);
        float seen = (float)start + 60000;
        assert_int_equal(first_word(writer, 2), start + 120000);
        assert_pixel(reader, 0, 0, 0, seen, seen, seen, seen);
    }
}

TEST(a_share_need_not_be_declared_and_the_last_holder_frees_it) {
    need_buffers();
    slope_pass *owner = make_pass(TALLY, NULL),
               *other = make_pass("void main() { fragColor = vec4(1); }", NULL);
    assert_false(slope_pass_share_buffer(other, 5, owner, 2));
    expect_diagnostic("bad-share");
    slope_pass_alloc_buffer(owner, 2, 4);
    slope_pass_share_buffer(other, 5, owner, 2);
    unsigned name = slope_buffer_gl(slope_pass_buffer(owner, 2));
    slope_pass_draw(owner, &frame);
    slope_pass_draw(other, &frame);
    slope_pass_drop_buffer(owner, 2);
    assert_int_equal(first_word(other, 5), 32);
    assert_true(gl_has_buffer(name));
    slope_pass_drop_buffer(other, 5);
    assert_false(gl_has_buffer(name));
}

TEST(a_block_with_no_buffer_stops_the_draw_and_is_reported_once) {
    need_buffers();
    slope_pass *pass = make_pass(TALLY, NULL);
    assert_false(slope_pass_draw(pass, &frame));
    expect_diagnostic("missing-buffer");
    assert_false(slope_pass_draw(pass, &frame));
}

TEST(saved_state_includes_buffers) {
    need_buffers();
    slope_pass *pass = make_pass(TALLY, NULL);
    slope_pass_alloc_buffer(pass, 2, 4);
    slope_pass_draw(pass, &frame);
    slope_state *saved = slope_pass_save(pass, false, (int[]){2}, 1);
    slope_pass_draw(pass, &frame);
    slope_pass_restore(pass, saved);
    slope_state_destroy(saved);
    assert_int_equal(first_word(pass, 2), 32);
}

TEST(a_compute_pass_covers_its_target_and_keeps_it) {
    need_buffers();
    slope_source_desc desc = {
        .compute = true,
        .text = "layout(rgba32f, binding = 0) uniform image2D image; void main() { ivec2 at = "
                "ivec2(gl_GlobalInvocationID); imageStore(image, at, imageLoad(image, at) + "
                "vec4(at, 0, 1)); }"};
    slope_source *source = slope_source_create(engine, &desc, NULL);
    slope_program *program = slope_program_create(engine, source, NULL);
    slope_pass *pass = slope_pass_create(engine, FLOATS(19, 9));
    slope_pass_set_program(pass, program);
    slope_program_release(program);
    slope_source_release(source);
    slope_pass_draw(pass, &frame);
    slope_state *saved = slope_pass_save(pass, true, NULL, 0);
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 18, 8, 36, 16, 0, 2);
    slope_pass_restore(pass, saved);
    slope_state_destroy(saved);
    assert_pixel(pass, 0, 18, 8, 18, 8, 0, 1);
}
