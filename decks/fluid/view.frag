uniform sampler2D dye;

void main() {
    vec3 light = texture(dye, gl_FragCoord.xy / iResolution).rgb;
    fragColor = vec4(1.0 - exp(-1.8 * light) * vec3(0.98, 0.98, 0.96), 1.0);
}
