// Joins the phases of a transposed convolution, X [N, M, phases, rows, columns], and crops them.
@include "as_size.glsl"
@include "lanewise.glsl"

V value_at(int idx[RANK]) {
    int row = idx[2] + AS_SIZE(BEFORE(2)), column = idx[3] + AS_SIZE(BEFORE(3)), at[5];
    at[0] = idx[0];
    at[1] = idx[1];
    at[3] = row / STRIDE(2);
    at[4] = column / STRIDE(3);
    at[2] = (row - at[3] * STRIDE(2)) * STRIDE(3) + column - at[4] * STRIDE(3);
    return READ_X(at);
}
