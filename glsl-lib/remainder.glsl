// Signed % as in C. ES 1.00 has no %, and elsewhere drivers differ on negative operands.

#define REMAINDER(T)                                     \
    T fk_remainder(T a, T b) { return a - b * (a / b); } \
    T fk_remainder_assign(inout T a, T b) { return a -= b * (a / b); }

REMAINDER(int)
REMAINDER(ivec2)
REMAINDER(ivec3)
REMAINDER(ivec4)
