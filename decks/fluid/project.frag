// Lets the pressure push the flow, and measures its spin.
#include "fluid.glsl"

uniform sampler2D flow, pressure;

void main() {
    vec2 uphill = 0.5 * vec2(beside(pressure, 1, 0).r - beside(pressure, -1, 0).r,
                             beside(pressure, 0, 1).r - beside(pressure, 0, -1).r);
    float spin = 0.5 * (beside(flow, 1, 0).y - beside(flow, -1, 0).y -
                        beside(flow, 0, 1).x + beside(flow, 0, -1).x);
    fragColor = vec4(beside(flow, 0, 0).xy - uphill, spin, 1.0);
}
