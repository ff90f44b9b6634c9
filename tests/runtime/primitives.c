/* @reduce and @scan. Operands are whole numbers, so no order of adding changes a result. */
#include <stdlib.h>

#include "support/forms.h"

/* TURN is b + a where b is even, and b - a where it is odd. That is associative, and does not
 * commute, so an operand out of its order changes the result. */
typedef enum Combiner { ADD, MUL, MIN, MAX, TURN } Combiner;

typedef struct Row {
    Dims points;
    const char *axes; /* as the annotation has them */
    Combiner combiner;
    int width; /* [1] */
    fk_type type;
    size_t least_draws;
    int loop_iterations; /* the device's limit */
} Row;

static double combine(Combiner combiner, double a, double b)
{
    switch (combiner) {
    case ADD: return a + b;
    case MUL: return a * b;
    case MIN: return fmin(a, b);
    case MAX: return fmax(a, b);
    default: return fmod(b, 2) == 0 ? b + a : b - a;
    }
}

static int width_of(const Row *row)
{
    return row->width ? row->width : 1;
}

/* A bit for each axis that the row names; for all, if it names none. */
static unsigned axes_of(const Row *row)
{
    unsigned axes = 0;
    for (char *text = (char *)row->axes; *text;) {
        long axis = strtol(text + 1, &text, 10);
        axes |= 1U << (axis < 0 ? axis + row->points.rank : axis);
    }
    return axes ? axes : (1U << row->points.rank) - 1;
}

static FormCase case_of(const char *primitive, const Row *row)
{
    static const char *const names[] = {"add", "mul", "min", "max", "turn"};
    const char *type = glsl_type(row->type, width_of(row)),
               *floats = glsl_type(FK_TYPE_FLOAT32, width_of(row));
    const char *turn =
        test_format("%s turn(%s a, %s b) { return b + a * %s(1.0 - 2.0 * mod(%s(b), 2.0)); }\n",
                    type, type, type, type, floats);
    bool is_extreme = row->combiner == MIN || row->combiner == MAX;
    Host *a =
        whole_numbers(row->type, with_width(row->points, width_of(row)), is_extreme ? 1000000 : 8);
    for (size_t i = 0; row->combiner == MUL && i < a->count; i++)
        a->values[i] = (one_in(2) ? -1 : 1) * (one_in((int)a->count / 8 + 1) ? 2 : 1);
    return (FormCase){test_format("%s@%s(%s%s) %s process() { return A(); }",
                                  row->combiner == TURN ? turn : "", primitive,
                                  names[row->combiner], row->axes, type),
                      {a},
                      .limits.loop_iterations = row->loop_iterations,
                      .least_draws = row->least_draws};
}

/* Reductions --------------------------------------------------------------------------------- */

static Dims without_axes(Dims dims, unsigned axes)
{
    Dims kept = {0};
    for (int axis = 0; axis < dims.rank; axis++)
        if (!(axes >> axis & 1))
            kept.sizes[kept.rank++] = dims.sizes[axis];
    return kept;
}

static Host *reduced(const Host *host, unsigned axes, Combiner combiner)
{
    static const double identities[] = {0, 1, INFINITY, -INFINITY, 0};
    Host *result = new_host(host->type, without_axes(host->dims, axes));
    for (size_t i = 0; i < result->count; i++)
        result->values[i] = identities[combiner];
    for (size_t i = 0; i < host->count; i++) {
        Dims at = {.rank = host->dims.rank};
        index_at(host->dims, i, at.sizes);
        at = without_axes(at, axes);
        double *total = &result->values[offset_at(result->dims, at.sizes)];
        *total = combine(combiner, *total, host->values[i]);
    }
    return result;
}

static void expect_reduction(const Row *row, bool is_fused)
{
    FormCase test = case_of("reduce", row);
    test.outputs[0] = reduced(test.inputs[0], axes_of(row), row->combiner);
    test.is_fused = is_fused;
    expect_form(&test, HERE);
}

