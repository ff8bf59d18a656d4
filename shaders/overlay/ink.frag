#version 330 core
// A glyph, or a box with round corners.

uniform sampler2D image;

in vec2 inside;
flat in vec4 shape, colour;
flat in vec2 extent;
out vec4 result;

void main() {
    result = colour;
    if (shape.z > 0.0) {
        result.a *= texelFetch(image, ivec2(shape.xy + inside), 0).r;
    } else if (shape.w > 0.0) {
        vec2 corner = max(abs(inside - 0.5 * extent) - 0.5 * extent + shape.w, 0.0);
        float depth = shape.w - length(corner);
        result.rgb += 0.16 * min(shape.x, 1.0) * clamp(shape.x - depth + 0.5, 0.0, 1.0);
        result.a *= clamp(depth + 0.5, 0.0, 1.0);
    }
}
