"""The C tests, and the C API beside the deck."""
import json
import re
import shutil

import numpy as np
import pytest

from support import GL33, ROOT, slope, write


@pytest.mark.parametrize("name, env", [("engine-tests", {}), ("engine-tests", GL33), ("unit-tests", {})])
def test_c_tests(name, env):
    assert "PASSED" in slope(program=ROOT / "build/sanitized" / name, env=env).err


@pytest.mark.buffers
def test_c_and_the_deck_give_the_same_grid():
    shutil.copytree(ROOT / "decks/orbits", ".", dirs_exist_ok=True)
    peak, *grid = slope(program=ROOT / "build/sanitized/orbits").out.split()
    deck = json.loads(re.sub(r"//.*", "", open("deck.json").read()))
    deck["passes"][1]["after"].insert(1, "if frame == 19 then print(('%.9f'):format(peak), "
                                         "table.concat(self:read(0, 'uint', 0, 384 * 384), ' ')) end")
    printed = slope("render", write("deck.json", deck), "--frames", 20, "-o", "out.png").err.split()
    assert printed == [peak, *grid]
    # Nearly all of the 65,536 stars are on the grid, and each gives just under 256.
    assert 0.97 < np.array(grid, int).sum() / (65536 * 256) <= 1


@pytest.mark.buffers
def test_every_example_passes_strictly():
    decks = [*ROOT.glob("decks/*/deck.json"), *ROOT.glob("decks/templates/*/deck.json")]
    assert len(decks) == 11 and all('"expect"' in deck.read_text() for deck in decks)
    assert slope("check", "--strict", "--timeout", 110, *decks).out.count("ok  ") == 11
