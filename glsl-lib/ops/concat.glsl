// Joins up to eight inputs, none of them empty, along AXIS. Or else, if the result IS_FLAT, all their
// elements, whatever their shapes.
@include "as_size.glsl"
@include "lanewise.glsl"

#ifdef BLOCK_AXIS
#define READ(X) fk_quad_##X
#define LENGTH(X) (AXIS == BLOCK_AXIS ? (dim_##X(AXIS) + 3) / 4 : dim_##X(AXIS))
#else
#define READ(X) X
#define LENGTH(X) dim_##X(AXIS)
#endif

// Reads the element if it lies in this input, and goes on counting from the input's end.
#ifdef IS_FLAT
#define TRY(X) { \
    int at[RANK_##X], rest = idx[0], count = 1; \
    @unroll for (int axis = RANK_##X - 1; axis >= 0; axis--) { \
        int whole = axis > 0 ? small_quotient(rest, inverse_of(dim_##X(axis))) : 0; \
        at[axis] = rest - whole * dim_##X(axis); \
        rest = whole; \
        count *= dim_##X(axis); \
    } \
    if (idx[0] >= 0 && idx[0] < count) element = X(at); \
    idx[0] -= count; \
}
#else
#define TRY(X) \
    if (idx[AXIS] >= 0 && idx[AXIS] < LENGTH(X)) element = READ(X)(idx); \
    idx[AXIS] -= LENGTH(X)
#endif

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
