#include <noise.glsl>

layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Agents { vec4 agents[65536]; }; // xy is position and z heading
layout(std430, binding = 1) buffer Visits { uint visits[]; };

uniform sampler2D scent;
uniform vec2 scent_size;
uniform float reach, glance;

vec2 towards(float heading) {
    return vec2(cos(heading), sin(heading));
}

float sniff(vec4 agent, float aside) {
    return textureLod(scent, (agent.xy + reach * towards(agent.z + aside)) / scent_size, 0.0).r;
}

void main() {
    uint self = gl_GlobalInvocationID.x;
    vec3 luck = random3(vec3(self, iFrame, 0.0));
    vec4 agent = agents[self];
    // A few start again on every frame, which keeps the network from settling.
    if (iFrame == 0 || luck.z < 0.004)
        agent = vec4(luck.xy * scent_size, 6.2831853 * random1(luck.xy), 0.0);

    float left = sniff(agent, glance), right = sniff(agent, -glance);
    if (max(left, right) > sniff(agent, 0.0))
        agent.z += 0.4 * sign(left - right);
    agent.z += 0.2 * (luck.x - 0.5);
    agent.xy = mod(agent.xy + towards(agent.z), scent_size);
    agents[self] = agent;

    ivec2 cell = min(ivec2(agent.xy), ivec2(scent_size) - 1);
    atomicAdd(visits[cell.y * int(scent_size.x) + cell.x], 1u);
}
