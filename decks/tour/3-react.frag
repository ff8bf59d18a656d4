#include "brush.glsl"

uniform sampler2D before; // this pass, one draw ago
uniform float feed, kill;

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution;
    vec2 here = texture(before, uv).rg;

    // Move towards the neighbours.
    vec2 pull = around(before) - here;
    here += vec2(1.0, 0.5) * pull;

    // Gray and Scott: green eats, and both wash out.
    float meal = (1.0 - here.r) * here.g * here.g;
    here += meal - here * vec2(feed, feed + kill);

    if (brush())
        here = vec2(0.5);
    fragColor = vec4(here, 0.15, 1.0);
}
