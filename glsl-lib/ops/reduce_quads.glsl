// Reduces whole axes of X, which lies in quads along QUAD_AXIS. src/ops/reduce/quads.c has the
// numbers.
//
// A step reads GROUP neighbouring quads along INNER, the innermost axis that is reduced. The steps
// form a nest, with SPAN(axis) of them along each axis. The output has X's rank, and its index on
// INNER says which part of the steps to take.
@include "as_size.glsl"
@include "kept_loop.glsl"
@include "quad_lanes.glsl"

// The runs are not loops here, so the last of a part can be short, and the parts even.
#define PART_LENGTH ((STEP_COUNT + PARTS - 1) / PARTS)

// A program that IS_GENERAL takes no short cut that depends on a size.
#define DIVIDES(part, whole) (IS_GENERAL == 0 && (whole) % (part) == 0)
#define HAS_RUNS (IS_GENERAL == 1 || RUNS > 1)

#define QUADS_ALONG(axis) ((axis) == QUAD_AXIS ? (dim_X(axis) + 3) / 4 : dim_X(axis))

vec4 operand_at(int at[RANK], vec4 centre, float nothing) {
    vec4 quad = mapped(fk_quad_X(at), centre);
#if REDUCES_QUADS
    if (dim_X(QUAD_AXIS) % 4 != 0 && at[QUAD_AXIS] == dim_X(QUAD_AXIS) / 4) {
        @unroll for (int lane = 1; lane < 4; lane++)
            if (lane >= dim_X(QUAD_AXIS) % 4) quad[lane] = nothing;
    }
#endif
    return DIVIDES(GROUP, QUADS_ALONG(INNER)) || at[INNER] < QUADS_ALONG(INNER) ? quad : vec4(nothing);
}

vec4 reduce_part(int at[RANK], vec4 centre, float nothing) {
    int first = at[INNER] * AS_SIZE(PART_LENGTH), left_in_run = AS_SIZE(RUN_LENGTH);
    vec4 total = vec4(nothing), earlier_runs = total;
    for (int k = 0; k < (IS_GENERAL == 1 || PART_LENGTH > 1 ? KEPT(AS_SIZE(PART_LENGTH)) : 1); k++) {
        int number = first + k, rest = number;
        @unroll for (int axis = INNER; axis >= OUTER; axis--) {
            if (IS_REDUCED(axis) == 1) {
                at[axis] = axis == OUTER ? rest : rest % SPAN(axis);
                if (axis > OUTER) rest /= SPAN(axis);
            }
        }
        at[INNER] *= GROUP;
        vec4 group = operand_at(at, centre, nothing);
        @unroll for (int i = 1; i < GROUP; i++) {
            at[INNER]++;
            group = combine(group, operand_at(at, centre, nothing));
        }
        bool is_taken = DIVIDES(PART_LENGTH, STEP_COUNT) || number < AS_SIZE(STEP_COUNT);
        total = combine(total, is_taken ? group : vec4(nothing));
        if (HAS_RUNS && --left_in_run == 0) {
            left_in_run = AS_SIZE(RUN_LENGTH);
            earlier_runs = combine(earlier_runs, total);
            total = vec4(nothing);
        }
    }
    return HAS_RUNS ? combine(earlier_runs, total) : total;
}

#if REDUCES_QUADS
// Each lane of the output, along BLOCK_AXIS, has a reduction of its own.
void fk_block(int idx[RANK], out vec4 block[1]) {
    float nothing = identity;
    vec4 totals;
    for (int lane = 0; lane < min(dim_out(BLOCK_AXIS), 4); lane++) {
        int at[RANK] = idx;
        at[BLOCK_AXIS] += lane;
        float centre = 0.0;
#ifdef T_Centre
        int place[RANK] = at;
        place[INNER] = 0;
        centre = Centre(place);
#endif
        vec4 part = reduce_part(at, vec4(centre), nothing);
        float total = COMBINE(COMBINE(part.x, part.y), COMBINE(part.z, part.w));
        totals = vec4(lane == 0 ? total : totals.x, lane == 1 ? total : totals.y,
                      lane == 2 ? total : totals.z, total);
    }
    block[0] = totals;
}
#else
void fk_block(int idx[RANK], out vec4 block[1]) {
    idx[QUAD_AXIS] /= 4;
    vec4 centre;
#ifdef T_Centre
    int place[RANK] = idx;
    place[INNER] = 0;
    centre = fk_quad_Centre(place);
#endif
    block[0] = reduce_part(idx, centre, identity);
}
#endif
