// Velocities are in cells of this grid a frame.
const vec2 GRID = vec2(192.0, 108.0);

vec4 beside(sampler2D field, int x, int y) {
    return texelFetch(field, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(GRID) - 1), 0);
}

// The push of a spoon in xy, and how strongly it is felt here in z. Spoon 0 is the mouse.
vec3 spoon(int which) {
    float turn = 0.5 * iTime + 2.1 * float(which);
    vec2 at = 0.5 + vec2(0.33, 0.28) * vec2(cos(turn), sin(1.7 * turn));
    vec2 push = 2.0 * vec2(cos(3.0 * turn), sin(3.0 * turn));
    if (which == 0) {
        at = iMouseNorm;
        push = iMouseDelta / iResolution * GRID;
    }
    bool inUse = (which == 0) == (iMouse.z > 0.0);
    vec2 away = (gl_FragCoord.xy / iResolution - at) * GRID;
    return vec3(push, inUse ? exp(-dot(away, away) / 16.0) : 0.0);
}