TEST(reductions_agree_with_the_cpu)
{
    const Row rows[] = {
        {DIMS(5, 7), "", .combiner = ADD},
        {DIMS(5, 7), ", 0", .combiner = MUL},
        {DIMS(3, 37), ", -1", MIN, .type = FK_TYPE_INT32},
        {DIMS(3, 5, 6), ", 2, -3", .combiner = TURN},
        {DIMS(7, 5, 2), ", 0, 1", .combiner = MAX},
        {DIMS(9, 11), ", 1", TURN, .width = 3},
        {DIMS(9, 3, 10), ", -2", MUL, 2, .type = FK_TYPE_INT32},
        {DIMS(9, 11), "", MAX, .width = 4},
        {DIMS(1, 1), ", 1", .combiner = TURN},
        {DIMS(2, 1, 2, 3, 1, 2, 2, 3), ", 0, 3, 4, 6", .combiner = TURN},
        {SCALAR_DIMS, "", .combiner = MUL},
        {DIMS(3, 0), ", 1", .combiner = MUL},
        {DIMS(0, 3), ", 0", MIN, .width = 2},
        {DIMS(0), "", MAX, .type = FK_TYPE_INT32},
        {DIMS(0, 3), ", 1", .combiner = TURN},
    };
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_reduction(&rows[(size_t)number % COUNT_OF(rows)], false);
}

TEST(a_long_reduction_takes_several_passes)
{
    const Row rows[] = {
        {DIMS(70001), "", TURN, .least_draws = 2},
        {DIMS(5003, 3), ", 0", ADD, 2, FK_TYPE_INT32, .least_draws = 2},
        {DIMS(41, 3, 29), ", 0, 2", TURN, 3, .least_draws = 2, .loop_iterations = 100},
    };
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_reduction(&rows[(size_t)number % COUNT_OF(rows)], false);
}

TEST(producers_are_fused_into_the_first_pass_of_a_reduction)
{
    const Row rows[] = {{DIMS(5, 7), ", 0", .combiner = ADD},
                        {DIMS(71, 73), "", MAX, 3, .least_draws = 2}};
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_reduction(&rows[(size_t)number % COUNT_OF(rows)], true);
}

TEST(a_combiner_may_mix_components_and_use_a_uniform)
{
    FOR_EACH_CASE (number, 1) {
        Host *a = whole_numbers(FK_TYPE_FLOAT32, DIMS(5003), 300);
        size_t first = 0;
        for (size_t i = 0; i < a->count; i++)
            first = a->values[i] < a->values[first] ? i : first;
        EXPECT_FORM(.source =
                        "uniform float sense = -1.0;\n"
                        "vec2 best(vec2 a, vec2 b) { return sense * (b.x - a.x) > 0.0 ? b : a; }\n"
                        "@reduce(best) vec2 process(int idx[1]) { return vec2(A(), idx[0]); }",
                    .inputs = {a}, .outputs = {FLOAT_LIST(a->values[first], (double)first)});
    }
}

TEST(a_reduction_ranges_over_the_shape_that_it_is_given)
{
    FOR_EACH_CASE (number, 2)
        EXPECT_FORM(.source = test_format(
                        "%s @reduce(add, 1)\n"
                        "int process(int idx[2]) { return idx[0] * idx[1] + dim_out(1); }",
                        number % 2 ? "@shape(3, 5)" : ""),
                    .shape = number % 2 ? NULL : &DIMS(3, 5),
                    .outputs = {LIST_OF(FK_TYPE_INT32, 25, 35, 45)});
}

/* Scans -------------------------------------------------------------------------------------- */

static void expect_scan(const Row *row)
{
    FormCase test = case_of("scan", row);
    const Host *a = test.inputs[0];
    Host *result = test.outputs[0] = host_of(a->type, a->dims, a->values, a->count);
    size_t step = 1, length = 0;
    for (int axis = a->dims.rank - 1; !length && a->count; axis--) {
        if (axes_of(row) >> axis & 1)
            length = (size_t)a->dims.sizes[axis];
        else
            step *= (size_t)a->dims.sizes[axis];
    }
    for (size_t i = 0; i < a->count; i++)
        if (i / step % length)
            result->values[i] = combine(row->combiner, result->values[i - step], a->values[i]);
    expect_form(&test, HERE);
}

TEST(scans_agree_with_the_cpu)
{
    const Row rows[] = {
        {DIMS(7), ", 0", .combiner = MUL},
        {DIMS(3, 17), ", -1", MAX, .type = FK_TYPE_INT32},
        {DIMS(9, 11), ", -2", MIN, .width = 3},
        {DIMS(2, 33, 3), ", 1", TURN, 2, .type = FK_TYPE_INT32},
        {DIMS(1, 5), ", 0", ADD, .width = 4},
        {DIMS(3, 0), ", 1", .combiner = TURN},
        {DIMS(601), ", 0", TURN, .least_draws = 3},
    };
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_scan(&rows[(size_t)number % COUNT_OF(rows)]);
}

/* Both --------------------------------------------------------------------------------------- */

