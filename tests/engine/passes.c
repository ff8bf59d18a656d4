// Targets, uniforms, composing, readback and state.
#include "harness.h"

#include <stdio.h>

#define COUNTER                                                                                    \
    "uniform sampler2D last; void main() { fragColor = texelFetch(last, ivec2(gl_FragCoord.xy), "  \
    "0) + 1.0; }"

TEST(resolution_is_the_canvas_unless_given) {
    const char *text = "void main() { fragColor = vec4(iResolution, iAspect, 1); }";
    slope_pass *follows = make_pass(text, FLOATS(.width = -1)),
               *fixed = make_pass(text, FLOATS(3, 6));
    slope_pass *scaled = make_pass(text, FLOATS(.scale = 0.3));
    slope_pass_draw(follows, &frame);
    slope_pass_draw(fixed, &frame);
    slope_pass_draw(scaled, &frame);
    assert_pixel(follows, 0, 7, 3, 8, 4, 2, 1);
    assert_pixel(fixed, 0, 2, 5, 3, 6, 0.5f, 1);
    assert_pixel(scaled, 0, 0, 0, 3, 2, 1.5f, 1);
}

TEST(a_pass_comes_from_a_file) {
    FILE *file = fopen("from-file.frag", "w");
    assert_non_null(file);
    fputs("void main() { fragColor = vec4(1, 0, 1, 0); }", file);
    fclose(file);
    slope_pass *pass = slope_pass_from_file(engine, "from-file.frag", NULL);
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 1, 0, 1, 0);
    assert_null(slope_pass_from_file(engine, "absent.frag", NULL));
    expect_diagnostic("missing-file");
    assert_null(slope_pass_from_text(engine, "void main() { oops; }", NULL));
    expect_diagnostic("glsl");
}

TEST(eight_bits_clamp_and_floats_are_exact) {
    const char *text = "void main() { fragColor = vec4(-2.5, 0.2, 1000.125, 1); }";
    slope_pass *narrow = make_pass(text, NULL), *wide = make_pass(text, FLOATS(0));
    slope_pass_draw(narrow, &frame);
    slope_pass_draw(wide, &frame);
    assert_pixel(narrow, 0, 1, 1, 0, 51 / 255.0f, 1, 1);
    assert_pixel(wide, 0, 1, 1, -2.5f, 0.2f, 1000.125f, 1);
}

TEST(readback_runs_from_the_bottom_and_fails_before_a_draw) {
    slope_pass *pass =
        make_pass("void main() { fragColor = vec4(gl_FragCoord.xy - 0.5, 0, 1); }", FLOATS(3, 2));
    float all[3 * 2 * 4], mean[4];
    assert_false(slope_pass_read(pass, 0, all));
    assert_false(slope_pass_read_mean(pass, 0, mean));
    slope_pass_draw(pass, &frame);
    assert_true(slope_pass_read(pass, 0, all) && slope_pass_read_mean(pass, 0, mean));
    for (size_t i = 0; i < 6; i++)
        assert_true((size_t)all[i * 4] == i % 3 && (size_t)all[i * 4 + 1] == i / 3);
    assert_true(mean[0] == 1 && mean[1] == 0.5f && mean[3] == 1);
    assert_false(slope_pass_read_pixel(pass, 0, 3, 0, mean));
    assert_false(slope_pass_read(pass, 1, all));
}

TEST(a_large_mean_counts_every_row) {
    slope_pass *pass =
        make_pass("void main() { fragColor = vec4(gl_FragCoord.y > 400.0, 0, 0, 1); }",
                  &(slope_pass_desc){333, 500});
    float mean[4];
    slope_pass_draw(pass, &frame);
    assert_true(slope_pass_read_mean(pass, 0, mean) && mean[0] == 0.2f);
}

