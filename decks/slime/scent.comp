// Spreads and fades the scent, and adds this frame's.
layout(rgba32f, binding = 0) writeonly uniform image2D after;
layout(std430, binding = 1) readonly buffer Visits { uint visits[]; };

uniform sampler2D before;
uniform float linger;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), size = imageSize(after);
    if (any(greaterThanEqual(cell, size)))
        return;
    float spread = 0.0;
    for (int i = 0; i < 4; i++)
        spread += textureLod(before, (vec2(cell) + 0.25 + 0.5 * vec2(i & 1, i >> 1)) / vec2(size), 0.0).r;
    imageStore(after, cell, vec4(linger * spread / 4.0 + float(visits[cell.y * size.x + cell.x]), 0.0, 0.0, 1.0));
}
