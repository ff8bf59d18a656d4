// A Gaussian blur along AXIS of whatever is brighter than THRESHOLD.
uniform sampler2D picture;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = -10; i <= 10; i++) {
        vec3 light = texture(picture, (gl_FragCoord.xy + float(i) * AXIS) / iResolution).rgb;
        sum += exp(-float(i * i) / 24.0) * vec4(max(light - THRESHOLD, 0.0), 1.0);
    }
    fragColor = sum / sum.a;
}
