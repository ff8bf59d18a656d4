#include <colormap.glsl>

const int CELLS = 360;
layout(std430, binding = 0) buffer Grid { uint counts[CELLS * CELLS]; };

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy / iResolution * float(CELLS));
    float count = float(counts[cell.y * CELLS + cell.x]);
    fragColor = vec4(magma(1.0 - exp(-0.25 * count)), 1.0);
}
