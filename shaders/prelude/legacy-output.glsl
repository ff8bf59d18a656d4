// GLSL 1.x's output.
layout(location = 0) out vec4 slope_colours[1];
#define gl_FragData slope_colours
#define gl_FragColor slope_colours[0]
