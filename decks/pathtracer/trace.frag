// rgb is the sum of all samples so far, and a is how many there are.
#include <camera.glsl>
#include <colormap.glsl>
#include <noise.glsl>

uniform sampler2D total;
uniform float turn, roughness, aperture;
uniform vec3 paint;

const int FLOOR = 0, MATTE = 1, GLASS = 2, METAL = 3;
const vec4 BALLS[3] = vec4[](vec4(-1.5, 0.7, 0.0, 0.7), vec4(0.0, 0.7, 0.5, 0.7), vec4(1.5, 0.7, 0.0, 0.7));

float rolls = 0.0;

vec3 dice() {
    return random3(vec3(gl_FragCoord.xy, float(iFrame) * 32.0 + rolls++));
}

vec3 anyDirection() {
    vec2 roll = dice().xy;
    float y = 2.0 * roll.x - 1.0, angle = 6.2831853 * roll.y;
    return vec3(sqrt(1.0 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
}

// Moves the ray to what it hits and returns that; or -1.
int hit(inout vec3 from, vec3 along, out vec3 normal) {
    float nearest = along.y < 0.0 ? -from.y / along.y : 1e9;
    int found = nearest < 1e9 ? FLOOR : -1;
    normal = vec3(0.0, 1.0, 0.0);
    for (int i = 0; i < 3; i++) {
        vec3 toCentre = BALLS[i].xyz - from;
        float middle = dot(toCentre, along);
        float chord = BALLS[i].w * BALLS[i].w - dot(toCentre, toCentre) + middle * middle;
        float reach = sqrt(max(chord, 0.0)), t = middle - reach > 1e-3 ? middle - reach : middle + reach;
        if (chord > 0.0 && t > 1e-3 && t < nearest) {
            nearest = t;
            found = MATTE + i;
            normal = (t * along - toCentre) / BALLS[i].w;
        }
    }
    from += nearest * along;
    return found;
}

vec3 sky(vec3 along) {
    float window = smoothstep(0.86, 0.9, dot(along, normalize(vec3(-0.7, 0.8, -0.1))));
    return mix(vec3(0.5, 0.45, 0.45), vec3(0.12, 0.2, 0.4), sqrt(max(along.y, 0.0))) +
           window * vec3(10.0, 8.5, 6.5);
}

vec3 throughGlass(vec3 along, vec3 normal) {
    bool entering = dot(along, normal) < 0.0;
    normal = entering ? normal : -normal;
    vec3 bent = refract(along, normal, entering ? 1.0 / 1.5 : 1.5);
    float mirrored = 0.04 + 0.96 * pow(clamp(1.0 + dot(along, normal), 0.0, 1.0), 5.0);
    return bent == vec3(0.0) || dice().x < mirrored ? reflect(along, normal) : bent;
}

vec3 trace(vec3 from, vec3 along) {
    vec3 carried = vec3(1.0), normal;
    for (int bounce = 0; bounce < 6; bounce++) {
        int found = hit(from, along, normal);
        if (found < 0)
            return carried * sky(along);
        if (found == GLASS) {
            along = throughGlass(along, normal);
        } else if (found == METAL) {
            along = normalize(reflect(along, normal) + 0.99 * roughness * anyDirection());
            carried *= vec3(0.95, 0.75, 0.4);
        } else {
            along = normalize(normal + 0.999 * anyDirection());
            float tile = mod(floor(from.x) + floor(from.z), 2.0);
            carried *= found == MATTE ? srgbToLinear(paint) : vec3(0.35 + 0.2 * tile);
        }
    }
    return vec3(0.0);
}

void main() {
    vec3 target = vec3(0.0, 0.6, 0.0), eye = orbitEye(target, 6.0, turn, 0.22);
    vec3 inFocus = eye + 5.5 * cameraRay(gl_FragCoord.xy + dice().xy - 0.5, eye, target, 30.0);
    eye += aperture * anyDirection();
    fragColor = texelFetch(total, ivec2(gl_FragCoord.xy), 0) + vec4(trace(eye, normalize(inFocus - eye)), 1.0);
}
