/* Macros as kernels write them. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define SIZES \
    const int width, /* in texels */ \
    const int height,
#define GROUPED (1 + 2)
#define NEGATIVE -1
#define JOIN(a, b) a ## b
#ifdef WIDE // chosen by the host
#  define REAL JOIN(float, 4)
#else
#  define REAL float
#endif

#if 0
This isn't code, and neither is "this.
#error don't
#endif

__kernel void run(SIZES __global REAL *out)
{
    int n = GROUPED - NEGATIVE - - 1, *p = & n;
    #pragma unroll 4
    for (int i = 0; i < 0xE + 1; i ++) n += n / *p + + i; // a comment \
    that goes on
    printf("a  // b \" /* c */ %c%c\n", '"', '\'');
}
