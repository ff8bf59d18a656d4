// Colour maps. Each takes 0 to 1, clamps it, and gives sRGB.
//
// The named maps are polynomials fitted to their published tables: viridis, inferno, magma and plasma
// by Stéfan van der Walt, Nathaniel Smith and Eric Firing (CC0); cividis by Jamie Nuñez, Christopher
// Anderton and Ryan Renslow; turbo by Anton Mikhailov; coolwarm by Kenneth Moreland.
#pragma once

vec3 slope_polynomial(float t, mat3 low, mat3 middle, mat3 high) {
    float x = 2.0 * clamp(t, 0.0, 1.0) - 1.0, cube = x * x * x;
    vec3 powers = vec3(1.0, x, x * x);
    return clamp(low * powers + cube * (middle * powers + cube * (high * powers)), 0.0, 1.0);
}

// Purple through green to yellow, even in lightness.
vec3 viridis(float t) {
    return slope_polynomial(t,
        mat3(0.1240, 0.5661, 0.5502, -0.1059, 0.4637, -0.1124, 0.6889, -0.0302, -0.3005),
        mat3(1.2374, 0.0399, -0.1132, 0.0856, -0.0625, -0.0870, -1.3633, -0.1365, -0.3074),
        mat3(-0.4736, -0.1022, -0.2960, 0.6002, 0.0848, 0.4436, 0.2052, 0.0843, 0.3700));
}

// Black through red to pale yellow, even in lightness.
vec3 inferno(float t) {
    return slope_polynomial(t,
        mat3(0.7330, 0.2208, 0.3420, 0.7127, 0.3938, -0.3701, -0.2848, 0.2748, -0.7999),
        mat3(-0.2778, 0.6273, -0.8454, 0.0330, 0.3531, 1.9706, -0.0377, -1.1223, 3.5935),
        mat3(-0.4154, -0.4135, -1.9506, 0.0933, 0.6279, -2.0765, 0.4291, 0.0495, 0.7673));
}

// Black through purple and pink to cream, even in lightness.
vec3 magma(float t) {
    return slope_polynomial(t,
        mat3(0.7164, 0.2169, 0.4681, 0.8173, 0.3207, -0.2894, -0.1407, 0.1782, -0.2685),
        mat3(-0.7358, 0.7970, 0.6059, -0.7318, 0.9335, 0.7129, 0.7984, -1.3656, 0.7384),
        mat3(1.0672, -1.4374, -1.0680, -0.3902, 0.7719, -0.6969, -0.4168, 0.5841, 0.5372));
}

// Blue through magenta to yellow, even in lightness.
vec3 plasma(float t) {
    return slope_polynomial(t,
        mat3(0.7952, 0.2832, 0.4660, 0.4612, 0.5749, -0.4657, -0.1928, -0.1847, 0.2856),
        mat3(0.1692, 0.0456, 0.2029, -0.3187, 1.2955, -1.8695, -0.4389, -0.4678, 0.1812),
        mat3(0.4913, -1.4343, 2.7070, 0.2519, 0.3252, -0.1114, -0.2798, 0.5428, -1.2594));
}

// Blue to yellow, alike to readers with red-green colour blindness.
vec3 cividis(float t) {
    return slope_polynomial(t,
        mat3(0.4871, 0.4849, 0.4740, 0.4236, 0.3605, 0.0423, 0.1435, 0.0049, -0.5380),
        mat3(0.4314, 0.0685, -0.0298, -0.6951, 0.1447, 1.8569, -1.2017, -0.0994, -0.5541),
        mat3(1.5287, -0.2326, -2.6423, 1.2458, 0.0563, 0.4985, -1.3647, 0.1204, 1.1009));
}

// A smooth rainbow from dark blue to dark red.
vec3 turbo(float t) {
    return slope_polynomial(t,
        mat3(0.6288, 0.9853, 0.2587, 1.7860, -0.2574, -0.7016, -1.1555, -1.5922, 2.5565),
        mat3(-5.3709, -0.0356, -0.8434, 5.0299, 0.3153, -7.4559, 6.7395, 0.5656, 2.3156),
        mat3(-7.4886, 0.9888, 8.0069, -3.0359, -0.3066, -0.8600, 3.3200, -0.6531, -3.2452));
}

// Blue through grey at 0.5 to red, for signed values.
vec3 coolwarm(float t) {
    return slope_polynomial(t,
        mat3(0.8671, 0.8583, 0.8633, 0.5043, -0.0877, -0.6325, -0.4413, -1.0081, -0.5894),
        mat3(-0.4802, -0.0286, 0.5649, -0.0461, 0.5678, 0.4357, 0.3663, 0.1639, -0.3913),
        mat3(0.1612, -0.0054, -0.4369, -0.1541, -0.1833, 0.1589, -0.0731, -0.2560, 0.1792));
}

// From hue, saturation and value, each 0 to 1.
vec3 hsv2rgb(vec3 hsv) {
    vec3 away = abs(fract(hsv.x - vec3(0.0, 1.0, 2.0) / 3.0 + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(6.0 * away - 1.0, 0.0, 1.0));
}

// To hue, saturation and value, each 0 to 1.
vec3 rgb2hsv(vec3 rgb) {
    float top = max(rgb.r, max(rgb.g, rgb.b)), range = top - min(rgb.r, min(rgb.g, rgb.b));
    if (range <= 0.0)
        return vec3(0.0, 0.0, top);
    vec3 sixths = vec3(0.0, 2.0, 4.0) + (rgb.gbr - rgb.brg) / range;
    float hue = top == rgb.r ? sixths.r : top == rgb.g ? sixths.g : sixths.b;
    return vec3(fract(hue / 6.0), range / top, top);
}

// From the colours of an image or a deck to linear light.
vec3 srgbToLinear(vec3 colour) {
    vec3 curved = pow((max(colour, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(colour / 12.92, curved, greaterThan(colour, vec3(0.04045)));
}

// From linear light to colours for the screen.
vec3 linearToSrgb(vec3 light) {
    vec3 curved = 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * light, curved, greaterThan(light, vec3(0.0031308)));
}
