// Sums of products for a block of the result: LAYERS rows of a quad. Fetches cost far more than
// arithmetic, and the elements of a block share theirs.
//
// The including kernel supplies `begin` and `add_step`. It defines STEPS, which is STEP_COUNT but
// comes from its inputs' sizes, so that one program can serve other sizes. With PARTS above 1, the
// output has one more axis in front, for the parts.
@include "kept_loop.glsl"

// Called once, with the position of the block's first element.
void begin(int idx[RANK]);

// It pays to fetch everything before multiplying anything, unless the device HAS_FEW_REGISTERS; and
// on llvmpipe, to fetch first what all the rows share.
void add_step(int number, inout vec4 sums[LAYERS]);

#define QUADS(count) (((count) + 3) / 4)

// llvmpipe runs a loop's body once more after the test at its top has failed, with nothing stored.
// So the loops here are left at their bottom.
#if STEP_COUNT == 1
void add_steps(int part, inout vec4 sums[LAYERS]) { add_step(0, sums); }
#elif HAS_FEW_REGISTERS
// Then a part is one run.
void add_steps(int part, inout vec4 sums[LAYERS]) {
    int first = part * RUN_LENGTH, count = PARTS > 1 ? min(STEPS - first, RUN_LENGTH) : STEPS;
    for (int i = 0; i < KEPT(count); i++) add_step(first + i, sums);
}
#elif PARTS * RUNS == 1
void add_steps(int part, inout vec4 sums[LAYERS]) {
    const int steps = STEPS;
    for (int number = 0; number < steps; number++) {
        add_step(number, sums);
        if (number + 1 >= steps) break;
    }
}
#else
void add_steps(int part, inout vec4 totals[LAYERS]) {
    for (int run = 0; run < RUNS; run++) {
        int first = (part * RUNS + run) * RUN_LENGTH;
        vec4 sums[LAYERS];
        for (int i = 0; i < RUN_LENGTH; i++) {
            if (first + i >= STEPS) break;
            add_step(first + i, sums);
            if (i + 1 >= RUN_LENGTH) break;
        }
        @unroll for (int row = 0; row < LAYERS; row++) totals[row] += sums[row];
    }
}
#endif

void fk_block(int idx[RANK], out vec4 block[LAYERS]) {
    begin(idx);
    @unroll for (int row = 0; row < LAYERS; row++) block[row] = vec4(0.0);
    add_steps(PARTS > 1 ? idx[0] : 0, block);
}
