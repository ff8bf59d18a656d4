// r is how much of the food has been used up, so that an empty target is a fresh dish.
// g is the chemical that eats it.
#include <noise.glsl>

uniform sampler2D before;
uniform float feed, kill;

vec2 at(float x, float y) {
    return texture(before, (gl_FragCoord.xy + vec2(x, y)) / iResolution).rg;
}

void main() {
    // Each of these lookups falls between four texels, and so averages them.
    vec2 here = at(0.0, 0.0);
    vec2 spread = 0.25 * (at(-0.5, -0.5) + at(0.5, -0.5) + at(-0.5, 0.5) + at(0.5, 0.5)) - here;
    float eaten = (1.0 - here.r) * here.g * here.g;
    here += spread * vec2(1.0, 0.5) + eaten - here * vec2(feed, feed + kill);

    bool seed = iFrame == 0 && voronoi(gl_FragCoord.xy / 48.0) < 0.1;
    bool brush = iMouse.z > 0.0 && distance(gl_FragCoord.xy, iMouse.xy) < 4.0;
    fragColor = vec4(seed || brush ? vec2(0.5) : clamp(here, 0.0, 1.0), 0.0, 1.0);
}
