#include <colormap.glsl>

uniform sampler2D picture, glow;
uniform float bloom;

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution;
    vec3 light = texture(picture, uv).rgb + 0.4 * bloom * texture(glow, uv).rgb;
    fragColor = vec4(linearToSrgb(1.0 - exp(-light)), 1.0);
}