TEST(random_shapes_and_axes_agree_with_the_cpu)
{
    FOR_EACH_CASE (number, 2) {
        bool is_scan = number % 2;
        Row row = {random_dims(1, 4, 6),
                   "",
                   (Combiner)random_int(ADD, TURN),
                   one_in(2) ? 1 : random_int(2, 4),
                   one_in(3) ? FK_TYPE_INT32 : FK_TYPE_FLOAT32,
                   .loop_iterations = one_in(4) ? 100 : 0};
        int rank = row.points.rank;
        row.points.sizes[random_int(0, rank - 1)] = random_int(1, 20) * (one_in(2) ? 4 : 7);
        for (int axis = 0; axis < rank && !(is_scan && *row.axes); axis++)
            if (one_in(2) || (is_scan && axis == rank - 1))
                row.axes = test_format("%s, %d", row.axes, one_in(2) ? axis : axis - rank);
        if (is_scan)
            expect_scan(&row);
        else
            expect_reduction(&row, false);
    }
}

/* Its loop has a length from the data. Its global must start afresh for each operand. */
TEST(a_process_and_a_combiner_may_have_loops)
{
    static const char process[] =
        "int done = 0;\n"
        "float process() {\n"
        "  for (int i = 0; i < 99; i++) { if (i == A()) break; done++; }\n"
        "  return float(done); }\n"
        "float plus(float a, float b) {\n"
        "  for (int i = 0; i < 4; i++) a += b / 4.0; return a; }\n";
    FOR_EACH_CASE (number, 2) {
        Host *a = random_host(FK_TYPE_INT32, DIMS(37), 0, 9),
             *sums = new_host(FK_TYPE_FLOAT32, a->dims);
        double sum = 0;
        for (size_t i = 0; i < a->count; i++)
            sums->values[i] = sum += a->values[i];
        EXPECT_FORM(.source = test_format("@%s(%s, 0) %s", number % 2 ? "scan" : "reduce",
                                          one_in(2) ? "add" : "plus", process),
                    .inputs = {a},
                    .outputs = {number % 2 ? sums : HOST(sums->type, SCALAR_DIMS, sum)});
    }
}

TEST(min_and_max_keep_nan)
{
    FOR_EACH_CASE (number, 1) {
        Host *a = HOST(FK_TYPE_FLOAT32, DIMS(3, 3), NAN, 1, 2, 3, NAN, 4, 6, 5, 7);
        EXPECT_FORM(.source = "@reduce(min, 1) float process() { return A(); }", .inputs = {a},
                    .outputs = {FLOAT_LIST(NAN, NAN, 5)});
        EXPECT_FORM(.source = "@scan(max, 1) float process() { return A(); }", .inputs = {a},
                    .outputs = {HOST(a->type, a->dims, NAN, NAN, NAN, 3, NAN, NAN, 6, 6, 7)});
    }
}

TEST(a_read_out_of_range_is_an_error)
{
    static const struct {
        const char *source;
        int length;
    } cases[] = {{"@reduce(add) float process(int idx[1]) {\n return A(idx[0] + 1); }", 7},
                 {"@reduce(add) float process() {\n return A(B()); }", 5003},
                 {"@scan(add, 0) float process() {\n return A(B()); }", 41},
                 {"@reduce(far) float process() { return float(B()); }\n"
                  "float far(float a, float b) { return A(int(max(a, b))); }",
                  7}};
    FOR_EACH_CASE (number, COUNT_OF(cases)) {
        size_t row = (size_t)number % COUNT_OF(cases);
        Host *a = new_host(FK_TYPE_FLOAT32, DIMS(cases[row].length)),
             *b = new_host(FK_TYPE_INT32, a->dims);
        AT(b, random_int(0, cases[row].length - 1)) = cases[row].length;
        EXPECT_FORM(.source = cases[row].source, .inputs = {a, b},
                    .outputs = {strstr(cases[row].source, "@scan")
                                    ? a
                                    : new_host(a->type, SCALAR_DIMS)},
                    .error = {FK_ERROR_CHECK, 2, "A("});
    }
}

SUITE(cmocka_unit_test(a_process_and_a_combiner_may_have_loops),
      cmocka_unit_test(reductions_agree_with_the_cpu),
      cmocka_unit_test(a_long_reduction_takes_several_passes),
      cmocka_unit_test(producers_are_fused_into_the_first_pass_of_a_reduction),
      cmocka_unit_test(a_combiner_may_mix_components_and_use_a_uniform),
      cmocka_unit_test(a_reduction_ranges_over_the_shape_that_it_is_given),
      cmocka_unit_test(scans_agree_with_the_cpu),
      cmocka_unit_test(random_shapes_and_axes_agree_with_the_cpu),
      cmocka_unit_test(min_and_max_keep_nan), cmocka_unit_test(a_read_out_of_range_is_an_error))
