#include <camera.glsl>

const vec3 TARGET = vec3(0.0, 0.75, 0.0);

vec3 eye() {
    return orbitCamera(TARGET, 5.5);
}

vec3 ray() {
    return cameraRay(gl_FragCoord.xy, eye(), TARGET, 35.0);
}
