"""Includes, and sources in each dialect."""
import pytest
from pytest import approx

from support import render, shade, slope, write


def colours(sources, *words):
    """The bottom left texel of each source, on its second frame."""
    passes = [{"name": str(n), "shader": write(f"{n}.frag", source), "format": "rgba32f", "hidden": True,
               "after": "if frame == 1 then c = self:pixel(0, 0) print(c.r, c.g, c.b, c.a) end"} for n, source in enumerate(sources)]
    printed = slope("render", write("deck.json", {"size": [4, 2], "fps": 2, "passes": passes}), "--frames", 2, "-o", "a.png", *words).err
    return [[float(word) for word in line.split()] for line in printed.splitlines() if line[0] in "-0123456789" and ":" not in line]


def toy(body, top=""):
    return f"{top}\nvoid mainImage(out vec4 O, in vec2 U) {{\n{body}\n}}\n"


def all_give_seven(sources):
    assert dict(zip(sources, (colour[0] for colour in colours(sources)))) == dict.fromkeys(sources, 7)


def test_includes():
    write("near/a.glsl", '#include "b.glsl"'), write("near/b.glsl", "#define N 7"), write("b.glsl", "#define N 1")
    write("once.glsl", "#pragma once\nfloat f() { return 7.0; }")
    write("guarded.glsl", '#ifndef G\n#define G\n#include "guarded.glsl"\nfloat f() { return 7.0; }\n#endif')
    write("twice.glsl", "+ 3.5"), write("windows.glsl", "\ufeff// é\r\n#define N \\\r\n 7\r\n")
    all_give_seven([
        shade("N", '#include "near/a.glsl"'), shade("N", '  #  include "windows.glsl" // why'),
        shade("f()", '#include "once.glsl"\n#include "near/../once.glsl"'), shade("f()", '#include "guarded.glsl"\n' * 2),
        shade("f()", '#if 1 > 2\n#include "once.glsl"\n#endif\n#include "once.glsl"'),
        shade('\n#include "twice.glsl"\n#include "twice.glsl"\n'),
        shade("7", '/*\n#include "no"\n*/\n// #include "no"'), shade("7", '#if 0\n#include "no"\n#elif 2 < 1\n#include "no"\n#endif')])


def test_the_order_of_search():
    for folder, number in ((".", 1), ("first", 2), ("second", 3)):
        write(f"{folder}/sdf.glsl", f"#define N {number}")
    sources = [shade("N", '#include "sdf.glsl"'), shade("N", "#include <sdf.glsl>"), shade("cabs(vec2(3, 4))", '#include "complex.glsl"')]
    assert [colour[0] for colour in colours(sources, "-I", "first", "-I", "second")] == [1, 2, 5]


def test_each_dialect_has_its_built_ins():
    shader = "void main() { OUT = vec4(TIME, SIZE.xy, 1); }"
    dialects = [
        ("uniform float iTime; uniform vec3 iResolution;", "fragColor iTime iResolution"),
        ("#version 330\nuniform float iTime; uniform ivec2 iResolution; out vec4 c;", "c iTime iResolution"),
        ("#version 460 core\nuniform float iTime; uniform vec2 iResolution; out vec4 c;", "c iTime iResolution"),
        ("#ifdef GL_ES\nprecision mediump float;\n#endif\nuniform float u_time; uniform vec2 u_resolution; varying vec2 v_texcoord;",
         "gl_FragColor u_time u_resolution"),
        ("#version 120\nuniform float u_time; uniform vec2 u_resolution;", "gl_FragData[0] u_time u_resolution"),
        ("#version 300 es\nprecision highp float; uniform float u_time; uniform vec2 u_resolution; out vec4 c;", "c u_time u_resolution"),
        ("#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution; layout(location = 0) out vec4 out_color;",
         "out_color fGlobalTime v2Resolution")]
    sources = [f"{top}\n" + shader.replace("OUT", names.split()[0]).replace("TIME", names.split()[1]).replace("SIZE", names.split()[2])
               for top, names in dialects]
    assert colours(sources + [toy("O = vec4(iTime, iResolution);")]) == [[0.5, 4, 2, 1]] * 8


