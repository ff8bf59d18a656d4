// Cameras, with y up. They use iResolution and iMouse.
#pragma once

// Turns a camera's own axes (x right, y up, looking down -z) into the world's.
mat3 cameraLookAt(vec3 eye, vec3 target) {
    vec3 back = normalize(eye - target), right = normalize(vec3(back.z, 0.0, -back.x));
    return mat3(right, cross(back, right), back);
}

// The unit direction through a pixel, for a vertical field of view in degrees.
vec3 cameraRay(vec2 pixel, vec3 eye, vec3 target, float fieldOfView) {
    vec2 onFilm = (2.0 * pixel - iResolution.xy) / iResolution.y * tan(radians(fieldOfView) / 2.0);
    return cameraLookAt(eye, target) * normalize(vec3(onFilm, -1.0));
}

// An eye on a sphere about the target, at these angles in radians from the +z side.
vec3 orbitEye(vec3 target, float radius, float yaw, float pitch) {
    return target + radius * vec3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch));
}

// An eye that dragging moves: all the way round across the picture, and from level to overhead.
vec3 orbitCamera(vec3 target, float radius) {
    vec2 drag = iMouse.z == 0.0 ? vec2(0.4, 0.75) : iMouse.xy / iResolution.xy;
    return orbitEye(target, radius, radians(360.0) * (0.5 - drag.x), 1.5 * clamp(1.0 - drag.y, 0.0, 1.0));
}
