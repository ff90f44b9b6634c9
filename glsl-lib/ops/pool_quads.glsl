// Pooling over a small window, for four elements of BLOCK_AXIS at once. Padding is left out.
@include "quad_lanes.glsl"

void fk_block(int idx[RANK], out vec4 block[1]) {
    vec4 nothing = vec4(identity), total = nothing;
    @unroll for (int tap = 0; tap < TAPS; tap++) {
        int at[RANK];
        bool is_inside = true;
        @unroll for (int axis = 0; axis < RANK; axis++) {
            int reach = tap / TAP_STRIDE(axis) % SIZE(axis) * DILATION(axis) - PAD_BEFORE(axis);
            at[axis] = idx[axis] * STRIDE(axis) + reach;
            if (PAD_BEFORE(axis) > 0) is_inside = is_inside && at[axis] >= 0;
            if (OVERHANGS(axis) == 1) is_inside = is_inside && at[axis] < dim_X(axis);
        }
        at[BLOCK_AXIS] /= 4;
        vec4 quad = mapped(fk_quad_X(at), vec4(0));
        total = combine(total, is_inside ? quad : nothing);
    }
    block[0] = total;
}
