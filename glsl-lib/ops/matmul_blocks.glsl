// Matrix products, a block at a time. A_INNER, A_SOURCE and the same for B are as in matmul.glsl.
//
// The block's rows follow axis A_KEPT of A, whose quads lie along its inner axis. The block's quad
// follows axis B_KEPT of B, whose quads lie along axis B_QUADS: that one, or the inner one.
#define LENGTH dim_A(A_INNER)
#define STEPS QUADS(LENGTH)
@include "block_sum.glsl"

int a[RANK_A], b[RANK_B];

void begin(int idx[RANK]) {
    const int first = PARTS > 1 ? 1 : 0;
    @unroll for (int axis = 0; axis < RANK_A; axis++)
        a[axis] = A_SOURCE(axis) < 0 ? 0 : idx[first + max(A_SOURCE(axis), 0)];
    @unroll for (int axis = 0; axis < RANK_B; axis++)
        b[axis] = B_SOURCE(axis) < 0 ? 0 : idx[first + max(B_SOURCE(axis), 0)];
    if (B_QUADS == B_KEPT) b[B_KEPT] /= 4;
}

vec4 quad_of_a(int at[RANK_A], int number, int row) {
    at[A_KEPT] += row;
    at[A_INNER] = number;
    return fk_quad_A(at);
}

vec4 quad_of_b(int at[RANK_B], int number, int column) {
#if B_QUADS == B_INNER
    at[B_KEPT] += column;
    at[B_INNER] = number;
#else
    at[B_INNER] = 4 * number + column;
#endif
    return fk_quad_B(at);
}

void add_step(int number, inout vec4 sums[LAYERS]) {
    mat4 square;
    @unroll for (int column = 0; column < 4; column++)
        square[column] = quad_of_b(b, number, column);
#if !HAS_FEW_REGISTERS
    vec4 rows[LAYERS];
    @unroll for (int row = 0; row < LAYERS; row++) rows[row] = quad_of_a(a, number, row);
#define ROW(row) rows[row]
#else
#define ROW(row) quad_of_a(a, number, row)
#endif
#if B_QUADS == B_INNER
    @unroll for (int row = 0; row < LAYERS; row++) sums[row] += ROW(row) * square;
#else
    // A's lanes beyond the end are zero, but an infinity beyond the end of B would make them NaN.
    @unroll for (int column = 1; column < 4; column++)
        if (HAS_TAIL == 1 && 4 * number + column >= LENGTH) square[column] = vec4(0.0);
    @unroll for (int row = 0; row < LAYERS; row++) sums[row] += square * ROW(row);
#endif
}
