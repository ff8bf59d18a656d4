#include "brush.glsl"

uniform sampler2D before; // this pass, one draw ago

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution;
    vec2 here = texture(before, uv).rg;

    if (brush())
        here = vec2(0.5);
    fragColor = vec4(here, 0.15, 1.0);
}
