// Signed distances, negative inside, to shapes about the origin; and ways to combine them.
#pragma once

// A circle.
float sdCircle(vec2 p, float radius) {
    return length(p) - radius;
}

// A sphere.
float sdSphere(vec3 p, float radius) {
    return length(p) - radius;
}

// A box that reaches this far from its centre along each axis.
float sdBox(vec3 p, vec3 reach) {
    vec3 beyond = abs(p) - reach;
    float deepest = max(beyond.x, max(beyond.y, beyond.z));
    return deepest < 0.0 ? deepest : length(max(beyond, 0.0));
}

// A rectangle that reaches this far from its centre along each axis.
float sdBox(vec2 p, vec2 reach) {
    return sdBox(vec3(p, 0.0), vec3(reach, 1e20));
}

// A box of the same reach, with its edges rounded.
float sdRoundBox(vec3 p, vec3 reach, float radius) {
    return sdBox(p, reach - radius) - radius;
}

// Everything within a radius of the line from a to b.
float sdCapsule(vec3 p, vec3 a, vec3 b, float radius) {
    float along = dot(p - a, b - a) / max(dot(b - a, b - a), 1e-20);
    return distance(p, mix(a, b, clamp(along, 0.0, 1.0))) - radius;
}

// The line from a to b.
float sdSegment(vec2 p, vec2 a, vec2 b) {
    return sdCapsule(vec3(p, 0.0), vec3(a, 0.0), vec3(b, 0.0), 0.0);
}

// A ring around the y axis; radii.x is the ring's and radii.y the tube's.
float sdTorus(vec3 p, vec2 radii) {
    return sdCircle(vec2(sdCircle(p.xz, radii.x), p.y), radii.y);
}

// A cylinder along the y axis, from -reach to reach.
float sdCylinder(vec3 p, float reach, float radius) {
    return sdBox(vec2(length(p.xz), p.y), vec2(radius, reach));
}

// A plane with this unit normal, lying `offset` behind the origin.
float sdPlane(vec3 p, vec3 normal, float offset) {
    return dot(p, normal) + offset;
}

// What is in either.
float opUnion(float a, float b) {
    return min(a, b);
}

// What is in both.
float opIntersection(float a, float b) {
    return max(a, b);
}

// b, with a cut out of it.
float opSubtraction(float a, float b) {
    return max(-a, b);
}

// opUnion, with a fillet wherever the distances are within k of each other.
float opSmoothUnion(float a, float b, float k) {
    float overlap = max(k - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * k, 1e-20);
}

// opIntersection, rounded likewise.
float opSmoothIntersection(float a, float b, float k) {
    return -opSmoothUnion(-a, -b, k);
}

// opSubtraction, rounded likewise.
float opSmoothSubtraction(float a, float b, float k) {
    return opSmoothIntersection(-a, b, k);
}

// p within its cell of an endless grid, which repeats a shape.
vec3 opRepeat(vec3 p, vec3 spacing) {
    return p - spacing * floor(p / spacing + 0.5);
}

// p turned anticlockwise about the origin, in radians.
vec2 opRotate(vec2 p, float angle) {
    return cos(angle) * p + sin(angle) * vec2(-p.y, p.x);
}
