// Random numbers and noise. They are made from integers, so every driver gives the same ones.
#pragma once

uint slope_scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    return bits ^ (bits >> 16);
}

vec3 slope_random(uvec3 key) {
    uint first = slope_scramble(key.x + slope_scramble(key.y + slope_scramble(key.z + 1u)));
    uint second = slope_scramble(first + 1u);
    return vec3(uvec3(first, second, slope_scramble(second + 1u)) >> 8) / 16777216.0;
}

vec3 slope_cell(vec3 cell) {
    return slope_random(uvec3(ivec3(cell)));
}

vec3 slope_ease(vec3 t) {
    return t * t * t * (10.0 + t * (6.0 * t - 15.0));
}

// Three numbers from 0 up to 1, which change completely with any change in p.
vec3 random3(vec3 p) {
    return slope_random(floatBitsToUint(p));
}

// Two numbers from 0 up to 1, which change completely with any change in p.
vec2 random2(vec2 p) {
    return random3(vec3(p, 0.0)).xy;
}

// One number from 0 up to 1, which changes completely with any change in p.
float random1(vec2 p) {
    return random3(vec3(p, 0.0)).z;
}

// Smooth noise from 0 to 1, through a random value at each whole point.
float valueNoise(vec2 p) {
    vec3 cell = vec3(floor(p), 0.0), t = slope_ease(vec3(fract(p), 0.0));
    return mix(mix(slope_cell(cell).x, slope_cell(cell + vec3(1, 0, 0)).x, t.x),
               mix(slope_cell(cell + vec3(0, 1, 0)).x, slope_cell(cell + vec3(1, 1, 0)).x, t.x), t.y);
}

// The same in space.
float valueNoise(vec3 p) {
    vec3 t = slope_ease(fract(p));
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2), weight = mix(1.0 - t, t, corner);
        sum += weight.x * weight.y * weight.z * slope_cell(floor(p) + corner).x;
    }
    return sum;
}

// Smooth noise from -1 to 1 that is 0 at each whole point, after Perlin.
float gradientNoise(vec2 p) {
    vec2 t = slope_ease(vec3(fract(p), 0.0)).xy;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1), weight = mix(1.0 - t, t, corner);
        vec2 gradient = 2.0 * slope_cell(vec3(floor(p) + corner, 0.0)).xy - 1.0;
        sum += weight.x * weight.y * dot(gradient, fract(p) - corner);
    }
    return sum;
}

// Octaves of valueNoise, each twice as fine and half as strong as the last; from 0 to 1.
float fbm(vec2 p, int octaves) {
    float sum = 0.0, total = 0.0;
    for (int i = 0; i < octaves; i++) {
        float scale = exp2(float(i));
        sum += valueNoise(p * scale + 17.0 * float(i)) / scale;
        total += 1.0 / scale;
    }
    return sum / max(total, 1.0);
}

// The same in space.
float fbm(vec3 p, int octaves) {
    float sum = 0.0, total = 0.0;
    for (int i = 0; i < octaves; i++) {
        float scale = exp2(float(i));
        sum += valueNoise(p * scale + 17.0 * float(i)) / scale;
        total += 1.0 / scale;
    }
    return sum / max(total, 1.0);
}

// Five octaves.
float fbm(vec2 p) {
    return fbm(p, 5);
}

// Five octaves, in space.
float fbm(vec3 p) {
    return fbm(p, 5);
}

// The distance to the nearest of a scatter of points, one in each unit cell.
float voronoi(vec2 p) {
    float nearest = 2.0;
    for (int i = 0; i < 9; i++) {
        vec2 cell = floor(p) + vec2(i % 3 - 1, i / 3 - 1);
        nearest = min(nearest, distance(p, cell + slope_cell(vec3(cell, 0.0)).xy));
    }
    return nearest;
}
