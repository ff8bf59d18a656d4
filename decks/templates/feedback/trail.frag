uniform sampler2D before;
uniform float fade;

void main() {
    // Reading from a little nearer the centre makes everything drift outwards.
    vec2 uv = gl_FragCoord.xy / iResolution;
    float heat = (1.0 - fade) * texture(before, mix(uv, vec2(0.5), 0.006)).r;

    vec2 wander = iResolution * (0.5 + 0.2 * vec2(cos(2.0 * iTime), sin(3.0 * iTime)));
    vec2 brush = iMouse.z > 0.0 ? iMouse.xy : wander;
    heat = max(heat, 1.0 - smoothstep(6.0, 12.0, distance(gl_FragCoord.xy, brush)));
    fragColor = vec4(heat, 0.0, 0.0, 1.0);
}