TEST(finite_finds_one_bad_texel_and_forgives_huge_ones) {
    slope_pass *pass =
        make_pass("uniform float bad; void main() { fragColor = vec4(gl_FragCoord.x < 1.0 && "
                  "gl_FragCoord.y < 1.0 ? bad : 3e38); }",
                  FLOATS(0));
    const double values[] = {-3e38, __builtin_inf(), __builtin_nan("")};
    for (int i = 0; i < 3; i++) {
        bool finite = i;
        slope_pass_set(pass, "bad", values[i]);
        slope_pass_draw(pass, &frame);
        assert_true(slope_pass_read_finite(pass, 0, &finite) && finite == !i);
    }
}

TEST(a_readback_that_does_not_wait_has_the_frame_it_began_on) {
    slope_pass *pass = make_pass("void main() { fragColor = vec4(iFrame); }", FLOATS(0));
    slope_readback *readback = slope_readback_create(engine);
    float texel[4] = {0};
    assert_false(slope_readback_finish(readback, texel));
    for (int i = 0; i < 3; i++) {
        slope_pass_draw(pass, &frame);
        assert_true(i != 1 ||
                    slope_readback_start(readback, pass, 0, (int[]){2, 2, 1, 1}, SLOPE_F32));
    }
    slope_engine_finish(engine);
    assert_true(slope_readback_ready(readback) && slope_readback_finish(readback, texel) &&
                texel[0] == 1);
    slope_readback_destroy(readback);
}

TEST(four_targets_and_no_more) {
    slope_pass *pass = make_pass("layout(location = 1) out vec4 b; layout(location = 3) out vec4 d;"
                                 "void main() { fragColor = vec4(1); b = vec4(2); d = vec4(4); }",
                                 FLOATS(.targets = 4));
    slope_pass_draw(pass, &frame);
    const float wanted[] = {1, 2, 0, 4};
    for (int i = 0; i < 4; i++)
        assert_pixel(pass, i, 0, 0, wanted[i], wanted[i], wanted[i], wanted[i]);
    assert_false(slope_pass_configure(pass, FLOATS(.targets = 5)));
    expect_diagnostic("bad-value");
    assert_int_equal(slope_pass_describe(pass).targets, 4);
}

TEST(a_discarded_texel_is_zero) {
    slope_pass *pass =
        make_pass("void main() { if (iFrame > 0) discard; fragColor = vec4(1); }", NULL);
    slope_pass_draw(pass, &frame);
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 0, 0, 0, 0);
}

TEST(uniforms_take_the_declared_type_and_unset_restores_the_initialiser) {
    slope_pass *pass =
        make_pass("uniform float f = 7.0; uniform uint u; uniform bool b; uniform mat2x3 m;"
                  "uniform int list[3] = int[](1, 2, 3);"
                  "void main() { fragColor = vec4(f, u == 4000000001u && b, m[1][0], list[0] + 10 "
                  "* list[2]); }",
                  FLOATS(0));
    assert_true(slope_pass_set(pass, "f", 0.5) && slope_pass_set(pass, "u", 4000000001.0) &&
                slope_pass_set(pass, "b", 1));
    assert_true(slope_pass_set_uniform(pass, "m", (double[]){1, 2, 3, 4, 5, 6}, 6));
    assert_true(slope_pass_set_uniform(pass, "list", (double[]){-5, 0}, 2));
    assert_true(slope_pass_set(pass, "absent", 1));
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 0.5f, 1, 4, 25);
    slope_pass_unset(pass, "f");
    assert_false(slope_pass_set(pass, "m", 1));
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 7, 1, 0, 25);
}

static slope_program *make_program(const char *text) {
    slope_source *source = slope_source_create(engine, &(slope_source_desc){.text = text}, NULL);
    slope_program *program = slope_program_create(engine, source, NULL);
    slope_source_release(source);
    return program;
}

