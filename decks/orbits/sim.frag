// Stars on nested ellipses, each turned a little further than the last. Where the ellipses crowd
// together there is a spiral arm.
#include <noise.glsl>
#include <sdf.glsl>
#include "grid.glsl"

layout(std430, binding = 1) buffer Peak { uint brightest; };

uniform sampler2D stars; // xy is position and zw velocity, as of the last frame
uniform sampler2D halo;  // extra mass, worked out on the CPU
uniform float twist, oval, haloPull;

const float STEP = 1.0 / 60.0;
const int LIFE = 600; // frames

// Shares a star's light among the four cells around it.
void shine(vec2 position) {
    vec2 at = (0.5 + 0.5 * position) * float(CELLS) - 0.5;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1), cell = ivec2(floor(at)) + corner;
        vec2 share = mix(1.0 - fract(at), fract(at), vec2(corner));
        uint amount = uint(ONE_STAR * share.x * share.y);
        if (onGrid(cell))
            atomicMax(brightest, atomicAdd(light[cell.y * CELLS + cell.x], amount) + amount);
    }
}

void main() {
    vec3 luck = random3(vec3(gl_FragCoord.xy, 0.0));
    float radius = 0.01 + 0.4 * luck.x * luck.x - 0.17 * log(1.0 - 0.99 * luck.x);
    float rate = 0.35 / (0.15 + radius);
    vec4 star = texelFetch(stars, ivec2(gl_FragCoord.xy), 0);

    if (iFrame == 0 || iFrame % LIFE == int(luck.z * float(LIFE))) {
        float phase = 6.2831853 * luck.y, tilt = twist * radius;
        vec2 axes = radius * vec2(1.0, oval), stray = random2(gl_FragCoord.yx) - 0.5;
        star.xy = opRotate(axes * vec2(cos(phase), sin(phase)), tilt) + 0.05 * stray * length(stray);
        star.zw = opRotate(axes * vec2(sin(phase), -cos(phase)), tilt) * rate;
    }

    vec2 pull = -rate * rate * star.xy * (1.0 + haloPull * texture(halo, 0.5 + 0.5 * star.xy).r);
    if (iMouse.z > 0.0) {
        vec2 away = star.xy - (2.0 * iMouseNorm - 1.0);
        pull -= 0.02 * away / pow(dot(away, away) + 0.01, 1.5);
    }
    star.zw += pull * STEP;
    star.xy += star.zw * STEP;

    shine(star.xy);
    fragColor = star;
}
