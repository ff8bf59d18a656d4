"""What each part of a deck draws."""
import math

import numpy as np
import pytest
from pytest import approx

from support import diagnostics, one_pass, picture, render, shade, slope, texel, write

LAST = "uniform sampler2D last;"
PREVIOUS = "texelFetch(last, ivec2(gl_FragCoord.xy), 0)"
SELF = {"last": {"self": True}}


def test_png_is_top_first_and_npy_bottom_first():
    write("a.frag", shade("gl_FragCoord.y < 1.0, 0.2, gl_FragCoord.x > 2.0, 0"))
    slope("render", "a.frag", "-o", "a.png", "--size", "3x2")
    assert picture("a.png").tolist() == [[[0, 51, 0]] * 2 + [[0, 51, 255]], [[255, 51, 0]] * 2 + [[255, 51, 255]]]
    exact = render("a.frag", "--size", "3x2")
    assert exact.dtype == np.float32 and exact.shape == (2, 3, 4)
    assert exact[0, 0].tolist() == [1, np.float32(0.2), 0, 1]


def test_a_pass_is_written_with_its_alpha_at_its_own_size():
    deck = one_pass("0", "layout(location = 1) out vec4 b;", targets=2, size=[3, 5], hidden=True)
    deck["passes"][0]["source"] = deck["passes"][0]["source"].replace("}", "b = vec4(1, 0, 0, 0.2); }")
    slope("render", write("deck.json", deck), "--pass", "p:1", "-o", "b.png")
    assert picture("b.png").shape == (5, 3, 4) and picture("b.png")[0, 0].tolist() == [255, 0, 0, 51]


@pytest.mark.parametrize("deck, words, rate", [({}, [], 60), ({"fps": 25}, [], 25), ({"fps": 25}, ["--fps", 8], 8)])
def test_the_clock(deck, words, rate):
    seen = texel(one_pass("iTime, iTimeDelta, iFrameRate, iFrame", deck=deck), "--skip", 3, "--frames", 2, *words)
    assert seen == approx([4 / rate, 1 / rate, rate, 4])


def test_the_date_is_fixed():
    assert texel(one_pass("iDate")) == [2000, 0, 1, 0]


def test_steps_count_as_draws_and_hooks_run_once():
    deck = one_pass(f"{PREVIOUS}.r + float(iStep), iFrame, iSteps, hooks", LAST + "uniform float hooks;", {"vars": {"n": 0}},
                    steps=4, textures=SELF, before="n = n + 1", uniforms={"hooks": {"expr": "n"}})
    assert texel(deck, "--frames", 3) == [18, 11, 4, 3]


def test_a_pass_that_reads_itself_is_float_by_default():
    deck = {"passes": [{"name": "p", "size": [1, 1], "source": shade(PREVIOUS + " + 100.0", LAST),
                        "textures": {"last": {"pass": "p"}}}]}
    assert texel(deck, "--frames", 3) == [300] * 4


@pytest.mark.parametrize("format, wanted", [("rgba8", [0, 0.2, 1, 1]), ("rgba16f", [-1, 0.2, 60, 1]), ("rgba32f", [-1, 0.2, 60, 1])])
def test_a_long_shader_writes_as_a_short_one_does(format, wanted):
    count = " + ".join(f"step(sin(iTime + {n}.0), iResolution.x)" for n in range(60))
    assert texel(one_pass(f"-1, 0.2, {count}, 1", format=format), "--frames", 2) == approx(wanted, abs=1e-3)


def test_half_floats():
    assert texel(one_pass("2049.0, -0.5, 0, 1", format="rgba16f")) == [2048, -0.5, 0, 1]


@pytest.mark.parametrize("keys, size", [({"scale": 0.1}, [3, 2]), ({"size": [0, 7]}, [30, 7]), ({"size": [-1, -1]}, [30, 11]),
                                        ({"rect": [0, 0, 0.5, 0.5]}, [30, 11])])
def test_sizes(keys, size):
    assert texel(one_pass("iResolution, 0, 0", **keys), "--size", "30x11")[:2] == size


