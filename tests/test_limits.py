"""Each limit refuses, under a cap on memory, and what is large but within them passes."""
import os
import resource
import struct

import pytest

from support import PLAIN, diagnostics, image, one_pass, png, shade, texel, write


def capped(*words):
    return diagnostics(*words, status=1, program=PLAIN, env={"LP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"},
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)))


def includes(count, text):
    for n in range(count):
        write(f"{n}.glsl", text.replace("_N", str(n)).replace("NEXT", f'#include "{n + 1}.glsl"\n'))
    write(f"{count}.glsl", "#define END")
    return one_pass("1", '#include "0.glsl"')


def reading(name, content=None):
    os.mkfifo(name) if content is None else write(name, content)
    return one_pass("1", textures={"iChannel0": name})


def npy_header(shape):
    text = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


@pytest.mark.parametrize("make, words", [
    (lambda: " " * (16 << 20) + "{}", "16 MiB"),
    (lambda: "[" * 100000, "nested"),
    (lambda: {"passes": [{"name": str(n), "source": shade("1")} for n in range(257)]}, "256"),
    (lambda: includes(40, "NEXT"), "32 deep"),
    (lambda: includes(30, "NEXT NEXT"), "8 MiB"),
    (lambda: one_pass("1", size=[100000, 1]), "texture size"),
    (lambda: one_pass("1", size=[16000, 16000], targets=2), "4096 MiB"),
    (lambda: one_pass("1", textures={"iChannel0": {"expr": "1", "size": [16384, 16384]}}), "4096 MiB"),
    (lambda: reading("a.png", png(20000, 10)), "limit"),
    (lambda: reading("a.png", png(60000, 60000)), "limit"),
    (lambda: reading("a.npy", npy_header((16000, 16000, 4))), "short"),
    (lambda: reading("fifo"), "regular"),
    (lambda: os.mkfifo("fifo") or one_pass("1", '#include "fifo"'), "regular"),
    (lambda: one_pass("1", deck={"script": "/dev/zero"}), "regular"),
    (lambda: one_pass("1", after="while true do pcall(function() while true do end end) end"), "one second"),
    (lambda: one_pass("1", after="('a'):rep(99):find(('a*'):rep(20) .. 'b')"), "one second"),
    (lambda: one_pass("1", after="s = 'x' while true do s = s .. s end"), "256 MiB"),
    (lambda: one_pass("1", after="t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e6) end) end"), "limit of"),
    (lambda: one_pass("1", after="function f() return 1 + f() end f()"), "overflow"),
])
def test_refused(make, words):
    found, = capped(write("deck.json", make()))
    assert words in found["message"]


def test_max_memory_counts_a_shared_image_once():
    image("a.png", "red", (1024, 768))
    deck = {"size": [4, 4], "passes": [{"name": name, "source": shade("1"), "textures": {"iChannel0": "a.png"}} for name in "ab"]}
    assert diagnostics(write("deck.json", deck), "--max-memory", "4M") == []
    assert diagnostics("deck.json", "--max-memory", "2M")[0]["code"] == "limit"


def test_200_passes():
    passes = [{"name": f"p{n}" if n < 199 else "p", "size": [1, 1], "format": "rgba32f",
               "source": shade("texture(iChannel0, vec2(0)).r + 1.0"), "textures": {"iChannel0": {"pass": f"p{n - 1}"}} if n else {}}
              for n in range(200)]
    assert texel({"passes": passes})[0] == 200


def test_a_million_inline_floats():
    data = {"data": list(range(10 ** 6)), "size": [1000, 1000]}
    assert texel(one_pass("texelFetch(iChannel0, ivec2(998, 999), 0)", textures={"iChannel0": data}))[0] == 999998


def test_guarded_includes_that_branch_cost_nothing():
    assert diagnostics(write("deck.json", includes(30, "#ifndef G_N\n#define G_N\nNEXT NEXT #endif"))) == []
