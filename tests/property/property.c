/* Random kernels give the values of an interpreter, with the passes on and off, on every target.
 *
 * FRAGKIT_SEED is the first seed, and FRAGKIT_SEEDS how many are run on the driver. */
#include <stdlib.h>

#include "program.h"

enum {
    DEFAULT_SEEDS = 10,
    GENERATED_PER_RUN = 20,
    /* Of a fragment's code. llvmpipe can take minutes to compile much more than this. */
    MAX_SIZE = 1600,
    PACKED_LANES = 4
};

static const float inputs[] = {0, 1, 2, 3, -1, -4, 7};
static const fk_passes levels[] = {FK_PASSES_MINIMAL, FK_PASSES_DEFAULT, FK_PASSES_INLINE_ALL};

static uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

/* False if the seed's program is too large, or has no exact result. */
static bool make_case(uint64_t seed, Case *test)
{
    bool is_packed = seed % 4 == 0;
    const Program *program = random_program(seed, is_packed ? PACKED_LANES : 1);
    if (program->size > MAX_SIZE)
        return false;
    float *outputs = test_memory(sizeof inputs);
    *test = (Case){
        .source = print_program(program),
        .name = test_format("seed-%llu", (unsigned long long)seed),
        .inputs = {{.floats = inputs, .count = COUNT_OF(inputs)}},
        .outputs = {{.floats = outputs, .count = COUNT_OF(inputs)}},
        .layout = is_packed ? FK_LAYOUT_PACKED4 : FK_LAYOUT_UNPACKED,
        .safe = seed % 3 == 0, /* nothing is undefined, so neither mode may change a value */
        .check = seed % 7 == 0,
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!interpret_program(program, inputs[i], &outputs[i]))
            return false;
    }
    return true;
}

static void for_each_case(uint64_t count, void (*check)(const Case *test))
{
    for (uint64_t seed = setting("FRAGKIT_SEED", 1); count > 0; seed++) {
        Case test;
        if (!make_case(seed, &test))
            continue;
        count--;
        for (size_t i = 0; i < COUNT_OF(levels); i++) {
            test.passes = levels[i];
            check(&test);
        }
    }
}

static void run(const Case *test)
{
    expect_run(test, HERE);
}

static void generate(const Case *test)
{
    FOR_EACH_TARGET (target)
        generate_case(test, target, HERE);
}

static void validate(const Case *test)
{
    Case strictest = *test;
    strictest.targets = ON_ES100;
    expect_valid(&strictest, HERE);
}

TEST(random_kernels_agree_with_an_interpreter)
{
    for_each_case(setting("FRAGKIT_SEEDS", DEFAULT_SEEDS), run);
}

/* With no driver to wait for, many more can be tried. A debug build checks every tree. */
TEST(random_kernels_are_accepted)
{
    for_each_case(setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) * GENERATED_PER_RUN, generate);
}

TEST(random_kernels_keep_to_appendix_a)
{
    for_each_case(setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) / 2, validate);
}

SUITE(cmocka_unit_test(random_kernels_agree_with_an_interpreter),
      cmocka_unit_test(random_kernels_are_accepted),
      cmocka_unit_test(random_kernels_keep_to_appendix_a))
