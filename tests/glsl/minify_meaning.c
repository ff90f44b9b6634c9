/* Minified shaders give the right values where a space, a digit or a brace matters, and glslang
 * accepts them. */
#include "glsl/minified.h"

#define EXPECT_SAME(...) expect_same(&(Case){__VA_ARGS__}, HERE)

static void expect_same(const Case *test, Caller caller)
{
    expect_run(test, caller);
    expect_valid(test, caller);
}

TEST(the_devices_of_this_suite_minify)
{
    fk_error error = {0};
    fk_kernel *kernel =
        fk_kernel_create(test_device(FK_TARGET_ES300),
                         &(fk_kernel_desc){.source = "float process() { return 0.5; }"}, &error);
    const fk_shader *shader =
        fk_kernel_prepare(kernel, &(fk_run_desc){.output.shape = FK_SHAPE(1)}, &error);
    ASSERT_OK(&error);
    ASSERT_CONTAINS(shader->fragment, "void main(){");
    fk_kernel_destroy(kernel);
}

TEST(signs_stay_apart)
{
    EXPECT_SAME(.source = "@shape(10) float process(int i[1]) {\n"
                          "  float a = A(0), b = A(1);\n"
                          "  if (i[0] == 0) return a - -b;\n"
                          "  if (i[0] == 1) return a + ++b;\n"
                          "  if (i[0] == 2) return a - --b;\n"
                          "  if (i[0] == 3) return a++ + b;\n"
                          "  if (i[0] == 4) return a-- - b;\n"
                          "  if (i[0] == 5) return -(-a);\n"
                          "  if (i[0] == 6) return -(--b);\n"
                          "  if (i[0] == 7) return a - -0.5;\n"
                          "  if (i[0] == 8) return float(int(b) - -3);\n"
                          "  return -(a + b) * -b;\n"
                          "}",
                .inputs = {{FLOATS(1, 5)}},
                .outputs = {{FLOATS(6, 7, -3, 6, -4, 1, -4, 1.5F, 8, 30)}});
}

TEST(an_else_stays_with_its_if)
{
    EXPECT_SAME(.source = "float process() {\n"
                          "  bool p = A() > 1.5, q = mod(A(), 2.0) > 0.5;\n"
                          "  float sum = 0.0;\n"
                          "  if (p) { if (q) sum += 1.0; } else sum += 2.0;\n"
                          "  if (p) { for (int k = 0; k < 2; k++) if (q) sum += 5.0; }\n"
                          "  else sum += 20.0;\n"
                          "  if (p) { if (q) sum += 100.0; else if (sum < 0.0) sum = 0.0; }\n"
                          "  else sum += 200.0;\n"
                          "  if (p) { if (q) sum += 1000.0; else sum += 2000.0; }\n"
                          "  return sum;\n"
                          "}",
                .inputs = {{FLOATS(0, 1, 2, 3)}}, .outputs = {{FLOATS(222, 222, 2000, 1111)}});
}

TEST(loops_and_switches_without_spaces_and_braces)
{
    EXPECT_SAME(.source = "float process() {\n"
                          "  int n = int(A()), k = 0;\n"
                          "  do k += 2; while (k < n);\n"
                          "  while (k++ < 4) {}\n"
                          "  if (n > 2) do if (k > 0) k += 10; while (k < 0); else k += 100;\n"
                          "  for (int a = 0, b = 2; a < b; a++) { int unread = k++; }\n"
                          "  switch (n) { case -1: k = -k; break; case 7: k *= 2; default: k++; }\n"
                          "  return float(k);\n"
                          "}",
                .targets = NOT_ON_ES100, .passes = FK_PASSES_MINIMAL,
                .inputs = {{FLOATS(-1, 3, 7)}}, .outputs = {{FLOATS(-107, 18, 43)}});
}

TEST(choices_nest_without_parentheses)
{
    EXPECT_SAME(.source = "float process() {\n"
                          "  bool p = A() > 1.5, q = mod(A(), 2.0) > 0.5;\n"
                          "  return (p ? (q ? 0.5 : 1.0) : (q ? 2.0 : 3.0)) +\n"
                          "         ((p ? q : !q) ? 10.0 : 20.0);\n"
                          "}",
                .inputs = {{FLOATS(0, 1, 2, 3)}}, .outputs = {{FLOATS(13, 22, 21, 10.5F)}});
}

