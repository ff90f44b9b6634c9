/* @scatter, by blending points and by gathering. Values are whole, so every sum is exact. */
#include "support/forms.h"

typedef enum Combiner { ADD, MIN, MAX } Combiner;

typedef struct Row {
    Dims points, cells;
    Combiner combiner;
    int width; /* [1] */
    fk_type type;
    int largest; /* of the values [99] */
    bool discards, no_blending;
} Row;

/* A holds the values, and B the positions; one that starts with -1 is discarded. */
static const char *source_of(const Row *row, int width)
{
    static const char *const names[] = {"add", "min", "max"};
    const char *sizes = "", *places = "";
    Dims output = with_width(row->cells, width);
    for (int axis = 0; axis < output.rank; axis++)
        sizes = test_format("%s, %d", sizes, output.sizes[axis]);
    for (int axis = 0; axis < row->cells.rank; axis++)
        places = test_format("%s at[%d] = ivec4(B()%s)[%d];", places, axis,
                             (const char *[]){"", ", 0, 0", ", 0"}[row->cells.rank - 1], axis);
    return test_format("@scatter(%s%s)\n%s process(int idx[%d], out int at[%d]) {\n"
                       " %s%s return A(); }",
                       names[row->combiner], sizes, glsl_type(row->type, width), row->points.rank,
                       row->cells.rank, places, row->discards ? " if (at[0] < 0) discard;" : "");
}

static FormCase case_of(const Row *row)
{
    static const double identities[] = {0, INFINITY, -INFINITY};
    int width = row->width ? row->width : 1, rank = row->cells.rank;
    Host *values = whole_numbers(row->type, with_width(row->points, width),
                                 row->largest ? row->largest : 99),
         *places = new_host(FK_TYPE_INT32, with_width(row->points, rank)),
         *result = new_host(row->type, with_width(row->cells, width));
    for (size_t i = 0; i < result->count; i++)
        result->values[i] = identities[row->combiner];
    for (size_t point = 0; point < dims_count(row->points); point++) {
        int at[FK_MAX_RANK];
        if (row->discards && (!result->count || one_in(3))) {
            places->values[point * (size_t)rank] = -1;
            continue;
        }
        for (int axis = 0; axis < rank; axis++)
            places->values[point * (size_t)rank + (size_t)axis] = at[axis] =
                random_int(0, row->cells.sizes[axis] - 1);
        double *cell = result->values + offset_at(row->cells, at) * (size_t)width;
        const double *value = values->values + point * (size_t)width;
        for (int i = 0; i < width; i++)
            cell[i] = row->combiner == ADD
                          ? cell[i] + value[i]
                          : (row->combiner == MIN ? fmin : fmax)(cell[i], value[i]);
    }
    return (FormCase){source_of(row, width),
                      {values, places},
                      .limits.no_blending = row->no_blending,
                      .outputs = {result}};
}

static void expect_rows(const Row *rows, size_t count, int number, bool is_fused)
{
    FormCase test = case_of(&rows[(size_t)number % count]);
    test.is_fused = is_fused;
    expect_form(&test, HERE);
}

TEST(blended_scatters_agree_with_the_cpu)
{
    const Row rows[] = {
        {DIMS(61), DIMS(37), .combiner = ADD},
        {DIMS(5, 7), DIMS(3, 5), MIN, .discards = true},
        {DIMS(9, 11), DIMS(9, 8), MAX, .width = 3},
        {DIMS(1), DIMS(2, 3, 2), ADD, .width = 2},
        {DIMS(71, 73), DIMS(11), ADD, 4, .discards = true},
        {DIMS(61), DIMS(13), ADD, .type = FK_TYPE_INT32, .largest = 500000, .discards = true},
    };
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_rows(rows, COUNT_OF(rows), number, false);
}

TEST(gathered_scatters_agree_with_the_cpu)
{
    const Row rows[] = {
        {DIMS(1201), DIMS(3, 5), ADD, .discards = true, .no_blending = true},
        {DIMS(5, 3), DIMS(13), MAX, 3, .no_blending = true},
        {DIMS(13), DIMS(11), MIN, .type = FK_TYPE_INT32, .discards = true},
        {DIMS(3, 7), DIMS(3, 3), ADD, 2, .type = FK_TYPE_INT32},
        {DIMS(7), DIMS(1), .combiner = MIN},
        {DIMS(0), DIMS(9), MAX, .type = FK_TYPE_INT32},
        {DIMS(5), DIMS(0), ADD, .discards = true},
    };
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_rows(rows, COUNT_OF(rows), number, false);
}