def test_rects_blends_and_the_background():
    exact = render({"size": [8, 4], "background": "#0000ff", "passes": [
        {"source": shade("1, 0, 0, 0"), "size": [1, 1], "rect": [0, 0, 1, 0.5]},
        {"source": shade("0, 1, 0, 0.5"), "format": "rgba32f", "rect": [0.5, 0, 0.5, 0.5], "blend": "add"}]})
    wanted = np.tile(np.float32([0, 0, 1, 1]), (4, 8, 1))
    wanted[2:, 3:5] = [1, 0, 0, 1]
    wanted[2:, 4:, 1] = 0.5
    assert (exact == wanted).all()


def test_every_form_of_uniform():
    top = "uniform bool b; uniform vec3 c; uniform vec4 d, e; uniform mat2 m; uniform ivec2 list[2]; struct L { float f; }; uniform L l;"
    deck = one_pass("float(b) + l.f, c.g + d.a + e.a, m[1][0], list[1].x", top, uniforms={
        "b": True, "c": "#003300", "d": "#00000066", "e": {"value": "#000"}, "m": [[1, 2], [3, 4]],
        "list": [[5, 6], [-7, 8]], "l.f": {"value": 2, "min": 0, "max": 1}})
    assert texel(deck) == approx([3, 1.6, 3, -7])
    assert diagnostics("deck.json") == []


def test_which_uniform_wins():
    deck = one_pass("a, b, c, d", "uniform float a, b, c, d;", {
        "uniforms": dict.fromkeys("abcd", 1),
        "slides": [{"uniforms": {"c": 3, "d": 3}, "passes": [{"pass": "p", "uniforms": {"d": 4}}]}]},
        uniforms=dict.fromkeys("bcd", 2))
    assert texel(deck) == [1, 2, 3, 4]
    assert texel(deck, "--set", "p.c=7", "--set", "d=.5", "--set", "p.a=-1") == [-1, 2, 7, 0.5]


def test_set_reaches_vars_and_a_bare_shader():
    deck = one_pass("x", "uniform vec4 x;", {"vars": {"n": 1, "word": "a"}}, uniforms={"x": {"expr": "n, #word, 0, 0"}})
    assert texel(deck, "--set", "n=5", "--set", "word=it's")[:2] == [5, 4]
    write("p.frag", shade("tint, 1", "uniform vec3 tint;"))
    assert texel("p.frag", "--set", "tint=0,1,0") == texel("p.frag", "--set", "tint=#00ff00") == [0, 1, 0, 1]


def test_defines_keep_their_spelling():
    write("deck.json", '{"passes": [{"name": "p", "format": "rgba32f", "defines": {"F": 1.0, "I": 1, "ON": true, "V": "vec2(3)"},'
                       '"source": "void main() { fragColor = vec4(F / 2, I / 2, ON, V.x); }"}]}')
    assert texel("deck.json", "--size", "1x1") == [0.5, 0, 1, 3]


def test_data_expr_and_depth_textures():
    top = "uniform sampler2D d, e; uniform vec2 e_size;"
    deck = one_pass("texelFetch(d, ivec2(0, 1), 0).g, texelFetch(e, ivec2(3, 1), 0).rg, e_size.x + texture(iSceneDepth, vec2(0)).r",
                    top, {"vars": {"gain": 10}, "depth": {"data": [0.5], "size": [1, 1]}}, textures={
                        "d": {"data": [1, 2, 3, 4], "size": [1, 2], "components": 2},
                        "e": {"expr": "u + v, gain * x + y", "size": [4, 2]}})
    assert texel(deck) == [4, 0.875 + 0.75, 31, 4.5]


