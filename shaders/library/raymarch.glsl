// Sphere tracing of a scene that you define, before or after the #include, as sceneSDF.
// Define MARCH_STEPS or MARCH_FAR first to change them.
#pragma once

#ifndef MARCH_STEPS
#define MARCH_STEPS 128
#endif
#ifndef MARCH_FAR
#define MARCH_FAR 100.0
#endif

float sceneSDF(vec3 p);

// How far along the unit direction the ray meets the scene; -1 if it does not.
float marchScene(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < MARCH_STEPS && travelled < MARCH_FAR; i++) {
        float room = sceneSDF(origin + travelled * direction);
        if (room < 0.0002 * (1.0 + travelled))
            break;
        travelled += room;
    }
    return travelled < MARCH_FAR ? travelled : -1.0;
}

// The unit normal of the surface at p.
vec3 sceneNormal(vec3 p) {
    vec3 gradient = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        // The corners of a tetrahedron.
        vec2 signs = 2.0 * vec2(i & 1, i >> 1) - 1.0;
        vec3 corner = vec3(signs, signs.x * signs.y);
        gradient += corner * sceneSDF(p + 0.0005 * corner);
    }
    return normalize(gradient);
}

// How much of a light in this direction reaches p, from 0 to 1; a sharpness of 8 is soft.
float softShadow(vec3 p, vec3 toLight, float sharpness) {
    float light = 1.0, travelled = 0.02;
    for (int i = 0; i < MARCH_STEPS / 2 && travelled < MARCH_FAR && light > 0.002; i++) {
        float room = sceneSDF(p + travelled * toLight);
        light = min(light, sharpness * room / travelled);
        travelled += max(room, 0.01);
    }
    return smoothstep(0.0, 1.0, light);
}

// How open the surface at p is to the sky, from 0 to 1.
float sceneOcclusion(vec3 p, vec3 normal) {
    float open = 0.0;
    for (int i = 0; i < 4; i++) {
        float height = 0.04 * exp2(float(i));
        open += clamp(sceneSDF(p + height * normal) / height, 0.0, 1.0);
    }
    return open / 4.0;
}

// Linear light from a surface of this colour at p, seen along `direction`, under a sun and a sky.
vec3 shadeDefault(vec3 p, vec3 direction, vec3 albedo) {
    vec3 normal = sceneNormal(p), toSun = normalize(vec3(0.6, 0.7, 0.4));
    float sun = max(dot(normal, toSun), 0.0) * softShadow(p + 0.002 * normal, toSun, 12.0);
    float sky = (0.6 + 0.4 * normal.y) * sceneOcclusion(p, normal);
    float shine = pow(max(dot(normal, normalize(toSun - direction)), 0.0), 48.0);
    return albedo * sky * vec3(0.2, 0.25, 0.35) + sun * (albedo + 0.4 * shine) * vec3(1.0, 0.9, 0.75);
}
