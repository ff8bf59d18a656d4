#include <noise.glsl>

uniform sampler2D particles; // xy is the position, from 0 to 1
uniform float eddies;

const int CELLS = 360;
layout(std430, binding = 0) buffer Grid { uint counts[CELLS * CELLS]; };

void main() {
    vec2 position = texelFetch(particles, ivec2(gl_FragCoord.xy), 0).xy;
    vec3 luck = random3(vec3(gl_FragCoord.xy, iFrame));
    if (iFrame == 0 || luck.z < 0.005)
        position = luck.xy;

    float heading = 12.0 * valueNoise(vec3(eddies * position, 0.1 * iTime));
    position = fract(position + 0.002 * vec2(cos(heading), sin(heading)));

    ivec2 cell = min(ivec2(position * float(CELLS)), CELLS - 1);
    atomicAdd(counts[cell.y * CELLS + cell.x], 1u);
    fragColor = vec4(position, 0.0, 1.0);
}
