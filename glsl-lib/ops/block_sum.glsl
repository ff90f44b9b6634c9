// Sums of products for a block of the result: LAYERS rows of a quad. Fetches cost far more than
// arithmetic, and the elements of a block share theirs.
//
// The including kernel defines STEPS, and supplies `begin` and `add_step`. With PARTS above 1, the
// output has one more axis in front, and each of its entries takes a share of the steps.

// Called once, with the position of the block's first element.
void begin(int idx[RANK]);

// It pays to fetch everything before multiplying anything.
void add_step(int number, inout vec4 sums[LAYERS]);

#define QUADS(count) (((count) + 3) / 4)

#if PARTS * RUNS == 1
void fk_block(int idx[RANK], out vec4 block[LAYERS]) {
    begin(idx);
    @unroll for (int row = 0; row < LAYERS; row++) block[row] = vec4(0.0);
    for (int number = 0; number < STEPS; number++) add_step(number, block);
}
#else
// Summing in short runs keeps the rounding error small.
void add_run(int first, inout vec4 totals[LAYERS]) {
    vec4 sums[LAYERS];
    for (int i = 0; i < RUN_LENGTH; i++) {
        if (first + i >= STEPS) break;
        add_step(first + i, sums);
    }
    @unroll for (int row = 0; row < LAYERS; row++) totals[row] += sums[row];
}

void fk_block(int idx[RANK], out vec4 block[LAYERS]) {
    begin(idx);
    int part = PARTS > 1 ? idx[0] : 0;
    @unroll for (int row = 0; row < LAYERS; row++) block[row] = vec4(0.0);
    for (int run = 0; run < RUNS; run++) add_run((part * RUNS + run) * RUN_LENGTH, block);
}
#endif
