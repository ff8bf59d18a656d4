#include <raymarch.glsl>
#include <sdf.glsl>
#include "view.glsl"

layout(location = 1) out vec4 normal;   // w is how open it is to the sky
layout(location = 2) out vec4 position; // w is the distance, or -1

float sceneSDF(vec3 p) {
    vec3 q = p - vec3(0.0, 1.0, 0.0);
    float gyroid = abs(dot(sin(6.0 * q), cos(6.0 * q.yzx))) / 9.0 - 0.03;
    float ball = opSmoothIntersection(sdSphere(q, 0.9), gyroid, 0.04);
    float plinth = sdCylinder(p, 0.05, 1.1) - 0.03;
    return opUnion(opUnion(ball, plinth), p.y);
}

void main() {
    float travelled = marchScene(eye(), ray());
    vec3 p = eye() + max(travelled, 0.0) * ray(), facing = sceneNormal(p);
    fragColor = vec4(p.y < 0.01 ? vec3(0.25) : vec3(0.8, 0.78, 0.74), 1.0);
    normal = vec4(facing, sceneOcclusion(p, facing));
    position = vec4(p, travelled);
}
