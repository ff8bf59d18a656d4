#version 330 core
// Shows a pass's picture on the canvas.

uniform sampler2D picture;
uniform bool blended;

in vec2 v_texcoord;
out vec4 colour;

void main() {
    vec4 texel = texture(picture, v_texcoord);
    colour = vec4(texel.rgb, blended ? clamp(texel.a, 0.0, 1.0) : 1.0);
}
