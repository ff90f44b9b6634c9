/* Arrays as values, and indices that are not made of constants and loop counters. */
#include "lowered.h"

/* clang-format off */
TEST_AGAINST_C(free_indices_read_and_write, 0, 19,
    int a[5];
    for (int i = 0; i < 5; i++) a[i] = i + 1;
    int p = n % 5, q = n / 4;
    a[p] = 7;
    a[q] += a[p] * 2;
    a[(p + 1) % 5]++;
    int before = a[q]--;
    int after = ++a[p];
    int chained = a[(q + 2) % 5] = a[a[q] % 5] + 1;
    a[p] %= 6;
    int r = before + after * 2 + chained * 3;
    for (int i = 0; i < 5; i++) r = r * 7 + a[i];
    return r;
)

TEST_AGAINST_C(free_index_is_evaluated_once_and_only_if_reached, 0, 5,
    int a[8];
    for (int i = 0; i < 8; i++) a[i] = i;
    int k = n / 2;
    a[k++] += 10;
    int seen = a[k++];
    bool skipped = n > 2 && (a[k++] = 20) > 0;
    seen += n == 1 ? a[k]++ : a[k]--;
    for (int i = 0; i < 3 && a[k]++ < 5; i++) seen += 100;
    int r = seen + k * 1000 + (skipped ? 10000 : 0);
    for (int i = 0; i < 8; i++) r += a[i] * (i + 1) * 31;
    return r;
)

/* These loops are too long for a driver to unroll. */
TEST_AGAINST_C(an_index_is_the_counter_before_its_step, 0, 69,
    int a[70], b[70], c[70];
    for (int i = 0; i < 70; i++) a[i] = i + 1;
    for (int i = 69; i >= 0; i--) b[i] = i - 1;
    for (int i = 0; i < 70; i++) c[i] = 0;
    for (int i = 0; i < 68; i += 2) c[i] += i + 2;
    return a[n] + 100 * b[n] + 10000 * c[n];
)
/* clang-format on */

