// Makes desktop GLSL 3.30 accept what a browser does.
#extension GL_ARB_shading_language_packing : enable
#extension GL_ARB_shading_language_420pack : enable

// Names that a browser leaves free and desktop drivers reserve.
#define packed packed_
#define sample sample_
#define filter filter_
#define patch patch_
#define row_major row_major_
#define noise1 noise1_
#define noise2 noise2_
#define noise3 noise3_
#define noise4 noise4_
