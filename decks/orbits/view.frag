// Try viridis, magma or turbo in place of inferno.
#include <colormap.glsl>
#include "grid.glsl"

uniform float peak; // stars in the brightest cell

float starsAt(vec2 at) {
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1), cell = ivec2(floor(at)) + corner;
        vec2 share = mix(1.0 - fract(at), fract(at), vec2(corner));
        if (onGrid(cell))
            sum += share.x * share.y * float(light[cell.y * CELLS + cell.x]);
    }
    return sum / ONE_STAR;
}

void main() {
    vec2 uv = (gl_FragCoord.xy - 0.5 * iResolution) / min(iResolution.x, iResolution.y) + 0.5;
    float stars = starsAt(uv * float(CELLS) - 0.5);
    fragColor = vec4(inferno(log(1.0 + 3.0 * stars) / log(1.0 + 0.5 * peak)), 1.0);
}