static int vector_and_matrix_in_c(int n)
{
    int i = n % 3, j = n / 3;
    int v[4] = {1, 2, 3, 4}, m[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    v[i] = 9;
    v[3 - j] += 2;
    m[i][j] *= 2;
    m[j][1] = 0;
    for (int row = 0; row < 3; row++)
        m[i][row] += 1;
    return v[0] + 10 * v[1] + 100 * v[2] + 1000 * v[3] + 10000 * (m[j][i] + m[i][j] + m[1][1]) +
           (i == 1 ? 1000000 : 0);
}

TEST(free_indices_into_vectors_and_matrices)
{
    EXPECT_FUNCTION("int f(int n) {\n"
                    "  int i = n % 3, j = n / 3;\n"
                    "  ivec4 v = ivec4(1, 2, 3, 4);\n"
                    "  mat3 m = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);\n"
                    "  v[i] = 9;\n"
                    "  v.wzy[j] += 2;\n"
                    "  m[i][j] *= 2.0;\n"
                    "  m[j].y = 0.0;\n"
                    "  m[i] += 1.0;\n"
                    "  return v.x + 10 * v.y + 100 * v.z + 1000 * v.w\n"
                    "    + 10000 * int(m[j][i] + m[i][j] + m[1][1])\n"
                    "    + (bvec3(false, true, false)[i] ? 1000000 : 0);\n"
                    "}",
                    vector_and_matrix_in_c, 0, 8);
}

static int nested_in_c(int n)
{
    int i = n % 2, j = n / 2;
    struct {
        int cells[3], x, y;
    } rows[2] = {{{1, 2, 3}, 4, 5}, {{6, 7, 8}, 9, 10}};
    rows[i].cells[j] += 20;
    int swapped = rows[i].x;
    rows[i].x = rows[i].y;
    rows[i].y = swapped;
    rows[1 - i].cells[2 - j] = 50;
    if (j == 1)
        rows[i] = rows[1 - i];
    int r = 0;
    for (int k = 0; k < 2; k++)
        r = r * 100 + rows[k].cells[0] + 2 * rows[k].cells[1] + 3 * rows[k].cells[2] +
            4 * rows[k].x + 5 * rows[k].y;
    return r + 100000 * rows[i].cells[j];
}

TEST(free_indices_in_nested_places_and_out_arguments)
{
    EXPECT_FUNCTION("struct Row { int cells[3]; ivec2 at; };\n"
                    "void swap(inout int a, inout int b) { int t = a; a = b; b = t; }\n"
                    "bool put(out int to, int value) { to = value; return true; }\n"
                    "int f(int n) {\n"
                    "  int i = n % 2, j = n / 2;\n"
                    "  Row rows[2] = Row[](Row(int[](1, 2, 3), ivec2(4, 5)),\n"
                    "                      Row(int[](6, 7, 8), ivec2(9, 10)));\n"
                    "  rows[i].cells[j] += 20;\n"
                    "  swap(rows[i].at.x, rows[i].at.y);\n"
                    "  if (put(rows[1 - i].cells[2 - j], 50) && j == 1) rows[i] = rows[1 - i];\n"
                    "  int r = 0;\n"
                    "  for (int k = 0; k < 2; k++)\n"
                    "    r = r * 100 + rows[k].cells[0] + 2 * rows[k].cells[1]\n"
                    "      + 3 * rows[k].cells[2] + 4 * rows[k].at.x + 5 * rows[k].at.y;\n"
                    "  return r + 100000 * rows[i].cells[j];\n"
                    "}",
                    nested_in_c, 0, 5);
}

TEST(free_indices_into_uniforms)
{
    EXPECT_LOWERED(.source = "uniform float w[3]; uniform vec2 v[2]; uniform int k;\n"
                             "float process(int idx[1]) { return w[idx[0]] + v[k][idx[0] % 2]; }",
                   .shape = FK_SHAPE(3),
                   .settings = {{"w", NUMBERS(1, 2, 3)},
                                {"v", NUMBERS(10, 20, 30, 40)},
                                {"k", NUMBERS(1)}},
                   .outputs = {{FLOATS(31, 42, 33)}});
}

TEST(free_index_out_of_range_touches_nothing_else)
{
    EXPECT_LOWERED(.source = "int process() {\n"
                             "  int a[2] = int[](1, 2);\n"
                             "  a[A()] = 7;\n"
                             "  return a[0] * 100 + a[1] * 10 + a[A()];\n"
                             "}",
                   .targets = ON_ES100, .inputs = {{INTS(-1000000, -1, 1, 2, 1000000)}},
                   .unchecked = true, .outputs = {{INTS(121, 121, 177, 121, 121)}});
}

TEST(index_that_unrolling_puts_out_of_range_compiles)
{
    EXPECT_LOWERED(.source = "const int steps[2] = int[](1, 0);\n"
                             "int process() {\n"
                             "  ivec3 v = ivec3(1, 2, 3) * A();\n"
                             "  int r = 0;\n"
                             "  @unroll for (int i = -1; i < 5; i++)\n"
                             "    if (i == A()) r = v[i] + v[steps[i] + 1];\n"
                             "  return r;\n"
                             "}",
                   .inputs = {{INTS(1, 9)}}, .outputs = {{INTS(4, 0)}});
}

static int constants_in_c(int n)
{
    static const int primes[] = {2, 3, 5, 7}, order[] = {3, 1, 0, 2};
    int sum = 0, counts[] = {10, 20};
    for (int i = 0; i < 4; i++)
        sum = sum * 8 + primes[order[i]];
    counts[n % 2] += n;
    return sum + primes[n] * 10000 + (n % 2 ? 6 : 4) * 100000 + counts[0] * 3 + counts[1] + 17 +
           (n + 1) * 11;
}

TEST(constant_and_global_arrays)
{
    EXPECT_FUNCTION("struct Pair { int items[2]; };\n"
                    "const int primes[4] = int[](2, 3, 5, 7);\n"
                    "const Pair pair = Pair(int[](4, 6));\n"
                    "int counts[2] = int[](10, 20);\n"
                    "int total(int a[4]) { return a[0] + a[1] + a[2] + a[3]; }\n"
                    "int f(int n) {\n"
                    "  const int order[] = int[](3, 1, 0, 2);\n"
                    "  int sum = 0;\n"
                    "  for (int i = 0; i < order.length(); i++) sum = sum * 8 + primes[order[i]];\n"
                    "  counts[n % 2] += n;\n"
                    "  return sum + primes[n] * 10000 + pair.items[n % 2] * 100000\n"
                    "    + counts[0] * 3 + counts[1] + total(primes) + int[](11, 22, 33, 44)[n];\n"
                    "}",
                    constants_in_c, 0, 3);
}

TEST(arrays_are_constructed_assigned_and_returned)
{
    EXPECT_LOWERED(
            .source =
                "int calls = 0;\n"
                "int[2] pair(int a, int b) { calls++; if (a > b) return int[](b, a); return "
                "int[](a, b); }\n"
                "int[2] flipped(int a[2]) { a = int[](a[1], a[0]); return a; }\n"
                "int digits(int a[2]) { return a[0] * 10 + a[1]; }\n"
                "void process(out int made, out int copied, out int chosen, out int count) {\n"
                "  int a[2] = pair(A(), 5), b[2], c[2];\n"
                "  made = digits(a) * 100 + digits(flipped(pair(A(), 5)));\n"
                "  c = b = a;\n"
                "  b[0] = 0;\n"
                "  a = flipped(a);\n"
                "  copied = (digits(a) * 100 + digits(b)) * 100 + digits(c);\n"
                "  chosen = digits(A() > 5 ? a : pair(1, 2)) * 10 + (pair(3, 4), c)[1];\n"
                "  for (int i = 0; i < 4 && pair(i, A())[1] == A(); i++) calls += 10;\n"
                "  count = calls;\n"
                "}",
            .inputs = {{INTS(2, 8)}},
            .outputs = {
                {INTS(2552, 5885)}, {INTS(520525, 850858)}, {INTS(125, 858)}, {INTS(38, 47)}});
}

TEST(arrays_and_structs_are_compared_and_chosen)
{
    EXPECT_LOWERED(.source =
                       "struct Point { vec2 at; int tag; };\n"
                       "struct Path { Point points[2]; bool closed; };\n"
                       "Path path(int tag) {\n"
                       "  return Path(Point[](Point(vec2(0), 0), Point(vec2(1, 2), tag)), true);\n"
                       "}\n"
                       "int process() {\n"
                       "  int a[3] = int[](1, A(), 3);\n"
                       "  Path p = path(A()), blank;\n"
                       "  Point chosen = A() > 1 ? p.points[1] : Point(vec2(0), 9);\n"
                       "  return int(a == int[](1, 2, 3)) + 10 * int(a != int[](1, 1, 3))\n"
                       "    + 100 * int(p == path(3)) + 1000 * int(p.points != path(1).points)\n"
                       "    + 10000 * chosen.tag + 100000 * int(blank.points[1] == p.points[0]);\n"
                       "}",
                   .inputs = {{INTS(1, 2, 3)}}, .outputs = {{INTS(190000, 121011, 131110)}});
}

TEST(helpers_for_arrays_spend_no_loop_iterations)
{
    const char *shader = GENERATE(FK_TARGET_ES100, .inputs = {{INTS(1)}},
                                  .source = "uniform int given[40];\n"
                                            "int process() {\n"
                                            "  int a[40] = given;\n"
                                            "  a[A()]++;\n"
                                            "  return a == given ? 0 : a[A() + 1];\n"
                                            "}");
    ASSERT_CONTAINS(shader, "[39]");
    ASSERT_LACKS(shader, "for (");
}

/* clang-format off */
TEST_AGAINST_C(neighbours_write_to_different_elements, 0, 63,
    int counts[4], late[4];
    for (int i = 0; i < 4; i++) counts[i] = late[i] = 0;
    counts[n % 4] = 1;
    counts[n / 3 % 4] += 2;
    for (int i = 0; i < 40; i++) {
        if (i > n % 5 * 9) break;
        late[i / 10] += i;
    }
    int r = 0;
    for (int i = 0; i < 4; i++) r = r * 50 + counts[i] + late[i];
    return r;
)

TEST_AGAINST_C(insertion_sort, 0, 40,
    int v[9];
    for (int i = 0; i < 9; i++) v[i] = (n + 3) * (i + n) * (i + 1) % 10;
    for (int i = 1; i < 9; i++) {
        int key = v[i], j = i - 1;
        while (j >= 0 && v[j] > key) { v[j + 1] = v[j]; j--; }
        v[j + 1] = key;
    }
    int r = 0;
    for (int i = 0; i < 9; i++) r = r * 10 + v[i];
    return r;
)

TEST_AGAINST_C(long_local_array, 0, 69,
    int v[70];
    for (int i = 0; i < 70; i++) v[i] = i * i;
    v[69 - n] = -1;
    return v[n] + v[n / 2 + 35];
)
/* clang-format on */

static int table_entry(int n)
{
    return n * n % 1009 - 500;
}

TEST(long_constant_table)
{
    enum { LENGTH = 1001 };
    const char *entries = "-500";
    for (int n = 1; n < LENGTH; n++)
        entries = test_format("%s, %d", entries, table_entry(n));
    EXPECT_FUNCTION(test_format("const int table[] = int[](%s);\n"
                                "int f(int n) { return table[n]; }",
                                entries),
                    table_entry, 0, LENGTH - 1);
}

SUITE(cmocka_unit_test(neighbours_write_to_different_elements), cmocka_unit_test(insertion_sort),
      cmocka_unit_test(long_local_array), cmocka_unit_test(long_constant_table),
      cmocka_unit_test(free_indices_read_and_write),
      cmocka_unit_test(an_index_is_the_counter_before_its_step),
      cmocka_unit_test(free_index_is_evaluated_once_and_only_if_reached),
      cmocka_unit_test(free_indices_into_vectors_and_matrices),
      cmocka_unit_test(free_indices_in_nested_places_and_out_arguments),
      cmocka_unit_test(free_indices_into_uniforms),
      cmocka_unit_test(free_index_out_of_range_touches_nothing_else),
      cmocka_unit_test(index_that_unrolling_puts_out_of_range_compiles),
      cmocka_unit_test(constant_and_global_arrays),
      cmocka_unit_test(arrays_are_constructed_assigned_and_returned),
      cmocka_unit_test(arrays_and_structs_are_compared_and_chosen),
      cmocka_unit_test(helpers_for_arrays_spend_no_loop_iterations))
