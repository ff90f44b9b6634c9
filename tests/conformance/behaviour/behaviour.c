/* A kernel gives the same answer on every target, in every layout and in every storage.
 *
 * FRAGKIT_TEST_CONTEXT names the context that the environment is meant to give: "es2", for ES 2.0
 * without float textures, or "softpipe". */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/behaviour/scenarios.h"

static bool context_is(const char *name)
{
    const char *context = getenv("FRAGKIT_TEST_CONTEXT");
    return context && strcmp(context, name) == 0;
}

static unsigned targets_here(void)
{
    return context_is("es2") ? ON_ES100 : ON_ES100 | NOT_ON_ES100;
}

TEST(the_context_is_the_one_that_was_asked_for)
{
    fk_device_info info;
    fk_error error = {0};
    fk_device_get_info(test_device(FK_TARGET_ES100), &info, &error);
    ASSERT_OK(&error);
    if (getenv("FRAGKIT_TEST_CONTEXT") && !strstr(info.version, "Mesa"))
        skip_test("only Mesa gives other contexts on request");

    assert_int_equal(info.target, FK_TARGET_ES100);
    if (context_is("softpipe"))
        ASSERT_CONTAINS(info.renderer, "softpipe");
    if (context_is("es2")) {
        ASSERT_CONTAINS(info.version, "OpenGL ES 2.0");
        assert_true(info.limits.no_float_textures);
        assert_false(info.half_floats);
        assert_int_equal(info.storage, FK_STORAGE_F32_IN_RGBA8);
    }
}

/* Scenarios ---------------------------------------------------------------------------------- */

static bool is_picture(fk_shape shape)
{
    return shape.rank == 3 && shape.dims[2] <= 4;
}

static bool is_valid(const Scenario *scenario, fk_layout layout, fk_storage storage)
{
    if ((layout == FK_LAYOUT_AUTO) != (storage == FK_STORAGE_AUTO))
        return false;
    if (layout == FK_LAYOUT_IMAGE && !is_picture(scenario->shape))
        return false;
    switch (storage) {
    case FK_STORAGE_F32: return !context_is("es2");
    case FK_STORAGE_F16: return !context_is("es2") && scenario->dtype == FK_FLOAT32;
    case FK_STORAGE_UNORM8: return scenario->dtype == FK_FLOAT32;
    case FK_STORAGE_F32_IN_RGBA8: return layout == FK_LAYOUT_UNPACKED;
    case FK_STORAGE_U8:
    case FK_STORAGE_I8: return false; /* The scenarios' integers are too large. */
    default: return true;
    }
}

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return *seed;
}

/* Values that the storage holds exactly. */
static Data make_input(const Case *test, fk_shape shape, fk_dtype dtype, uint32_t seed)
{
    size_t count = fk_shape_count(shape);
    float *floats = dtype == FK_FLOAT32 ? test_memory(count * sizeof *floats) : NULL;
    int32_t *ints = floats ? NULL : test_memory(count * sizeof *ints);
    float steps = test->storage == FK_STORAGE_UNORM8 ? 255 : 256;
    for (size_t i = 0; i < count; i++) {
        if (floats)
            floats[i] = (float)(next_random(&seed) >> 24) / steps;
        else
            ints[i] = (int32_t)(next_random(&seed) >> 11) - (1 << 20);
    }
    bool fits = test->layout != FK_LAYOUT_IMAGE || is_picture(shape);
    return (Data){.floats = floats,
                  .ints = ints,
                  .shape = shape,
                  .layout = fits ? test->layout : FK_LAYOUT_PACKED4};
}

static Data compute_output(const Scenario *scenario, const Data *inputs, int output)
{
    fk_shape shape = scenario->shape;
    size_t count = fk_shape_count(shape);
    float *floats = scenario->dtype == FK_FLOAT32 ? test_memory(count * sizeof *floats) : NULL;
    int32_t *ints = floats ? NULL : test_memory(count * sizeof *ints);
    int idx[FK_MAX_RANK] = {0};
    for (size_t i = 0; i < count; i++) {
        double value = scenario->reference(&(Element){inputs, output, idx, shape.rank});
        if (floats)
            floats[i] = (float)value;
        else
            ints[i] = (int32_t)value;
        for (int axis = shape.rank - 1; axis >= 0 && ++idx[axis] == shape.dims[axis]; axis--)
            idx[axis] = 0;
    }
    return (Data){.floats = floats, .ints = ints, .shape = shape};
}

