// True under the brush, which wanders until the mouse takes it.
bool brush() {
    float t = float(iFrame) / 500.0;
    vec2 wander = iResolution * (0.5 + 0.35 * vec2(cos(3.0 * t), sin(4.0 * t)));
    return distance(gl_FragCoord.xy, iMouse.z > 0.0 ? iMouse.xy : wander) < 4.0;
}

// The average of a field around this texel.
vec2 around(sampler2D field) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; i++)
        sum += texture(field, (gl_FragCoord.xy - 0.5 + vec2(i & 1, i >> 1)) / iResolution).rg;
    return sum / 4.0;
}
