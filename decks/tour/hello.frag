// Edit me, and save.
uniform float rings;
uniform vec3 tint;

void main() {
    vec2 p = 2.0 * gl_FragCoord.xy / iResolution - 1.0;
    float r = length(p), angle = atan(p.y, p.x);
    r += 0.08 * r * sin(5.0 * angle + iTime);

    float wave = cos(6.28 * rings * r - 2.0 * iTime);
    float ink = smoothstep(-0.2, 0.2, wave);
    ink *= 1.0 - smoothstep(0.3, 0.9, r);

    fragColor = vec4(ink * tint, 1.0);
}
