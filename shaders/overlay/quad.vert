#version 330 core
// One rectangle of the overlay, in pixels from the top left.

uniform vec2 canvas;

layout(location = 0) in vec4 area;   // x, y, width, height
layout(location = 1) in vec4 source; // a glyph: (atlas x, y, 1, 0); a box: (edge, 0, 0, radius)
layout(location = 2) in vec4 tint;

out vec2 inside;
flat out vec4 shape, colour;
flat out vec2 extent;

void main() {
    inside = area.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    shape = source;
    colour = tint;
    extent = area.zw;
    gl_Position = vec4(((area.xy + inside) / canvas * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
