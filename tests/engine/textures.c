// Named inputs.
#include "harness.h"

#include <stdio.h>

#define SHOW "uniform sampler2D map; uniform vec2 at; void main() { fragColor = texture(map, at); }"

static void draw_at(slope_pass *pass, double u, double v) {
    slope_pass_set_uniform(pass, "at", (double[]){u, v}, 2);
    slope_pass_draw(pass, &frame);
}

static unsigned name_of(const slope_pass *pass, const char *name) {
    return slope_texture_gl(slope_pass_input(pass, name)->texture);
}

TEST(an_image_is_upright_and_loaded_once) {
    slope_pass *pass = make_pass(SHOW, NULL);
    assert_true(slope_pass_set_image(pass, "map", write_image("once.ppm"), nearest));
    unsigned name = name_of(pass, "map");
    remove("once.ppm");
    assert_true(slope_pass_set_image(pass, "map", "once.ppm", nearest));
    assert_int_equal(name_of(pass, "map"), name);
    assert_false(slope_pass_set_image(pass, "map", "other.ppm", nearest));
    expect_diagnostic("missing-file");
    draw_at(pass, 0.5, 0.9);
    assert_pixel(pass, 0, 0, 0, 1, 0, 0, 1);
}

TEST(data_has_one_to_four_components_and_is_updated_in_place) {
    slope_pass *pass = make_pass(SHOW, FLOATS(0));
    float data[3 * 2 * 4];
    for (int components = 1; components <= 4; components++) {
        unsigned name = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 24; i++)
                data[i] = (float)(i + 100 * round);
            assert_true(slope_pass_set_data(pass, "map", data, 3, 2, components, nearest));
            assert_true(!round || name == name_of(pass, "map"));
            name = name_of(pass, "map");
            draw_at(pass, 0.5, 0.75);
            float first = (float)(4 * components + 100 * round);
            assert_pixel(pass, 0, 0, 0, first, components > 1 ? first + 1 : 0,
                         components > 2 ? first + 2 : 0, components > 3 ? first + 3 : 1);
        }
    }
    assert_false(slope_pass_set_data(pass, "map", data, 1, 1, 5, nearest));
    expect_diagnostic("bad-value");
}

TEST(a_reader_takes_the_sources_sampling_unless_it_has_its_own) {
    slope_pass *source = make_pass("void main() { fragColor = vec4(gl_FragCoord.x - 0.5); }",
                                   FLOATS(2, 1, .sampling = {SLOPE_NEAREST, SLOPE_REPEAT}));
    slope_pass *reader = make_pass(SHOW, FLOATS(0));
    const struct {
        slope_sampling sampling;
        double u;
        float wanted;
    } cases[] = {{{0}, 0.45, 0},
                 {{0}, 1.25, 0},
                 {{SLOPE_LINEAR}, 0.5, 0.5f},
                 {{.wrap = SLOPE_CLAMP}, 1.25, 1},
                 {{.wrap = SLOPE_MIRROR}, 1.75, 0}};
    slope_pass_draw(source, &frame);
    for (int i = 0; i < 5; i++) {
        float wanted = cases[i].wanted;
        slope_pass_set_input(reader, "map",
                             &(slope_input){.pass = source, .sampling = cases[i].sampling});
        draw_at(reader, cases[i].u, 0.5);
        assert_pixel(reader, 0, 0, 0, wanted, wanted, wanted, wanted);
    }
}

TEST(mipmaps_follow_their_source) {
    slope_pass *source = make_pass(
        "void main() { fragColor = vec4(gl_FragCoord.x < 1.0 ? iFrame : 0); }", FLOATS(4, 4));
    slope_pass *reader =
        make_pass("void main() { fragColor = textureLod(iChannel0, vec2(0.5), 9.0); }", FLOATS(0));
    slope_pass_set_input(reader, "iChannel0",
                         &(slope_input){.pass = source, .sampling = {SLOPE_MIPMAP}});
    for (int i = 0; i < 3; i++) {
        slope_pass_draw(source, &frame);
        slope_pass_draw(reader, &frame);
        assert_pixel(reader, 0, 0, 0, (float)i / 4, (float)i / 4, (float)i / 4, (float)i / 4);
    }
}

TEST(a_later_pass_is_read_a_frame_late_and_zero_at_first) {
    slope_pass *late =
        make_pass("layout(location = 1) out vec4 second; void main() { fragColor = vec4(0); "
                  "second = vec4(iFrame + 1); }",
                  FLOATS(.targets = 2));
    slope_pass *reader = make_pass(SHOW, FLOATS(0));
    slope_pass_set_input(reader, "map", &(slope_input){.pass = late, .attachment = 1});
    for (int i = 0; i < 3; i++) {
        slope_pass_draw(reader, &frame);
        slope_pass_draw(late, &frame);
        assert_pixel(reader, 0, 0, 0, (float)i, (float)i, (float)i, (float)i);
    }
    slope_pass_destroy(late);
    slope_pass_draw(reader, &frame);
    assert_pixel(reader, 0, 0, 0, 0, 0, 0, 1);
}

