// Each lamp costs a few multiplications here, and no marching.
#include <colormap.glsl>
#include "view.glsl"

uniform sampler2D albedos, normals, positions;

const int LAMPS = 5;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec3 albedo = texelFetch(albedos, texel, 0).rgb, from = eye(), along = ray();
    vec4 normal = texelFetch(normals, texel, 0), position = texelFetch(positions, texel, 0);
    float depth = position.w < 0.0 ? 100.0 : position.w;

    vec3 surface = albedo * normal.w * vec3(0.02, 0.025, 0.05), glow = vec3(0.0);
    for (int i = 0; i < LAMPS; i++) {
        float share = float(i) / float(LAMPS), turn = 0.4 * iTime + 6.2831853 * share;
        vec3 lamp = vec3(1.6 * cos(turn), 0.9 + 0.6 * sin(2.0 * turn + float(i)), 1.6 * sin(turn));
        vec3 colour = hsv2rgb(vec3(0.5 + 0.62 * share, 0.85, 1.0)), toLamp = lamp - position.xyz;
        float facing = max(dot(normal.xyz, normalize(toLamp)), 0.0);
        float shine = pow(max(dot(normal.xyz, normalize(normalize(toLamp) - along)), 0.0), 60.0);
        surface += 0.7 * colour * facing * normal.w * (albedo + 2.0 * shine) / dot(toLamp, toLamp);

        float nearest = dot(lamp - from, along), miss = distance(lamp, from + nearest * along);
        glow += nearest < depth ? 30.0 * colour * (1.0 - smoothstep(0.03, 0.045, miss)) : vec3(0.0);
    }
    fragColor = vec4(mix(vec3(0.002, 0.003, 0.008), surface, exp(-0.002 * depth * depth)) + glow, 1.0);
}
