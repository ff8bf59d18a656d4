#include "fluid.glsl"

uniform sampler2D flow; // xy is velocity and z is spin
uniform float swirl;

void main() {
    vec4 here = beside(flow, 0, 0);
    vec2 velocity = 0.997 * texture(flow, (gl_FragCoord.xy - here.xy) / GRID).xy;

    // Sampling blurs eddies away, so give them back some spin.
    vec2 inward = vec2(abs(beside(flow, 1, 0).z) - abs(beside(flow, -1, 0).z),
                       abs(beside(flow, 0, 1).z) - abs(beside(flow, 0, -1).z));
    velocity += swirl * here.z * vec2(inward.y, -inward.x) / (length(inward) + 1e-5);

    for (int i = 0; i < 4; i++)
        velocity = mix(velocity, spoon(i).xy, 0.6 * spoon(i).z);

    // The walls stop it.
    vec2 toWall = min(gl_FragCoord.xy, GRID - gl_FragCoord.xy);
    fragColor = vec4(clamp(velocity, -6.0, 6.0) * step(1.0, toWall), 0.0, 1.0);
}
