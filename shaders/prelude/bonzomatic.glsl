// Makes other drivers accept what NVIDIA's does, since that is what these shaders are written on.
#extension GL_ARB_shading_language_420pack : enable

#define active active_
#define cast cast_
#define common common_
#define filter filter_
#define half half_
#define input input_
#define long long_
#define output output_
#define partition partition_
#define short short_
#define union union_
#define noise1 noise1_
#define noise2 noise2_
#define noise3 noise3_
#define noise4 noise4_
