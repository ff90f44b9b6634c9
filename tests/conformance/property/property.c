/* Random kernels give the values of an interpreter, with the passes on and off, on every target.
 *
 * FRAGKIT_SEED is the first seed, and FRAGKIT_SEEDS how many are run on the driver. */
#include <string.h>

#include "program.h"

enum {
    DEFAULT_SEEDS = 10,
    GENERATED_PER_RUN = 20,
    /* Of a fragment's code. llvmpipe can take minutes to compile much more than this. */
    MAX_SIZE = 1600,
    PACKED_LANES = 4,
    INDEXED_SHARE = 2, /* an indexed program is made as for so many lanes */
    TRIES_PER_KERNEL = 20
};

static const float inputs[] = {0, 1, 2, 3, -1, -4, 7};
static const fk_passes levels[] = {FK_PASSES_MINIMAL, FK_PASSES_DEFAULT, FK_PASSES_INLINE_ALL};

/* False if the seed's program is too large, or has no exact result. */
static bool make_case(uint64_t seed, Case *test)
{
    bool is_packed = seed % 4 == 0;
    const Program *program = random_program(seed, is_packed ? PACKED_LANES : 1, false);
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
        if (!interpret_program(program, (Given){.input = inputs[i]}, &outputs[i]))
            return false;
    }
    return true;
}

static void for_each_case(uint64_t count, void (*check)(const Case *test))
{
    for (uint64_t seed = seed_setting("FRAGKIT_SEED", 1); count > 0; seed++) {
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

/* Rows that fill their texels, and that do not; in a texture of their own shape, and not. */
static fk_shape pick_shape(uint64_t choice)
{
    static const int shapes[][2] = {{3, 8}, {5, 12}, {2, 16}, {3, 7}, {4, 6}, {37, 4}, {1, 9}};
    return (fk_shape){shapes[choice % COUNT_OF(shapes)], 2};
}

static Data numbered_input(fk_shape shape, int period, fk_layout layout)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)((int)(i * 7) % period - 3);
    return (Data){.floats = values, .count = count, .shape = shape, .layout = layout};
}

static bool make_indexed_case(uint64_t seed, Case *test)
{
    static const fk_layout layouts[] = {FK_LAYOUT_PACKED4, FK_LAYOUT_PACKED4, FK_LAYOUT_PACKED,
                                        FK_LAYOUT_PACKED4, FK_LAYOUT_UNPACKED};
    const Program *program = random_program(seed, INDEXED_SHARE, true);
    fk_shape shape = pick_shape(seed);
    Data input = numbered_input(shape, 11, FK_LAYOUT_AUTO);
    Data table = numbered_input(pick_shape(seed / 3), 53, layouts[seed / 2 % COUNT_OF(layouts)]);
    float *outputs = test_memory(input.count * sizeof *outputs);
    *test = (Case){
        .source = print_program(program),
        .name = test_format("indexed-seed-%llu", (unsigned long long)seed),
        .inputs = {input, table},
        .shape = shape,
        .outputs = {{.floats = outputs, .count = input.count}},
        .layout = layouts[seed % COUNT_OF(layouts)],
    };
    for (int i = 0; i < (int)input.count; i++) {
        Given given = {input.floats[i], {i / shape.dims[1], i % shape.dims[1]}, .table = &table};
        if (program->size > MAX_SIZE || !interpret_program(program, given, &outputs[i]))
            return false;
    }
    return true;
}

/* Only those whose lanes are vectorised, which the shader shows by having no `process`. */
static void for_each_indexed_case(uint64_t count, void (*check)(const Case *test))
{
    uint64_t first = seed_setting("FRAGKIT_SEED", 1), tries = count * TRIES_PER_KERNEL;
    for (uint64_t seed = first; count > 0; seed++) {
        Case test;
        assert_in_range(seed - first, 0, tries);
        if (!make_indexed_case(seed, &test) || strstr(test.source, "@inline float process") ||
            strstr(generate_case(&test, FK_TARGET_ES300, HERE), " process("))
            continue;
        count--;
        test.targets = seed / 8 % 2 ? ON_ES100 : ON_ES300;
        check(&test);
    }
}

/* The forms ---------------------------------------------------------------------------------- */

typedef enum Form { PAIRS, MIXED, COLUMN_SUMS, ROW_SUMS, RUNNING_SUMS, SCATTERED, FORM_COUNT } Form;

