// GLSL 1.x's words. The lookups are functions, as old sources name their own samplers "texture".
#define varying in
#define texture2D slope_texture
#define textureCube slope_texture
#define texture2DLod textureLod
#define texture2DLodEXT textureLod
#define textureCubeLod textureLod
#define textureCubeLodEXT textureLod
#define texture2DProj textureProj

vec4 slope_texture(sampler2D map, vec2 at) { return texture(map, at); }
vec4 slope_texture(sampler2D map, vec2 at, float bias) { return texture(map, at, bias); }
vec4 slope_texture(samplerCube map, vec3 at) { return texture(map, at); }
vec4 slope_texture(samplerCube map, vec3 at, float bias) { return texture(map, at, bias); }