static void run_scenario(const Scenario *scenario, fk_layout layout, fk_storage storage)
{
    /* A half float may be rounded towards zero; an 8-bit value is rounded to the nearest. */
    Case test = {.source = scenario->source,
                 .shape = scenario->is_shape_given ? scenario->shape : (fk_shape){0},
                 .layout = layout,
                 .storage = storage,
                 .targets = targets_here(),
                 .absolute = 2e-6 + (storage == FK_STORAGE_UNORM8 ? 0.5 / 255 : 0),
                 .relative = storage == FK_STORAGE_F16 ? 0x1p-10 : 0};
    memcpy(test.settings, scenario->settings, sizeof test.settings);
    for (uint32_t i = 0; scenario->inputs[i].dims; i++)
        test.inputs[i] = make_input(&test, scenario->inputs[i], scenario->dtype, 1000 * i + 7);
    for (int i = 0; i <= scenario->extra_outputs; i++)
        test.outputs[i] = compute_output(scenario, test.inputs, i);
    expect_run(&test, HERE);
}

static void run_every_pairing(const Scenario *scenario)
{
    for (fk_layout layout = FK_LAYOUT_AUTO; fk_layout_name(layout); layout++)
        for (fk_storage storage = FK_STORAGE_AUTO; fk_storage_name(storage); storage++)
            if (is_valid(scenario, layout, storage) && takes_case())
                run_scenario(scenario, layout, storage);
}

TEST(every_scenario_agrees_with_the_cpu)
{
    for_each_scenario(run_every_pairing);
}

/* Storage ------------------------------------------------------------------------------------ */

TEST(by_default_floats_keep_their_full_precision)
{
    EXPECT(.source = "float process() { return A() + B(); }", .targets = targets_here(),
           .inputs = {{FLOATS(2049, 100000, 1.0001F, 1.5F, -2, 1e6F)}, {FLOATS(0, 0, 0, 1, 1, 1)}},
           .outputs = {{FLOATS(2049, 100000, 1.0001F, 2.5F, -1, 1000001)}});
}

TEST(by_default_ints_keep_all_their_bits)
{
    EXPECT(.source = "int process() { return A() + B(); }", .targets = targets_here(),
           .inputs = {{INTS(16777217, INT32_MAX - 1, INT32_MIN + 1)}, {INTS(0, 1, -1)}},
           .outputs = {{INTS(16777217, INT32_MAX, INT32_MIN)}});
}

/* Every exponent of a normal float, with the fractions at both ends of its range and random ones
 * between; and in the place of the subnormals, zero, infinity and NaN. */
static Data float_samples(float sign)
{
    enum { FRACTIONS = 128, EXPONENTS = 255, COUNT = 2 * FRACTIONS * EXPONENTS };
    static const uint32_t ends[] = {0, 1, 2, 0xff, 0x100, 0xffff, 0x10000, 0x7ffffe, 0x7fffff};
    static const float specials[] = {0, INFINITY, NAN};
    float *values = test_memory(COUNT * sizeof *values);
    uint32_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t exponent = i / 2 / FRACTIONS, number = i / 2 % FRACTIONS;
        uint32_t fraction = number < COUNT_OF(ends) ? ends[number] : next_random(&seed) >> 9;
        float size = exponent ? ldexpf(1 + (float)fraction * FLT_EPSILON, (int)exponent - 127)
                              : specials[number % COUNT_OF(specials)];
        values[i] = sign * (i % 2 ? -size : size);
    }
    return (Data){.floats = values, .count = COUNT};
}

