#version 330 core
// A target in small. A pixel is magenta if any texel under it is NaN, and cyan if one is infinite.

uniform sampler2D image;

in vec2 inside;
flat in vec4 shape, colour;
flat in vec2 extent;
out vec4 result;

void main() {
    ivec2 size = textureSize(image, 0);
    vec2 scale = vec2(size) / extent, at = vec2(inside.x, extent.y - inside.y);
    ivec2 low = min(ivec2((at - 0.5) * scale), size - 1);
    ivec2 high = clamp(ivec2((at + 0.5) * scale + 0.01), low + 1, size);
    // An 8-bit target holds neither, so a few of its texels will do.
    ivec2 stride = shape.z > 0.0 ? ivec2(1) : max((high - low) / 2, 1);
    vec4 sum = vec4(0.0);
    uint worst = 0u;
    for (int y = low.y; y < high.y; y += stride.y)
        for (int x = low.x; x < high.x; x += stride.x) {
            vec4 texel = texelFetch(image, ivec2(x, y), 0);
            // By its bits, since a driver may assume that isnan is never true.
            uvec4 bits = floatBitsToUint(texel) & 0x7FFFFFFFu;
            worst = max(worst, max(max(bits.x, bits.y), max(bits.z, bits.w)));
            sum += vec4(clamp(texel.rgb, 0.0, 1.0), 1.0);
        }
    result = sum / sum.a;
    if (worst >= 0x7F800000u)
        result = worst > 0x7F800000u ? vec4(1.0, 0.0, 1.0, 1.0) : vec4(0.0, 1.0, 1.0, 1.0);
}