TEST(a_driver_reads_terse_numbers_exactly)
{
    EXPECT_SAME(.source = "@shape(8) float process(int i[1]) {\n"
                          "  vec4 low = vec4(0.1, 0.00012345678, 1.1754944e-38, -7.0);\n"
                          "  vec4 high = vec4(A(0), 1200.0, 16777218.0, 3.4028235e38);\n"
                          "  return i[0] < 4 ? low[i[0]] : high[i[0] - 4];\n"
                          "}",
                .inputs = {{FLOATS(1)}},
                .outputs = {{FLOATS(0.1F, 0.00012345678F, 1.1754944e-38F, -7, 1, 1200, 16777218.0F,
                                    3.4028235e38F)}});
}

/* The interface takes the names that would come first, and the struct is needed only after a
 * function has used many more. */
TEST(short_names_keep_clear_of_the_interface_and_of_types)
{
    const char *chain = "float v0 = x;";
    for (int i = 1; i < 60; i++)
        chain = test_format("%s float v%d = v%d + 1.0;", chain, i, i - 1);
    EXPECT_SAME(.source = test_format("struct Lamp { float power; vec2 at; };\n"
                                      "struct Room { Lamp lamps[2]; };\n"
                                      "struct Pair { float first, second; int third; };\n"
                                      "uniform Room b; uniform float a, C;\n"
                                      "float far(float x) { %s return v59; }\n"
                                      "float process() {\n"
                                      "  Pair pair = Pair(far(A()), a * C, 1);\n"
                                      "  return pair.first + pair.second * b.lamps[1].power;\n"
                                      "}",
                                      chain),
                .inputs = {{FLOATS(1, 2)}},
                .settings = {{"a", NUMBERS(10)},
                             {"C", NUMBERS(20)},
                             {"b.lamps[0].power", NUMBERS(0)},
                             {"b.lamps[0].at", NUMBERS(0, 0)},
                             {"b.lamps[1].power", NUMBERS(3)},
                             {"b.lamps[1].at", NUMBERS(0, 0)}},
                .outputs = {{FLOATS(660, 661)}});
}

TEST(joined_declarations_keep_their_order_and_their_types)
{
    EXPECT_SAME(.source = "const vec2 scale = vec2(2.0, 3.0); vec2 moved; vec2 other;\n"
                          "void process(out float U, out float V) {\n"
                          "  float x = A(); float list[2]; float y = x++; float z = x * 10.0;\n"
                          "  const vec2 step = vec2(1.0, 0.5); vec2 sum = step * y;\n"
                          "  list[1] = z; sum += scale; moved = sum; other = moved.yx;\n"
                          "  U = list[0] + list[1]; V = other.x;\n"
                          "}",
                .inputs = {{FLOATS(1, 4)}}, .limits.outputs = 1,
                .outputs = {{FLOATS(20, 50)}, {FLOATS(3.5F, 5)}});
}

TEST(a_checked_run_finds_the_place_of_a_fault)
{
    EXPECT(.name = "shift.glsl",
           .source = "float process(int idx[1]) {\n"
                     "  float here = A(idx);\n"
                     "  return here + A(idx[0] + 1);\n"
                     "}",
           .inputs = {{FLOATS(1, 2, 3)}}, .check = true,
           .error = {FK_ERROR_CHECK, 3,
                     "shift.glsl:3:17: error: A(3) is outside [3], computing output [2]"});
}

MINIFIED_SUITE(cmocka_unit_test(the_devices_of_this_suite_minify),
               cmocka_unit_test(signs_stay_apart), cmocka_unit_test(an_else_stays_with_its_if),
               cmocka_unit_test(loops_and_switches_without_spaces_and_braces),
               cmocka_unit_test(choices_nest_without_parentheses),
               cmocka_unit_test(a_driver_reads_terse_numbers_exactly),
               cmocka_unit_test(short_names_keep_clear_of_the_interface_and_of_types),
               cmocka_unit_test(joined_declarations_keep_their_order_and_their_types),
               cmocka_unit_test(a_checked_run_finds_the_place_of_a_fault))
