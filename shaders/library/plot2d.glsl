// Graphs. Each plot function gives the ink at p, from 0 to 1, for a width in pixels.
#pragma once

float slope_ink(float pixels, float width) {
    return clamp(0.5 * width + 0.5 - abs(pixels), 0.0, 1.0);
}

float slope_in_pixels(float value) {
    return value / max(length(vec2(dFdx(value), dFdy(value))), 1e-20);
}

// The point at a pixel, in a view with this centre and this height.
vec2 plotSpace(vec2 pixel, vec2 centre, float height) {
    return centre + (pixel - 0.5 * iResolution.xy) / iResolution.y * height;
}

// The curve on which `value` is 0.
float plotImplicit(float value, float width) {
    return slope_ink(slope_in_pixels(value), width);
}

// The graph of a function, given its value y at p.x.
float plotCurve(vec2 p, float y, float width) {
    return plotImplicit(p.y - y, width);
}

// The region in which `value` is below 0.
float plotFill(float value) {
    return clamp(0.5 - slope_in_pixels(value), 0.0, 1.0);
}

// The two axes.
float plotAxes(vec2 p, float width) {
    return max(plotImplicit(p.x, width), plotImplicit(p.y, width));
}

// Lines at every multiple of `spacing`.
float plotGrid(vec2 p, float spacing, float width) {
    vec2 pixels = (p - spacing * floor(p / spacing + 0.5)) / fwidth(p);
    return max(slope_ink(pixels.x, width), slope_ink(pixels.y, width));
}

// A dot at a point.
float plotPoint(vec2 p, vec2 at, float width) {
    return slope_ink(length((p - at) / fwidth(p)), width);
}