def test_the_mouse_is_in_the_passes_own_pixels():
    def seen(expression, frames):
        deck = one_pass(expression, size=[10, 10], rect=[0.5, 0, 0.5, 1], hidden=True, deck={"size": [200, 100]})
        return texel(deck, "--input", "input.json", "--frames", frames)

    write("input.json", [{"frame": 1, "mouse": [110, 20, False]}, {"frame": 2, "mouse": [120, 30, True]},
                         {"frame": 3, "mouse": [150, 50, True]}, {"frame": 4, "mouse": [50, 90, False]}])
    assert [seen("iMouse", n) for n in (2, 3, 4, 5)] == [[0, 0, 0, 0], [2, 3, 2, 3], [5, 5, 2, -3], [5, 5, -2, -3]]
    assert seen("iMouseNorm, iMouseDelta", 4) == [0.5, 0.5, 3, 2]
    assert [seen("iHovered", n)[0] for n in (1, 2, 5)] == [0, 1, 0]


@pytest.mark.parametrize("reset, wanted", [([], 6), (["uniforms"], 4), ("slide", 1), (["shader"], 1)])
def test_what_resets_a_pass(reset, wanted):
    write("next.frag", shade(PREVIOUS + " + 1.0 + 0.0", LAST + "uniform float x;"))
    write("input.json", [{"frame": 2, "set": {"x": 1}}, {"frame": 4, "slide": 2}, {"frame": 5, "slide": 3}])
    deck = one_pass(PREVIOUS + " + 1.0", LAST + "uniform float x;", textures=SELF, reset=reset, uniforms={"x": 0},
                    deck={"slides": [{}, {}, {"passes": [{"pass": "p", "shader": "next.frag"}]}]})
    assert texel(deck, "--frames", 6, "--input", "input.json")[0] == wanted


def test_slides_keep_state_and_prepared_shaders_hold():
    write("ten.frag", shade(f"{PREVIOUS}.r + 10.0, iSlide, iSlideTime, iFrame", LAST))
    deck = one_pass(PREVIOUS + " + 1.0", LAST, textures=SELF, deck={"fps": 1, "slides": [
        {"name": "a"}, {"passes": []}, {"passes": [{"pass": "p", "shader": "ten.frag"}]}, {"name": "d", "passes": ["p"]},
        {"passes": [{"pass": "p", "reset": True}]}]})
    write("input.json", [{"frame": 2, "slide": 2}, {"frame": 4, "slide": "d"}, {"frame": 7, "slide": 5}])
    assert texel(deck, "--frames", 7, "--input", "input.json") == [32, 3, 2, 4]
    assert texel(deck, "--frames", 8, "--input", "input.json") == [10, 4, 0, 0]


@pytest.mark.buffers
def test_buffers_from_data_files_and_shares():
    write("raw.bin", np.float32([1.5, 2.5]).tobytes())
    block = "layout(std430, binding = {0}) buffer B{0} {{ {1} b{0}[]; }};"
    deck = {"size": [2, 2], "passes": [
        {"name": "a", "hidden": True, "source": shade("atomicAdd(b2[0], 1u)", block.format(2, "uint")),
         "buffers": {"0": {"data": [7, -8], "type": "int"}, "1": {"file": "raw.bin"}, "2": {"bytes": 4, "clear": 10}}},
        {"name": "p", "format": "rgba32f", "buffers": {"0": {"share": "a"}, "1": {"share": "a"}, "5": {"share": "a", "binding": 2}},
         "source": shade("b0[1], b1[1], b5[0], 0", block.format(0, "int") + block.format(1, "float") + block.format(5, "uint"))}]}
    assert texel(deck, "--frames", 3) == [-8, 2.5, 14, 0]


@pytest.mark.buffers
def test_compute_groups_and_attachments():
    write("p.comp", """layout(local_size_x = 2) in;
        layout(rgba16f, binding = 1) writeonly uniform image2D second;
        uniform sampler2D d;
        void main() { imageStore(second, ivec2(gl_GlobalInvocationID.xy), vec4(texelFetch(d, ivec2(0), 0).r)); }""")
    exact = render({"passes": [{"shader": "p.comp", "size": [8, 2], "format": "rgba16f", "targets": 2, "groups": [3],
                                "textures": {"d": {"data": [5], "size": [1, 1]}}}]}, "--pass", "p:1")
    assert exact[..., 0].tolist() == [[5] * 6 + [0] * 2, [0] * 8]


