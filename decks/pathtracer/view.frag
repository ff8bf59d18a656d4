#include <colormap.glsl>

uniform sampler2D total;
uniform float exposure;

void main() {
    vec4 sum = texelFetch(total, ivec2(gl_FragCoord.xy), 0);
    fragColor = vec4(linearToSrgb(1.0 - exp(-1.3 * exposure * sum.rgb / sum.a)), 1.0);
}
