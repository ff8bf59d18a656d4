uniform sampler2D dish; // another pass
uniform vec3 water, coral;

float height(float x, float y) {
    vec2 uv = gl_FragCoord.xy / iResolution.y;
    return texture(dish, uv + vec2(x, y) / 256.0).g;
}

void main() {
    float h = height(0.0, 0.0);
    float lit = height(1.0, -1.0) - height(-1.0, 1.0);
    float solid = smoothstep(0.14, 0.24, h);

    vec3 colour = mix(water, coral, solid);
    fragColor = vec4(colour * (0.85 + 2.0 * lit), 1.0);
}