def test_bonzomatic_has_its_last_frame_and_silence():
    write("a.glsl", """#version 410 core
        uniform float fGlobalTime; uniform sampler1D texFFT; uniform sampler2D texPreviousFrame; out vec4 out_color;
        float half(float cast) { return cast / 2; }
        float one() { return 1; }
        void main() { out_color = texture2D(texPreviousFrame, vec2(0.5)) + half(0.4) * one() + texture(texFFT, 0.1).r; }""")
    assert render("a.glsl", "--size", "2x2", "--frames", 3)[0, 0, 0] == approx(0.6)


def test_a_user_may_take_a_built_ins_name():
    all_give_seven([shade("iStep", "const float iStep = 7.0;"), shade("iAspect()", "float iAspect() { return 7.0; }"),
                    "uniform sampler2D texture;\nvoid main() { gl_FragColor = texture2D(texture, vec2(0)).aaaa * 7.0; }"])


def test_shadertoy_variables_start_at_zero():
    # Mesa takes an undefined value for whatever suits it, and here that is the other branch's.
    unset = "if (U.x > 2.0) {0} = 5.0; O.r = {0} + 7.0;"
    all_give_seven([
        toy("O += 7.0;"), toy("float a = 1.0, b, c;" + unset.format("b")), toy(unset.format("g.y"), "highp vec2 g;"),
        toy("float a[3];" + unset.format("a[1]")), toy(unset.format("g[1]"), "float g[2];"),
        toy("S s;" + unset.format("s.v.y"), "struct S { int i; vec2 v; };"), toy("V v;" + unset.format("v.x"), "#define V vec3"),
        toy("for (float i; i < 7.0; i++) O.r++;"), toy("float a; f(a, U); O.r = a + 7.0;", "void f(out float a, vec2 U) { if (U.x > 2.0) a = 5.0; }"),
        toy("BEGIN float b;" + unset.format("b") + "}", "#define BEGIN {"),
        toy("BEGIN" + unset.replace("if", " if").format("b"), "#define BEGIN float b; O.g = 1.0;"),
        toy("O.r = S(7.0).a;", "#define MEMBERS float a;\nstruct S { MEMBERS };"),
        toy("T t = T(7.0); O.r = t.a;", "#define RECORD struct\nRECORD T { float a; };")])


def test_what_a_browser_accepts():
    all_give_seven([
        toy("float packed = 1.0, sample = 2.0, filter = 4.0; O.r = packed + sample + filter;"),
        toy("O.r = sample(7.0);", "#define sample(x) x"), toy("O.r = noise3(7.0);", "float noise3(float x) { return x; }"),
        toy("O.r = 6.0-N;", "#define N -1.0"), toy("O.r = 7.0;", "#pragma optimize(off);"),
        toy("O.r = N;", "#if defined(GL_ES) && __VERSION__ == 300 && HW_PERFORMANCE\n#define N 7.0\n#endif"),
        toy("float F = 3.0; O.r = F(F) + (F);", "#define F(x) (x + 1.0)"),
        toy("O.r = y(6.0) + abs(O.y);", "#define y(x) (x + 1.0)"),
        toy("O.r = unpackHalf2x16(packHalf2x16(vec2(7))).x;"),
        toy("O.r = round(1.0);", "float round(float x) { return 7.0; }"),
        toy("st_assert(iSampleRate == 44100.0); O.r = 7.0 + iChannelTime[3];"),
        "#define mainImage(O, U) O.r = 7.0"])


@pytest.mark.parametrize("hidden, alpha", [(False, 1), (True, 0.25)])
def test_only_a_shown_shadertoy_pass_is_opaque(hidden, alpha):
    deck = {"passes": [{"name": "p", "source": toy("O = vec4(0.25);"), "size": [1, 1], "format": "rgba32f", "hidden": hidden}]}
    assert render(deck, "--pass", "p")[0, 0, 3] == alpha


def test_a_conditional_inside_a_directive_is_only_an_error():
    assert "[glsl]" in slope("check", write("a.frag", "#if A #endif" + shade("1")), status=1).err