def test_paths_are_relative_to_the_deck():
    write("my talk/é/p.frag", shade("ONE + TWO", '#include "near.glsl"\n#include <far.glsl>'))
    write("my talk/é/near.glsl", "#define ONE 0.2")
    write("my talk/lib/far.glsl", "#define TWO 0.4")
    write("my talk/deck.json", {"include": ["lib"], "passes": [{"shader": "é/p.frag", "size": [1, 1]}]})
    assert texel("my talk") == approx([0.6] * 4)


def test_a_deck_as_people_type_it():
    write("deck.json", '\ufeff// top\r\n{ /* "x": */ "Size": [2, 2,],\r\n "PASSES": [ { "Name": "p", "Format": "RGBA32F", // why\r\n'
                       '"source": ["\ufeff// é // /*", "uniform float k;", "void main() { fragColor = vec4(k); }",],'
                       '"Uniforms": { "k": { "VALUE": 3, }, }, }, ],\u00a0"title": "a // b, ]" }\r\n')
    assert texel("deck.json") == [3] * 4


class TestScripts:
    def test_order_and_clock(self):
        deck = {"fps": 2, "size": [1, 1], "passes": [
            {"name": "a", "source": shade("iTime"), "format": "rgba32f", "before": "print('before', frame, self:mean().r)",
             "after": "print('after', time, dt, slide, self:pixel(0, 0).r)"},
            {"name": "b", "source": shade("x", "uniform float x;"), "before": "n = frame",
             "uniforms": {"x": {"expr": ["print('expr', n, passes.a:mean().g)", "return 0"]}}}]}
        assert slope("render", write("deck.json", deck), "-o", "o.png", "--frames", 2).err.splitlines() == [
            "before 0 0", "after 0 0.5 0 0", "expr 0 0", "before 1 0", "after 0.5 0.5 0 0.5", "expr 1 0.5"]

    def test_set_texture_and_reset(self):
        write("s.lua", "function twice(x) return 2 * x end\npasses.p:set('a', twice(gain), 1)")
        deck = one_pass("a.x, texelFetch(t, ivec2(1, 0), 0).g, iFrame, k", "uniform vec2 a; uniform sampler2D t; uniform float k;",
                        {"script": "s.lua", "uniforms": {"gain": 4, "k": {"expr": "frame + 1"}}}, uniforms={"a": [0, 0]},
                        before="self:texture('t', {0, 0, 0, k}, 2, 1, 2) if frame == 3 then self:reset() end")
        assert texel(deck, "--frames", 5) == [8, 5, 1, 5]
        assert diagnostics("deck.json") == []

    @pytest.mark.buffers
    def test_read_write_and_clear(self):
        deck = one_pass("0", buffers={"0": {"bytes": 12}}, after=[
            "self:write(0, 'int', {-1, 2})", "print(self:read(0, 'uint'), self:read(0, 'int', 0, 3))",
            "self:clear(0, 1.5) print(self:read(0, 'float', 2))", "self:clear(0, 7) print(self:read(0, 'uint', 1))"])
        assert slope("check", write("deck.json", deck)).err.splitlines() == ["4294967295 {-1, 2, 0}", "1.5", "7"]

    def test_no_way_out(self):
        names = "io os require load dofile loadfile debug package coroutine collectgarbage getmetatable string.dump"
        deck = one_pass("0", after=f"print({names.replace(' ', ', ')})")
        assert slope("check", write("deck.json", deck)).err.split() == ["nil"] * 12

    def test_the_same_on_every_run(self):
        deck = one_pass("0", deck={"vars": {"t": dict.fromkeys("qwertyuiop", 1)}},
                        after="s = '' for k in pairs(t) do s = s .. k end print(s, random(), sin(pi / 6))")
        first, second = (slope("check", write("deck.json", deck)).err.split() for _ in range(2))
        assert first == second and first[0] == "eiopqrtuwy" and float(first[2]) == approx(math.sin(math.pi / 6))