TEST(passes_that_share_a_program_keep_their_own_values_across_a_swap) {
    slope_program *first = make_program("uniform float x; void main() { fragColor = vec4(x); }");
    slope_program *second =
        make_program("uniform float x; void main() { fragColor = vec4(-x, iFrame, 0, 0); }");
    slope_pass *a = slope_pass_create(engine, FLOATS(0)), *b = slope_pass_create(engine, FLOATS(0));
    slope_pass_set(a, "x", 3);
    slope_pass_set_program(a, first);
    slope_pass_set_program(b, first);
    slope_pass_draw(a, &frame);
    slope_pass_draw(b, &frame);
    assert_pixel(b, 0, 0, 0, 0, 0, 0, 0);
    slope_pass_set_program(a, second);
    slope_program_release(first);
    slope_program_release(second);
    slope_pass_draw(a, &frame);
    assert_pixel(a, 0, 0, 0, -3, 1, 0, 0);
}

static int read_next(void *user, double values[4]) {
    values[0] = *(double *)user + 1;
    return 1;
}

static void keep_red(void *user, slope_pass *pass, const slope_frame *now) {
    float texel[4];
    assert_ptr_equal(now, &frame);
    assert_true(slope_pass_read_pixel(pass, 0, 0, 0, texel));
    *(double *)user = texel[0];
}

TEST(a_bound_uniform_is_read_before_the_draw_and_the_updater_runs_after) {
    slope_pass *pass =
        make_pass("uniform float x; void main() { fragColor = vec4(2.0 * x); }", FLOATS(0));
    double value = 0;
    slope_pass_bind(pass, "x", read_next, &value);
    slope_pass_set_updater(pass, keep_red, &value);
    for (int i = 0; i < 3; i++)
        slope_pass_draw(pass, &frame);
    assert_true(value == 14);
}

TEST(only_a_change_causes_a_draw) {
    slope_pass *source = make_pass("uniform float x; void main() { fragColor = vec4(x); }", NULL);
    slope_pass *reader =
        make_pass("void main() { fragColor = texture(iChannel0, vec2(0)); }", NULL);
    slope_pass_set_input(reader, "iChannel0", &(slope_input){.pass = source});
    for (int i = 0; i < 4; i++) {
        slope_pass_set(source, "x", i >= 2);
        slope_frame_advance(&frame, 1);
        assert_int_equal(slope_pass_draw(source, &frame), i % 2 == 0);
        assert_int_equal(slope_pass_draw(reader, &frame), i % 2 == 0);
    }
    assert_int_equal(slope_pass_draws(reader), 4);
    assert_pixel(reader, 0, 0, 0, 1, 1, 1, 1);
}

TEST(composing_fits_blends_and_leaves_out_the_hidden) {
    slope_pass *passes[] = {
        make_pass("void main() { fragColor = vec4(1, 0, 0, 0); }",
                  &(slope_pass_desc){.width = 1, .height = 1}),
        make_pass("void main() { fragColor = vec4(0, 1, 0, 0.25); }",
                  FLOATS(.rect = {0, 0, 0.5, 0.5}, .blend = SLOPE_BLEND_ALPHA)),
        make_pass("void main() { fragColor = vec4(1); }", &(slope_pass_desc){.hidden = true}),
    };
    slope_pass *canvas = slope_pass_create(engine, FLOATS(0));
    for (int i = 0; i < 3; i++)
        slope_pass_draw(passes[i], &frame);
    slope_compose(engine, passes, 3, &frame, &(slope_canvas){canvas, .background = {0, 0, 1}});
    assert_pixel(canvas, 0, 1, 0, 0, 0, 1, 1);
    assert_pixel(canvas, 0, 2, 0, 1, 0, 0, 1);
    assert_pixel(canvas, 0, 3, 3, 0.75f, 0.25f, 0, 1);
    assert_pixel(canvas, 0, 6, 3, 0, 0, 1, 1);
    assert_pixel(passes[2], 0, 0, 0, 1, 1, 1, 1);
}

TEST(a_deferred_pass_draws_when_it_is_read) {
    slope_pass *pass =
        make_pass("void main() { fragColor = vec4(iTime); }", &(slope_pass_desc){.deferred = true});
    frame.time = 0.2;
    assert_true(slope_pass_draw(pass, &frame));
    frame.time = 1;
    assert_pixel(pass, 0, 0, 0, 0.2f, 0.2f, 0.2f, 0.2f);
}

