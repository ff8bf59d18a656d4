// Complex numbers, as vec2(real, imaginary). Many-valued functions give the principal value.
#pragma once

// a times b.
vec2 cmul(vec2 a, vec2 b) {
    return a.x * b + a.y * vec2(-b.y, b.x);
}

// The conjugate.
vec2 cconj(vec2 z) {
    return vec2(z.x, -z.y);
}

// 1 over z.
vec2 cinv(vec2 z) {
    return cconj(z) / dot(z, z);
}

// a over b.
vec2 cdiv(vec2 a, vec2 b) {
    return cmul(a, cinv(b));
}

// The modulus.
float cabs(vec2 z) {
    return length(z);
}

// The argument, from -pi to pi; 0 for 0.
float carg(vec2 z) {
    return z == vec2(0.0) ? 0.0 : atan(z.y, z.x);
}

// The number with this modulus and argument.
vec2 cpolar(float modulus, float argument) {
    return modulus * vec2(cos(argument), sin(argument));
}

// e to the z.
vec2 cexp(vec2 z) {
    return cpolar(exp(z.x), z.y);
}

// The natural logarithm.
vec2 clog(vec2 z) {
    return vec2(log(length(z)), carg(z));
}

// z to a complex power; 0 for 0.
vec2 cpow(vec2 z, vec2 power) {
    return z == vec2(0.0) ? z : cexp(cmul(power, clog(z)));
}

// z to a real power.
vec2 cpow(vec2 z, float power) {
    return cpow(z, vec2(power, 0.0));
}

// The square root.
vec2 csqrt(vec2 z) {
    return cpolar(sqrt(length(z)), 0.5 * carg(z));
}

// The sine.
vec2 csin(vec2 z) {
    return vec2(sin(z.x) * cosh(z.y), cos(z.x) * sinh(z.y));
}

// The cosine.
vec2 ccos(vec2 z) {
    return vec2(cos(z.x) * cosh(z.y), -sin(z.x) * sinh(z.y));
}
