#include <colormap.glsl>

uniform sampler2D scent;

void main() {
    float strength = texture(scent, gl_FragCoord.xy / iResolution).r;
    fragColor = vec4(magma(1.0 - exp(-0.06 * strength)), 1.0);
}