static Data int_samples(bool complemented)
{
    enum { COUNT = 32 * 512 };
    int32_t *values = test_memory(COUNT * sizeof *values);
    uint32_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t bits = (i / 64 < 2 ? UINT32_MAX : next_random(&seed)) >> i % 32;
        bits += i / 64 == 1;
        values[i] = (int32_t)((i / 32 % 2 == 1) != complemented ? ~bits : bits);
    }
    return (Data){.ints = values, .count = COUNT};
}

/* Each direction is also run against plain floats, so that two mistakes cannot cancel. */
TEST(floats_pass_through_rgba8_exactly)
{
    const fk_storage encoded = FK_STORAGE_F32_IN_RGBA8, plain = FK_STORAGE_F32;
    const fk_storage rows[][2] = {{encoded, encoded}, {encoded, plain}, {plain, encoded}};
    for (size_t i = 0; i < (context_is("es2") ? 1 : COUNT_OF(rows)); i++) {
        Data input = float_samples(1);
        input.storage = rows[i][0];
        EXPECT(.source = "float process() { return -A(); }", .inputs = {input},
               .storage = rows[i][1], .targets = targets_here(), .outputs = {float_samples(-1)},
               .signed_zeros = true);
    }
}

TEST(ints_pass_through_rgba8_exactly)
{
    EXPECT(.source = "int process() { return -1 - A(); }", .inputs = {int_samples(false)},
           .storage = FK_STORAGE_F32_IN_RGBA8, .targets = targets_here(),
           .outputs = {int_samples(true)});
}

TEST(unorm8_is_clamped_and_rounded)
{
    EXPECT(.source = "float process() { return A(); }",
           .inputs = {{FLOATS(-3, 0.4F / 255, 0.6F / 255, 254.6F / 255, 7),
                       .storage = FK_STORAGE_F32_IN_RGBA8}},
           .storage = FK_STORAGE_UNORM8, .targets = targets_here(),
           .outputs = {{FLOATS(0, 0, 1.0F / 255, 1, 1)}});
}

TEST(half_storage_is_only_for_storing)
{
    float hundreds[4096];
    for (size_t i = 0; i < COUNT_OF(hundreds); i++)
        hundreds[i] = 100;
    EXPECT(.source = "float process() {\n"
                     "  float sum = 0.0;\n"
                     "  for (int i = 0; i < dim_A(0); i++) sum += A(i);\n"
                     "  return sum / float(dim_A(0));\n"
                     "}",
           .inputs = {{.floats = hundreds, .count = COUNT_OF(hundreds)}}, .shape = FK_SCALAR,
           .storage = FK_STORAGE_F16, .targets = targets_here(), .outputs = {{FLOATS(100)}},
           .error = {context_is("es2") ? FK_ERROR_UNSUPPORTED : FK_OK, 0, NULL});
}

TEST(safe_and_checked_runs_work_here_too)
{
    Case test = {.source = "int process(int i[1]) { return 12 / A(i[0] + 1) + int(1e10 * B()); }",
                 .inputs = {{INTS(1, 4, 0)}, {FLOATS(0, 0, -1)}},
                 .targets = targets_here(),
                 .safe = true,
                 .outputs = {{INTS(3, 12, INT32_MIN + 12)}}};
    expect_run(&test, HERE);
    test.check = true;
    test.error = (Failure){FK_ERROR_CHECK, 1, "division by zero, computing output [1]"};
    expect_run(&test, HERE);
}

SUITE(cmocka_unit_test(the_context_is_the_one_that_was_asked_for),
      cmocka_unit_test(every_scenario_agrees_with_the_cpu),
      cmocka_unit_test(by_default_floats_keep_their_full_precision),
      cmocka_unit_test(by_default_ints_keep_all_their_bits),
      cmocka_unit_test(floats_pass_through_rgba8_exactly),
      cmocka_unit_test(ints_pass_through_rgba8_exactly),
      cmocka_unit_test(unorm8_is_clamped_and_rounded),
      cmocka_unit_test(half_storage_is_only_for_storing),
      cmocka_unit_test(safe_and_checked_runs_work_here_too))