/* Each calls a random kernel's process, as `element`. Where that is repeated in a loop, its
 * globals must start afresh each time. */
static const char *const entries[] = {
    [PAIRS] = "vec2 process(int idx[2]) { return vec2(element(idx), idx[1]); }",
    [MIXED] = "void process(int idx[2], out float X, out vec2 Y) {\n"
              "  X = element(idx); Y = vec2(X, idx[1]); }",
    [COLUMN_SUMS] = "@reduce(add, 0) float process(int idx[2]) { return element(idx); }",
    [ROW_SUMS] = "@reduce(add, 1) float process(int idx[2]) { return element(idx); }",
    [RUNNING_SUMS] = "@scan(add, 1) float process(int idx[2]) { return element(idx); }",
    [SCATTERED] = "@scatter(add, dim_A(1)) float process(int idx[2], out int at[1]) {\n"
                  "  at[0] = idx[1]; return element(idx); }"};

/* What the form makes of the elements. False if a sum could be inexact. */
static bool apply_form(Form form, Case *test)
{
    Data elements = test->outputs[0];
    size_t count = elements.count, columns = (size_t)test->shape.dims[1];
    size_t counts[] = {2 * count, 2 * count, columns, count / columns, count, columns};
    float *results = test_memory(counts[form] * sizeof *results), magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        float element = elements.floats[i];
        magnitude += fabsf(element);
        if (form == PAIRS || form == MIXED) {
            results[2 * i] = element;
            results[2 * i + 1] = (float)(i % columns);
        } else if (form == RUNNING_SUMS) {
            results[i] = element + (i % columns ? results[i - 1] : 0);
        } else {
            results[form == ROW_SUMS ? i / columns : i % columns] += element;
        }
    }
    test->outputs[form == MIXED] = (Data){.floats = results, .count = counts[form]};
    test->source =
        test_format("#define process element\n%s#undef process\n%s", test->source, entries[form]);
    if (form == PAIRS || form == MIXED) {
        const int dims[] = {test->shape.dims[0], test->shape.dims[1], 2};
        test->shape = (fk_shape){memcpy(test_memory(sizeof dims), dims, sizeof dims), 3};
    }
    return magnitude < 0x1p24f;
}

static void run_forms(uint64_t count)
{
    uint64_t first = seed_setting("FRAGKIT_SEED", 1);
    for (uint64_t seed = first, done = 0; done < count; seed++) {
        Case test;
        Form form = (Form)((first + done) % FORM_COUNT);
        if (!make_indexed_case(seed, &test) || !apply_form(form, &test))
            continue;
        done++;
        test.passes = levels[seed % COUNT_OF(levels)];
        test.layout = seed % 2 ? FK_LAYOUT_AUTO : test.layout;
        test.targets = seed / 8 % 2 ? ON_ES100 : ON_ES300;
        expect_run(&test, HERE);
    }
}

/* The tests ---------------------------------------------------------------------------------- */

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
    for_each_case(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS), run);
}

/* With no driver to wait for, many more can be tried. A debug build checks every tree. */
TEST(random_kernels_are_accepted)
{
    for_each_case(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) * GENERATED_PER_RUN, generate);
}

TEST(random_kernels_keep_to_appendix_a)
{
    for_each_case(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) / 2, validate);
}

TEST(vectorised_kernels_agree_with_an_interpreter)
{
    for_each_indexed_case(2 * seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS), run);
}

TEST(vectorised_kernels_are_accepted)
{
    for_each_indexed_case(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) * GENERATED_PER_RUN,
                          generate);
}

TEST(vectorised_kernels_keep_to_appendix_a)
{
    for_each_indexed_case(seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS) / 2, validate);
}

TEST(kernels_of_every_form_agree_with_an_interpreter)
{
    run_forms(2 * seed_setting("FRAGKIT_SEEDS", DEFAULT_SEEDS));
}

SUITE(cmocka_unit_test(kernels_of_every_form_agree_with_an_interpreter),
      cmocka_unit_test(vectorised_kernels_agree_with_an_interpreter),
      cmocka_unit_test(vectorised_kernels_are_accepted),
      cmocka_unit_test(vectorised_kernels_keep_to_appendix_a),
      cmocka_unit_test(random_kernels_agree_with_an_interpreter),
      cmocka_unit_test(random_kernels_are_accepted),
      cmocka_unit_test(random_kernels_keep_to_appendix_a))