/* The bytes of so many ints would no longer add up exactly in one float. */
TEST(many_large_ints_fall_on_one_cell)
{
    enum { COUNT = 140001, HALF = COUNT / 2, VALUE = 0x3FFF };
    FOR_EACH_CASE (number, 1) {
        Host *expected = new_host(FK_TYPE_INT32, DIMS(9));
        AT(expected, 2) = HALF * (double)VALUE + VALUE;
        AT(expected, 3) = HALF * -(double)VALUE;
        EXPECT_FORM(.source =
                        test_format("@scatter(add, 9) int process(int idx[1], out int at[1]) {\n"
                                    " at[0] = 2 + idx[0] %% 2; return at[0] == 2 ? %d : -%d; }",
                                    VALUE, VALUE),
                    .shape = &DIMS(COUNT), .outputs = {expected});
    }
}

TEST(producers_are_fused_into_the_first_pass)
{
    const Row rows[] = {{DIMS(5, 7), DIMS(3, 5), ADD, .discards = true},
                        {DIMS(21), DIMS(5), .combiner = MAX}};
    FOR_EACH_CASE (number, COUNT_OF(rows))
        expect_rows(rows, COUNT_OF(rows), number, true);
}

TEST(a_histogram_counts_every_element)
{
    FOR_EACH_CASE (number, 1) {
        Host *a = random_host(FK_TYPE_INT32, DIMS(37, 41, 3), 0, 255),
             *counts = new_host(FK_TYPE_FLOAT32, DIMS(256));
        a->type = FK_TYPE_FLOAT32;
        for (size_t i = 0; i < a->count; i++) {
            counts->values[(int)a->values[i]]++;
            a->values[i] /= 255;
        }
        EXPECT_FORM(
                .source =
                    "@scatter(add, 256)\n"
                    "float process(out int at[1]) { at[0] = int(A() * 255.0 + 0.5); return 1.0; }",
                .inputs = {a}, .outputs = {counts});
    }
}

TEST(a_cell_keeps_nan)
{
    static const char *const names[] = {"add", "min", "max"};
    FOR_EACH_CASE (number, COUNT_OF(names)) {
        Host *a = whole_numbers(FK_TYPE_FLOAT32, DIMS(3, 9), 0),
             *expected = new_host(FK_TYPE_FLOAT32, DIMS(9));
        for (int i = 0; i < 3; i++)
            AT(a, i, i) = AT(expected, i) = NAN;
        EXPECT_FORM(.source =
                        test_format("@scatter(%s, 9) float process(int idx[2], out int at[1]) {\n"
                                    " at[0] = idx[1]; return A(); }",
                                    names[number % 3]),
                    .inputs = {a}, .outputs = {expected});
    }
}

/* In [3, 5], position (1, 5) has the offset of a cell that exists. */
TEST(a_position_outside_is_an_error)
{
    FOR_EACH_CASE (number, 2) {
        FormCase test = case_of(&(Row){DIMS(21), DIMS(3, 5), ADD, .no_blending = number % 2});
        int point = random_int(0, 20);
        AT(test.inputs[1], point, 0) = 1;
        AT(test.inputs[1], point, 1) = one_in(2) ? 5 : -1;
        test.error = (Failure){FK_ERROR_CHECK, 2, "at"};
        expect_form(&test, HERE);
    }
}

TEST(a_read_out_of_range_is_an_error)
{
    FOR_EACH_CASE (number, 1)
        EXPECT_FORM(.source = "@scatter(add, 9) float process(out int at[1]) {\n"
                              " at[0] = 0; return A(int(A())); }",
                    .inputs = {FLOAT_LIST(0, 3, 1)},
                    .outputs = {new_host(FK_TYPE_FLOAT32, DIMS(9))},
                    .error = {FK_ERROR_CHECK, 2, "A("});
}

SUITE(cmocka_unit_test(many_large_ints_fall_on_one_cell),
      cmocka_unit_test(blended_scatters_agree_with_the_cpu),
      cmocka_unit_test(gathered_scatters_agree_with_the_cpu),
      cmocka_unit_test(producers_are_fused_into_the_first_pass),
      cmocka_unit_test(a_histogram_counts_every_element), cmocka_unit_test(a_cell_keeps_nan),
      cmocka_unit_test(a_position_outside_is_an_error),
      cmocka_unit_test(a_read_out_of_range_is_an_error))