TEST(saved_state_is_untouched_by_later_draws) {
    slope_pass *pass = make_pass(COUNTER, FLOATS(.steps = 3));
    slope_pass_set_self(pass, "last", 0);
    slope_pass_draw(pass, &frame);
    slope_state *saved = slope_pass_save(pass, true, NULL, 0);
    assert_int_equal(slope_state_bytes(saved), 8 * 4 * 16);
    for (int round = 0; round < 2; round++) {
        slope_pass_draw(pass, &frame);
        assert_pixel(pass, 0, 0, 0, 6, 6, 6, 6);
        assert_true(slope_pass_restore(pass, saved));
        slope_pass_reset(pass);
        assert_pixel(pass, 0, 0, 0, 0, 0, 0, 0);
        assert_true(slope_pass_restore(pass, saved));
        assert_int_equal(slope_pass_draws(pass), 3);
    }
    slope_pass_configure(pass, FLOATS(2, 2));
    assert_false(slope_pass_restore(pass, saved));
    slope_state_destroy(saved);
}

TEST(a_new_canvas_size_rescales_state_but_shadertoy_keeps_its_corner) {
    const char *body = "iFrame == 0 ? vec4(gl_FragCoord.x > 4.0) : texelFetch(iChannel0, "
                       "ivec2(gl_FragCoord.xy), 0); }";
    const char *heads[] = {"void main() { fragColor = ",
                           "void mainImage(out vec4 c, vec2 p) { c = "};
    for (int shadertoy = 0; shadertoy < 2; shadertoy++) {
        char text[256];
        snprintf(text, sizeof text, "%s%s", heads[shadertoy], body);
        slope_pass *pass = make_pass(text, FLOATS(.sampling = nearest));
        slope_pass_set_self(pass, "iChannel0", 0);
        slope_pass_draw(pass, &frame);
        slope_pass_draw(pass, &(slope_frame){.width = 16, .height = 8});
        float early = (float)shadertoy, late = 1 - early;
        assert_pixel(pass, 0, 5, 1, early, early, early, early);
        assert_pixel(pass, 0, 12, 6, late, late, late, late);
        assert_int_equal(slope_pass_draws(pass), 2);
    }
}

TEST(a_steady_frame_allocates_nothing_and_looks_up_no_name) {
    slope_pass *sim = make_pass(COUNTER, FLOATS(.hidden = true)),
               *canvas = slope_pass_create(engine, NULL);
    slope_pass *view = make_pass("uniform float x, y; void main() { fragColor = x * y * iTime * "
                                 "texture(iChannel0, vec2(0)) + "
                                 "texture(iChannel1, vec2(0)); }",
                                 NULL);
    double value = 0;
    float data[4] = {0}, mean[4];
    bool has_buffers = slope_engine_limits(engine)->buffer_bindings;
    slope_pass_set_self(sim, "last", 0);
    slope_pass_set_input(view, "iChannel0", &(slope_input){.pass = sim});
    slope_pass_bind(view, "x", read_next, &value);
    for (int i = 0; i < 6; i++) {
        if (i == 2) {
            assert_true(allocations > 0 && name_lookups > 0);
            allocations = name_lookups = 0;
        }
        slope_frame_advance(&frame, 1);
        slope_pass_set(view, "y", i);
        slope_pass_set_data(view, "iChannel1", data, 2, 2, 1, nearest);
        assert_true(!has_buffers || slope_pass_set_buffer(view, 0, data, sizeof data));
        slope_pass_draw(sim, &frame);
        slope_pass_draw(view, &frame);
        slope_compose(engine, (slope_pass *[]){sim, view}, 2, &frame,
                      &(slope_canvas){.pass = canvas});
        slope_pass_read_mean(canvas, 0, mean);
    }
    assert_int_equal(allocations, 0);
    assert_int_equal(name_lookups, 0);
}
