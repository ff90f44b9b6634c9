//0000000030
#define CAT(a, b) a ## b
#define VEC(n) CAT(vec, n)
#extension GL_OES_standard_derivatives : enable
@include "lib/../a.glsl";
#include "b.glsl"
#if defined(N) && RANK_A * 2 > (1 << 2) || !GL_ES
#line 10 2
#define SUM(v) (v.x + \
                v.y) /* the first two */
#elif __VERSION__ == 100
#error too old
#else
#pragma optimize(off)
#endif
float process() { return SUM(VEC(N)(A(), __LINE__, ONE)); }
#undef SUM
//include
#ifndef ONE
#define ONE 1.0
#endif
