// Light on a square grid, in fixed point, since atomics work only on integers.
const int CELLS = 384;
const float ONE_STAR = 256.0;

layout(std430, binding = 0) buffer Grid { uint light[CELLS * CELLS]; };

bool onGrid(ivec2 cell) {
    return all(greaterThanEqual(cell, ivec2(0))) && all(lessThan(cell, ivec2(CELLS)));
}
