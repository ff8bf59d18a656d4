// One step of Jacobi's method.
#include "fluid.glsl"

uniform sampler2D flow, pressure;

void main() {
    float outflow = 0.5 * (beside(flow, 1, 0).x - beside(flow, -1, 0).x +
                           beside(flow, 0, 1).y - beside(flow, 0, -1).y);
    float around = beside(pressure, 1, 0).r + beside(pressure, -1, 0).r +
                   beside(pressure, 0, 1).r + beside(pressure, 0, -1).r;
    fragColor = vec4(0.2498 * (around - outflow), 0.0, 0.0, 1.0);
}
