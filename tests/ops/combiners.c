/* Reductions with a combiner that no operator has: it takes vectors, and does not commute. */
#include "ops/long_loops.h"
#include "ops/reduce/parts.h"

/* (a, b) is the map from x to a * x + b. */
static const Combiner composition = {
    "compose",
    "Operand compose(Operand f, Operand g) { return Operand(g.x * f.x, g.x * f.y + g.y); }",
    2,
    {1, 0}};

/* Of [steps, elements, 2], along the first axis. */
static void plan_composition(Op *op)
{
    fk_value *maps = op->inputs[0];
    Dims dims = fk_dims_of(maps);
    OpKernel kernel = {.op = op, .file = "merge.glsl"};
    fk_op_bind(&kernel, "Parts", maps);
    op->outputs[0] =
        fk_op_emit_nest(&kernel, (Nest){DIMS(dims.sizes[1]), fk_value_type(maps),
                                        DIMS(dims.sizes[0]), .combiner = &composition});
}

static const OpRow *find_composition(Op *op, const char *type)
{
    static const OpRow row = {"Compose", 1, 1, 1, .plan = plan_composition};
    (void)op;
    (void)type;
    return &row;
}

static void expect_composition(fk_type type, int steps, const Config *config)
{
    enum { ELEMENTS = 3 };
    Host *maps = new_host(type, DIMS(steps, ELEMENTS, 2));
    Host *total = HOST(type, DIMS(1, ELEMENTS, 2), 1, 0, 1, 0, 1, 0);
    for (size_t i = 0; i < maps->count; i += 2) {
        double *g = &maps->values[i], *f = &total->values[i % total->count];
        g[0] = one_in(2) ? 1 : -1;
        g[1] = random_int(-9, 9);
        f[0] *= g[0];
        f[1] = g[0] * f[1] + g[1];
    }
    EXPECT_OP("Compose", .inputs = {maps}, .find = find_composition, .config = config,
              .outputs = {total});
}

TEST(steps_keep_their_order_through_runs_and_parts)
{
    static const int steps[] = {0, 7, 601, 9001};
    FOR_EACH_CASE (number, 8)
        expect_composition(number / 4 % 2 ? FK_TYPE_INT32 : F32, steps[number % 4], NULL);
}

TEST(parts_are_merged_in_parts)
{
    FOR_EACH_CASE (number, 3) {
        Config config = next_config();
        config.limits = (fk_limits){.loop_iterations = 50};
        expect_composition(F32, random_int(101, 400), &config);
    }
}

SUITE(cmocka_unit_test(steps_keep_their_order_through_runs_and_parts),
      cmocka_unit_test(parts_are_merged_in_parts))
