/* A_linear and its kin. Coordinates are quarters and elements whole, so every result is exact. */
#include "support/forms.h"

static const char *const names[] = {
    [CLAMPED] = "A_linear", [WRAPPED] = "A_linear_wrap", [ZEROED] = "A_linear_zero"};

/* The sum over the corners of a cell. A whole coordinate gives its far corners no weight. */
static double interpolated(const Host *host, Edge edge, const double *coordinates)
{
    double sum = 0;
    for (unsigned corner = 0; corner < 1U << host->dims.rank; corner++) {
        int at[FK_MAX_RANK];
        double weight = 1;
        for (int axis = 0; axis < host->dims.rank; axis++) {
            at[axis] = (int)floor(coordinates[axis]) + (int)(corner >> axis & 1);
            weight *= 1 - fabs(coordinates[axis] - at[axis]);
        }
        sum += weight * beyond_edges(host, edge, at);
    }
    return sum;
}

/* `kinds` has a letter for each coordinate: f a float, i an int, v a component of one vector. */
static const char *arguments_of(const char *kinds)
{
    if (kinds[0] == 'v')
        return "B()";
    const char *text = "";
    for (int axis = 0; kinds[axis]; axis++)
        text = test_format("%s%s%s(B(idx[0], %d))", text, axis ? ", " : "",
                           kinds[axis] == 'i' ? "int" : "float", axis);
    return text;
}

static void expect_samples(Dims dims, const char *kinds, Edge edge, fk_type type)
{
    enum { SAMPLES = 61 };
    int count = (int)strlen(kinds), width = count < dims.rank ? dims.sizes[count] : 1;
    Host *a = whole_numbers(type, dims, 16), *b = new_host(FK_TYPE_FLOAT32, DIMS(SAMPLES, count));
    Host *expected = new_host(FK_TYPE_FLOAT32, with_width(DIMS(SAMPLES), width));
    for (int sample = 0; sample < SAMPLES; sample++) {
        double at[FK_MAX_RANK];
        for (int axis = 0; axis < count; axis++) {
            int margin = sample % 4 ? 1 : 3 * dims.sizes[axis] + 2,
                steps = kinds[axis] == 'i' ? 1 : 4;
            AT(b, sample, axis) = at[axis] =
                (double)random_int(-margin * steps, (dims.sizes[axis] - 1 + margin) * steps) /
                steps;
        }
        for (int i = 0; i < width; i++) {
            at[count] = i;
            expected->values[sample * width + i] = interpolated(a, edge, at);
        }
    }
    EXPECT_FORM(.source = test_format("%s process(int idx[1]) { return %s(%s); }",
                                      glsl_type(FK_TYPE_FLOAT32, width), names[edge],
                                      arguments_of(kinds)),
                .inputs = {a, b}, .shape = &expected->dims, .outputs = {expected});
}

TEST(samples_agree_with_the_cpu)
{
    const struct {
        Dims dims;
        const char *kinds;
    } cases[] = {/* Three rows in turn take the three edges. */
                 {DIMS(7), "f"},         {DIMS(5, 2), "f"},
                 {DIMS(1), "f"},         {DIMS(9, 11, 3), "ff"},
                 {DIMS(5, 7), "vv"},     {DIMS(3, 1, 4), "ff"},
                 {DIMS(3, 2, 5), "vvv"}, {DIMS(2, 3, 3, 2), "fff"},
                 {DIMS(3, 5, 3), "fff"}, {DIMS(2, 3, 5, 3), "iffi"},
                 {DIMS(3, 5, 1), "if"},  {DIMS(4, 6), "fi"},
                 {DIMS(0, 3, 2), "ff"}};
    FOR_EACH_CASE (number, COUNT_OF(cases)) {
        size_t row = (size_t)number % COUNT_OF(cases);
        expect_samples(cases[row].dims, cases[row].kinds, (Edge)(number % 3),
                       one_in(4) ? FK_TYPE_INT32 : FK_TYPE_FLOAT32);
    }
}

TEST(a_coordinate_may_be_beyond_any_int)
{
    FOR_EACH_CASE (number, 2) {
        bool is_zeroed = number % 2;
        EXPECT_FORM(.source = test_format("float process() { return %s(B()); }",
                                          names[is_zeroed ? ZEROED : CLAMPED]),
                    .inputs = {FLOAT_LIST(1, 2, 3, 4), FLOAT_LIST(-1e30, -3e9, 0x1p31, 1e30)},
                    .outputs = {is_zeroed ? FLOAT_LIST(0, 0, 0, 0) : FLOAT_LIST(1, 1, 4, 4)});
    }
}

TEST(a_coordinate_that_is_not_finite_gives_nan)
{
    FOR_EACH_CASE (number, 3)
        EXPECT_FORM(.source = test_format("float process() { return %s(B()); }", names[number % 3]),
                    .inputs = {FLOAT_LIST(1, 2, 3, 4), FLOAT_LIST(NAN, INFINITY, -INFINITY, 0.5)},
                    .outputs = {FLOAT_LIST(NAN, NAN, NAN, 1.5)});
}

TEST(an_infinity_reaches_only_where_it_has_weight)
{
    FOR_EACH_CASE (number, 3)
        EXPECT_FORM(.source = test_format("@shape(5) float process() { return %s(B()); }",
                                          names[number % 3]),
                    .inputs = {FLOAT_LIST(1, INFINITY, 3), FLOAT_LIST(0, 0.5, 1, 1.5, 2)},
                    .outputs = {FLOAT_LIST(1, INFINITY, INFINITY, INFINITY, 3)});
}

TEST(a_coordinate_too_far_to_wrap_gives_nan)
{
    FOR_EACH_CASE (number, 1)
        EXPECT_FORM(.source = "float process() { return A_linear_wrap(B()); }",
                    .inputs = {FLOAT_LIST(1, 2, 3), FLOAT_LIST(3e9, -3e9, 3000001)},
                    .outputs = {FLOAT_LIST(NAN, NAN, 2)});
}

TEST(a_field_is_advected)
{
    FOR_EACH_CASE (number, 1) {
        Host *dye = whole_numbers(FK_TYPE_FLOAT32, DIMS(9, 11, 3), 16),
             *velocity = whole_numbers(FK_TYPE_FLOAT32, DIMS(9, 11, 2), 20),
             *expected = new_host(FK_TYPE_FLOAT32, dye->dims);
        for (size_t i = 0; i < expected->count; i++) {
            int at[FK_MAX_RANK];
            index_at(dye->dims, i, at);
            const double *v = &AT(velocity, at[0], at[1], 0);
            expected->values[i] = interpolated(
                dye, WRAPPED, (double[FK_MAX_RANK]){at[0] - v[0] / 4, at[1] - v[1] / 4, at[2]});
        }
        EXPECT_FORM(.source = "uniform float dt = 0.25;\n"
                              "vec3 process(int idx[2]) {\n"
                              "  vec2 from = vec2(idx[0], idx[1]) - dt * B();\n"
                              "  return A_linear_wrap(from[0], from[1]); }",
                    .inputs = {dye, velocity}, .outputs = {expected});
    }
}

SUITE(cmocka_unit_test(samples_agree_with_the_cpu),
      cmocka_unit_test(a_coordinate_may_be_beyond_any_int),
      cmocka_unit_test(a_coordinate_that_is_not_finite_gives_nan),
      cmocka_unit_test(an_infinity_reaches_only_where_it_has_weight),
      cmocka_unit_test(a_coordinate_too_far_to_wrap_gives_nan),
      cmocka_unit_test(a_field_is_advected))
