uniform float radius;

void main() {
    vec2 p = 2.0 * gl_FragCoord.xy / iResolution - 1.0;
    float edge = radius;

    float ink = smoothstep(0.0, 0.01, edge - length(p));
    fragColor = vec4(ink * vec3(1.0, 0.55, 0.4), 1.0);
}
