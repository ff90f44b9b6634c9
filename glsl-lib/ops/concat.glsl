// Joins up to eight inputs, none of them empty, along AXIS.
@include "lanewise.glsl"

#ifdef BLOCK_AXIS
#define READ(X) fk_quad_##X
#define LENGTH(X) (AXIS == BLOCK_AXIS ? (dim_##X(AXIS) + 3) / 4 : dim_##X(AXIS))
#else
#define READ(X) X
#define LENGTH(X) dim_##X(AXIS)
#endif

// Reads the element if it lies in this input, and goes on counting from the input's end.
#define TRY(X) \
    if (idx[AXIS] >= 0 && idx[AXIS] < LENGTH(X)) element = READ(X)(idx); \
    idx[AXIS] -= LENGTH(X)

V value_at(int idx[RANK]) {
    V element;
    TRY(X0);
#ifdef T_X1
    TRY(X1);
#endif
#ifdef T_X2
    TRY(X2);
#endif
#ifdef T_X3
    TRY(X3);
#endif
#ifdef T_X4
    TRY(X4);
#endif
#ifdef T_X5
    TRY(X5);
#endif
#ifdef T_X6
    TRY(X6);
#endif
#ifdef T_X7
    TRY(X7);
#endif
    return element;
}
