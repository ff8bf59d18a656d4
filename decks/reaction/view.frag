// Lights the chemical as if it were a height.
uniform sampler2D dish;
uniform vec2 dish_size;
uniform vec3 water, coral;

float height(vec2 offset) {
    return texture(dish, gl_FragCoord.xy / iResolution + offset / dish_size).g;
}

void main() {
    vec2 slope = vec2(height(vec2(1, 0)) - height(vec2(-1, 0)), height(vec2(0, 1)) - height(vec2(0, -1)));
    vec3 normal = normalize(vec3(-4.0 * slope, 1.0));
    float lit = max(dot(normal, normalize(vec3(-0.4, 0.5, 0.8))), 0.0);
    float solid = smoothstep(0.14, 0.24, height(vec2(0)));
    fragColor = vec4(mix(water, coral, solid) * (0.3 + 0.85 * lit) + 0.3 * solid * pow(lit, 30.0), 1.0);
}
