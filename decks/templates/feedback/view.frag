#include <colormap.glsl>

uniform sampler2D trail;

void main() {
    fragColor = vec4(inferno(texture(trail, gl_FragCoord.xy / iResolution).r), 1.0);
}
