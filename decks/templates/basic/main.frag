// iResolution, iTime, iMouse and fragColor are declared for you: see `man slope-glsl`.
uniform float speed;
uniform vec3 tint;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution) / iResolution.y;
    float wave = 0.5 + 0.5 * cos(12.0 * length(p) - 2.0 * speed * iTime);
    fragColor = vec4(tint * wave * exp(-dot(p, p)), 1.0);
}
