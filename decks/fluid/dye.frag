#include <colormap.glsl>
#include "fluid.glsl"

uniform sampler2D flow, dye;

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution;
    fragColor = 0.993 * texture(dye, uv - texture(flow, uv).xy / GRID);
    for (int i = 0; i < 4; i++)
        fragColor += 0.5 * spoon(i).z * vec4(hsv2rgb(vec3(0.35 + 0.22 * float(i) + 0.01 * iTime, 0.92, 1.0)), 1.0);
}
