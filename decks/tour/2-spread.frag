#include "brush.glsl"

uniform sampler2D before; // this pass, one draw ago

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution;
    vec2 here = texture(before, uv).rg;

    // Move towards the neighbours.
    vec2 pull = around(before) - here;
    here += vec2(0.02, 0.01) * pull;

    if (brush())
        here = vec2(0.5);
    fragColor = vec4(here, 0.15, 1.0);
}
