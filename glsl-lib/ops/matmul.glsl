// Matrix products. Axis A_INNER of A is summed over. Each other axis of A that is longer than 1
// follows the result's axis A_SOURCE(axis), which is -1 for the rest. Likewise for B.
@include "nest.glsl"

int a[RANK_A], b[RANK_B];

void begin(int idx[RESULT_RANK]) {
    @unroll for (int axis = 0; axis < RANK_A; axis++)
        if (A_SOURCE(axis) >= 0) a[axis] = idx[max(A_SOURCE(axis), 0)];
    @unroll for (int axis = 0; axis < RANK_B; axis++)
        if (B_SOURCE(axis) >= 0) b[axis] = idx[max(B_SOURCE(axis), 0)];
}

Operand operand(int counter[1]) {
    a[A_INNER] = counter[0];
    b[B_INNER] = counter[0];
#ifdef IS_WIDE
    return product(wide(A(a)), wide(B(b)));
#else
    return A(a) * B(b);
#endif
}