TEST(each_attachment_has_its_own_previous_frame) {
    slope_pass *pass = make_pass("uniform sampler2D a, b; layout(location = 1) out vec4 next;"
                                 "void main() { fragColor = texture(b, vec2(0)); next = texture(a, "
                                 "vec2(0)) + fragColor + 1.0; }",
                                 FLOATS(.targets = 2));
    slope_pass_set_self(pass, "a", 0);
    slope_pass_set_self(pass, "b", 1);
    for (int i = 0; i < 5; i++)
        slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 7, 7, 7, 7); // 1, 2, 4, 7, 12
    assert_pixel(pass, 1, 0, 0, 12, 12, 12, 12);
}

TEST(sizes_are_fed_by_name_and_by_channel) {
    slope_pass *other = slope_pass_create(engine, &(slope_pass_desc){.width = 5, .height = 7});
    slope_pass *pass = make_pass("uniform ivec2 map_size; void main() { fragColor = "
                                 "vec4(map_size.y, iChannelResolution[2]); }",
                                 FLOATS(0));
    slope_pass_set_data(pass, "map", (float[6]){0}, 2, 3, 1, nearest);
    slope_pass_set_input(pass, "iChannel2", &(slope_input){.pass = other});
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, 3, 5, 7, 1);
}

TEST(a_cleared_sampler_reads_black_and_never_another_texture) {
    slope_pass *other = make_pass(SHOW, NULL), *pass = make_pass(SHOW, NULL);
    const float white[] = {1, 1, 1, 1};
    slope_pass_set_data(other, "map", white, 1, 1, 4, nearest);
    for (int all = 0; all < 2; all++) {
        slope_pass_set_data(pass, "map", white, 1, 1, 4, nearest);
        unsigned name = name_of(pass, "map");
        if (all)
            slope_pass_clear_textures(pass);
        else
            slope_pass_clear_texture(pass, "map");
        assert_false(gl_has_texture(name));
        draw_at(other, all, 0);
        slope_pass_draw(pass, &frame);
        assert_pixel(pass, 0, 0, 0, 0, 0, 0, 1);
    }
}

TEST(retain_drops_only_unlisted_files) {
    slope_pass *pass = make_pass(SHOW, NULL);
    slope_pass_set_image(pass, "kept", write_image("retain.ppm"), nearest);
    slope_pass_set_image(pass, "unlisted", "retain.ppm", nearest);
    slope_pass_set_data(pass, "data", (float[]){1}, 1, 1, 1, nearest);
    slope_pass_set_self(pass, "self", 0);
    unsigned kept = name_of(pass, "kept"), unlisted = name_of(pass, "unlisted");
    slope_pass_retain_textures(pass, (const char *[]){"kept", "absent"}, 2);
    assert_true(name_of(pass, "kept") == kept && gl_has_texture(kept));
    assert_true(!slope_pass_input(pass, "unlisted") && !gl_has_texture(unlisted));
    assert_true(slope_pass_input(pass, "data") && slope_pass_input(pass, "self"));
}

TEST(every_unit_but_the_depths_can_be_filled) {
    int most = slope_engine_limits(engine)->textures;
    char text[8192], name[16];
    int length = snprintf(
        text, sizeof text,
        "uniform sampler2D t[%d]; void main() { fragColor = texture(iSceneDepth, vec2(0))", most);
    for (int i = 0; i < most; i++)
        length += snprintf(text + length, sizeof text - length, " + texture(t[%d], vec2(0))", i);
    snprintf(text + length, sizeof text - length, "; }");
    slope_pass *pass = make_pass(text, FLOATS(0));
    for (int i = 0; i <= most; i++) {
        snprintf(name, sizeof name, "t[%d]", i);
        assert_int_equal(slope_pass_set_data(pass, name, (float[]){(float)i}, 1, 1, 1, nearest),
                         i < most);
    }
    expect_diagnostic("too-many-textures");
    slope_texture_desc desc = {
        .width = 1, .height = 1, .components = 2, .sample = SLOPE_F32, .data = {(float[]){0, 9}}};
    slope_texture *depth = slope_texture_create(engine, &desc, NULL);
    slope_engine_set_depth(engine, &(slope_input){.texture = depth});
    slope_texture_release(depth);
    slope_pass_draw(pass, &frame);
    assert_pixel(pass, 0, 0, 0, (float)(most * (most - 1)) / 2, 9, 0, (float)most + 1);
}
