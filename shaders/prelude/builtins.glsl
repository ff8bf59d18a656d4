// The built-in uniforms, one to a line. A line is left out if an earlier prelude declares the name,
// or if the source has a global of its own by that name.
uniform vec2 iResolution;
uniform float iAspect;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform float iSlideTime;
uniform int iFrame;
uniform int iStep;
uniform int iSteps;
uniform int iSlide;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform vec2 iMouseDelta;
uniform vec2 iMouseNorm;
uniform float iHovered;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
uniform vec3 iChannelResolution[4];
uniform sampler2D iSceneDepth;
