/* Safe math. Integers are compared with the rules of WGSL and floats with the C library. The
 * operands come from tensors, so that it is the device that computes and not the folder. */
#include "support/support.h"

static const int32_t INT_EDGES[] = {0, 1, -1, 2, -2, 7, -7, 16777217, INT32_MAX, INT32_MIN};
enum { EDGE_COUNT = COUNT_OF(INT_EDGES), PAIR_COUNT = EDGE_COUNT * EDGE_COUNT };

static int32_t quotient(int64_t a, int64_t b)
{
    return (int32_t)(uint32_t)(b ? a / b : a);
}

static int32_t remainder_of(int64_t a, int64_t b)
{
    return (int32_t)(uint32_t)(b ? a % b : 0);
}

/* Every way to write `a OP b`, chosen by the first index. T and V are a scalar and its vectors. */
static const char FORMS[] = "int process(int idx[3]) {\n"
                            "  T a = T(A(idx[1])), b = T(A(idx[2])), one = T(1);\n"
                            "  int form = idx[0], calls = 0;\n"
                            "  T cells[2]; cells[0] = a; cells[1] = one;\n"
                            "  V(3) v = V(3)(one, a, one), w = v;\n"
                            "  if (form == 0) return int(a OP b);\n"
                            "  if (form == 1) return int((V(2)(one, a) OP b).y);\n"
                            "  if (form == 2) return int((a OP V(4)(one, one, one, b)).w);\n"
                            "  if (form == 3) return int((v OP V(3)(T(0), b, one)).y);\n"
                            "  if (form == 4) return int((v.zy OP_ASSIGN b).y);\n"
                            "  if (form == 5) { w OP_ASSIGN V(3)(b); return int(w.y); }\n"
                            "  cells[calls++] OP_ASSIGN b;\n"
                            "  return int(cells[0]) + (calls - 1);\n"
                            "}\n";
enum { FORM_COUNT = 7 };

static void expect_every_form(const char *op, bool is_signed, int32_t (*rule)(int64_t, int64_t))
{
    int32_t expected[FORM_COUNT * PAIR_COUNT];
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        int32_t a = INT_EDGES[i / EDGE_COUNT % EDGE_COUNT], b = INT_EDGES[i % EDGE_COUNT];
        expected[i] = is_signed ? rule(a, b) : rule((uint32_t)a, (uint32_t)b);
    }
    Case test = {.source = FORMS,
                 .preprocess.defines = FK_NAMES(
                     test_format("OP=%s", op), test_format("OP_ASSIGN=%s=", op),
                     is_signed ? "T=int" : "T=uint", is_signed ? "V(n)=ivec##n" : "V(n)=uvec##n"),
                 .inputs = {{.ints = INT_EDGES, .count = EDGE_COUNT}},
                 .shape = FK_SHAPE(FORM_COUNT, EDGE_COUNT, EDGE_COUNT),
                 .targets = is_signed ? 0 : NOT_ON_ES100,
                 .safe = true,
                 .outputs = {{.ints = expected, .count = COUNT_OF(expected)}}};
    expect_run(&test, HERE);
    test.targets = is_signed ? ON_ES100 : ON_ES300;
    expect_valid(&test, HERE);
}

TEST(signed_division_is_total)
{
    expect_every_form("/", true, quotient);
    expect_every_form("%", true, remainder_of);
}

TEST(unsigned_division_is_total)
{
    expect_every_form("/", false, quotient);
    expect_every_form("%", false, remainder_of);
}

TEST(constant_divisors_follow_the_same_rules)
{
    EXPECT(.source = "int process(int idx[2]) {\n"
                     "  int a = A(idx[0]);\n"
                     "  int all[7] = int[](a / 0, a % 0, a / -1, a % -1, a % -4, 9 / 0,\n"
                     "                     (ivec2(a) / ivec2(2, 0)).y);\n"
                     "  return all[idx[1]];\n"
                     "}",
           .inputs = {{INTS(-7, INT32_MIN)}}, .shape = FK_SHAPE(2, 7), .safe = true,
           .outputs = {
               {INTS(-7, 0, 7, 0, -3, 9, -7, /**/ INT32_MIN, 0, INT32_MIN, 0, 0, 9, INT32_MIN)}});
}

TEST(div_vec_follows_them_too)
{
    EXPECT(.source = "int process(int idx[1]) {\n"
                     "  int divisor[1] = int[](B()), value[1] = int[](A());\n"
                     "  divVec(divisor, value);\n"
                     "  return value[0];\n"
                     "}",
           .inputs = {{INTS(7, -7, INT32_MIN)}, {INTS(0, 2, -1)}}, .safe = true,
           .outputs = {{INTS(7, -3, INT32_MIN)}});
}

TEST(shifts_use_five_bits_of_the_distance)
{
    EXPECT(.source =
               "int process() { int x = 64; x >>= A(); return x + (ivec2(1) << uint(A())).x; }",
           .inputs = {{INTS(0, 3, 32, 35, -30)}}, .targets = NOT_ON_ES100, .safe = true,
           .outputs = {{INTS(65, 16, 65, 16, 20)}});
}

static double saturated(double x, double low, double high)
{
    return isnan(x) ? 0 : trunc(fmin(fmax(x, low), high));
}

TEST(conversions_saturate_in_every_constructor)
{
    static const float values[] = {
        0,     -0.9F, 2.9F,         -2.9F,        2147483520.F, 2147483648.F, -2147483648.F,
        -3e9F, 3e9F,  4294967040.F, 4294967296.F, 1e30F,        INFINITY,     -INFINITY,
        NAN};
    enum { COUNT = COUNT_OF(values), WAYS = 5 };
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        int32_t expected[WAYS * COUNT];
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            expected[i] = is_signed
                              ? (int32_t)saturated(values[i % COUNT], INT32_MIN, INT32_MAX)
                              : (int32_t)(uint32_t)saturated(values[i % COUNT], 0, UINT32_MAX);
        EXPECT(.source = "int process(int idx[2]) {\n"
                         "  float x = A(idx[1]);\n"
                         "  if (idx[0] == 0) return int(T(x));\n"
                         "  if (idx[0] == 1) return int(V(3)(x).z);\n"
                         "  if (idx[0] == 2) return int(V(4)(true, vec2(1.0, x), 2).z);\n"
                         "  if (idx[0] == 3) return int(T(vec4(x, 1.0, 2.0, 3.0)));\n"
                         "  return int(V(3)(1, mat2(1.0, x, 2.0, 3.0)).z);\n"
                         "}",
               .preprocess.defines = FK_NAMES(is_signed ? "T=int" : "T=uint",
                                              is_signed ? "V(n)=ivec##n" : "V(n)=uvec##n"),
               .inputs = {{.floats = values, .count = COUNT}}, .shape = FK_SHAPE(WAYS, COUNT),
               .targets = is_signed ? 0 : NOT_ON_ES100, .safe = true,
               .outputs = {{.ints = expected, .count = COUNT_OF(expected)}});
    }
}

static float inverse_sqrt(float x)
{
    return 1 / sqrtf(x);
}

/* Mesa's asin and acos are good to about 4e-4 of their value. */
static const double BUILT_IN_ACCURACY = 1e-3;

TEST(built_ins_outside_their_domain_follow_c)
{
    static float (*const rules[])(float) = {sqrtf, inverse_sqrt, logf,   log2f,
                                            asinf, acosf,        acoshf, atanhf};
    static const float values[] = {-INFINITY, -1e30F, -2,   -1.0000001F, -1,    -0.5F,    -0.0F, 0,
                                   0.25F,     1,      1.5F, 4,           1e15F, INFINITY, NAN};
    enum { COUNT = COUNT_OF(values), RULES = COUNT_OF(rules) };
    float expected[RULES * COUNT];
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expected[i] = rules[i / COUNT](values[i % COUNT]);

    Case test = {.source = "#define ON(n, f) if (idx[0] == n) return f(vec3(1.0, 1.0, x)).z;\n"
                           "float process(int idx[2]) {\n"
                           "  float x = A(idx[1]);\n"
                           "  ON(0, sqrt) ON(1, inversesqrt) ON(2, log) ON(3, log2)\n"
                           "  ON(4, asin) ON(5, acos) ON(6, acosh)\n"
                           "  return atanh(x);\n"
                           "}",
                 .inputs = {{.floats = values, .count = COUNT}},
                 .shape = FK_SHAPE(RULES, COUNT),
                 .layout = FK_LAYOUT_UNPACKED,
                 .safe = true,
                 .outputs = {{.floats = expected, .count = COUNT_OF(expected)}},
                 .absolute = 1e-6,
                 .relative = BUILT_IN_ACCURACY};
    expect_run(&test, HERE);
    expect_valid(&test, HERE);
}

TEST(pow_follows_c)
{
    static const float values[] = {-INFINITY, -16777218.F, -8388609.F, -4,        -3,       -2,
                                   -1,        -0.5F,       -0.0F,      0,         0.5F,     1,
                                   2,         3,           2.5F,       8388609.F, INFINITY, NAN};
    enum { COUNT = COUNT_OF(values) };
    float expected[COUNT * COUNT];
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expected[i] = powf(values[i / COUNT], values[i % COUNT]);
    EXPECT(.source = "float process() { return pow(vec2(2.0, A()), vec2(B())).y; }",
           .inputs = {{.floats = values, .shape = FK_SHAPE(COUNT, 1)},
                      {.floats = values, .count = COUNT}},
           .safe = true, .unchecked = true,
           .outputs = {{.floats = expected, .count = COUNT_OF(expected)}}, .relative = 1e-4,
           .signed_zeros = true);
}

TEST(atan_at_the_origin_follows_c)
{
    EXPECT(.source = "float process() { return atan(vec2(A()), vec2(B())).x; }",
           .inputs = {{FLOATS(0, -0.0F, 0, -0.0F, 1)}, {FLOATS(0, 0, -0.0F, -0.0F, 0)}},
           .safe = true,
           .outputs = {{FLOATS(atan2f(0, 0), atan2f(-0.0F, 0), atan2f(0, -0.0F),
                               atan2f(-0.0F, -0.0F), atan2f(1, 0))}},
           .relative = BUILT_IN_ACCURACY, .signed_zeros = true);
}

static const char INDEXING[] = "struct Bag { float cells[3]; };\n"
                               "const float table[3] = float[](10.0, 20.0, 30.0);\n"
                               "void set(out float x) { x = 5.0; }\n"
                               "float process(int idx[2]) {\n"
                               "  int i = A(idx[1]);\n"
                               "  vec3 v = vec3(1.0, 2.0, 3.0);\n"
                               "  mat3 m = mat3(v, 2.0 * v, 10.0 * v);\n"
                               "  Bag bag;\n"
                               "  bag.cells[i] += 1.0;\n"
                               "  if (idx[0] == 0) return table[i];\n"
                               "  if (idx[0] == 1) return m[i][i];\n"
                               "  if (idx[0] == 2) return bag.cells[0] + 2.0 * bag.cells[2];\n"
                               "  set(v[i]);\n"
                               "  return dot(v, vec3(100.0, 10.0, 1.0));\n"
                               "}";

TEST(indices_are_clamped)
{
    Case test = {.source = INDEXING,
                 .inputs = {{INTS(-1000000, -1, 1, 3, 1000000)}},
                 .shape = FK_SHAPE(4, 5),
                 .safe = true,
                 .outputs = {{FLOATS(10, 10, 20, 30, 30, /**/ 1, 1, 4, 30, 30, /**/ 1, 1, 0, 2, 2,
                                     /**/ 523, 523, 153, 125, 125)}}};
    expect_run(&test, HERE);
    expect_valid(&test, HERE);
}

TEST(unsigned_indices_are_clamped_from_above)
{
    EXPECT(.source = "float process() { return vec3(1.0, 2.0, 3.0)[uint(A())]; }",
           .inputs = {{INTS(0, 1, 3, -1)}}, .targets = NOT_ON_ES100, .safe = true,
           .outputs = {{FLOATS(1, 2, 3, 3)}});
}

TEST(indices_from_loop_counters_are_clamped_where_they_stray)
{
    EXPECT(.source = "float process() {\n"
                     "  vec4 v = A() * vec4(1.0, 10.0, 100.0, 1000.0);\n"
                     "  float sum = 0.0;\n"
                     "  for (int i = 0; i <= 4; i++) sum += v[i];\n"
                     "  for (int i = 3; i >= 0; i--) sum += v[i - 1];\n"
                     "  @unroll for (int i = 0; i < 2; i++) sum += v[6 * i - 1];\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(1, 2)}}, .safe = true, .outputs = {{FLOATS(3224, 6448)}});
    EXPECT(.source = "float process() {\n"
                     "  vec2 v = vec2(1.0, 10.0);\n"
                     "  float sum = 0.0;\n"
                     "  for (int i = 0; i < 2; i++) { i += int(A()); sum += v[i]; }\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(0, 5)}}, .targets = NOT_ON_ES100, .safe = true,
           .outputs = {{FLOATS(11, 10)}});
}

TEST(tensor_indices_are_clamped_in_every_layout)
{
    for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_IMAGE; layout++)
        EXPECT(.source =
                   "float process(int i[3]) { return A(i[0] * 90 - 40, i[1] * 3 - 1, i[2] + 1); }",
               .inputs = {{FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
                           .shape = FK_SHAPE(2, 2, 3)}},
               .shape = FK_SHAPE(2, 2, 3), .layout = layout, .safe = true,
               .outputs = {{FLOATS(2, 3, 3, 5, 6, 6, 8, 9, 9, 11, 12, 12)}});
}

/* With one value a texel, since safe mode shares no loops among lanes. */
TEST(what_cannot_fault_is_left_alone)
{
    Case test = {.source = "float process() {\n"
                           "  float cells[12];\n"
                           "  for (int i = 0; i < 3; i++)\n"
                           "    for (int j = 3; j >= 0; --j) cells[4 * i + j] = A() / float(j);\n"
                           "  float sum = 0.0;\n"
                           "  for (int i = 0; i < 12; i += 2) sum += cells[i + 1] * float(i / 2);\n"
                           "  return sum;\n"
                           "}",
                 .inputs = {{.shape = FK_SHAPE(8)}},
                 .layout = FK_LAYOUT_UNPACKED};
    FOR_EACH_TARGET (target) {
        test.safe = false;
        const char *plain = generate_case(&test, target, HERE);
        test.safe = true;
        assert_string_equal(generate_case(&test, target, HERE), plain);
    }
}

TEST(an_unchecked_shader_has_no_guards)
{
    const char *shader = GENERATE(FK_TARGET_ES300, .unchecked = true, .inputs = {{INTS(1, 2)}},
                                  .source = "float process(int i[1]) {\n"
                                            "  int n = A(i[0] + 1);\n"
                                            "  while (n > 3) n /= A(0);\n"
                                            "  return sqrt(vec2(1.0, 2.0)[int(float(n) * 0.5)]);\n"
                                            "}");
    static const char *const traces[] = {"safe", "check", "fault", "note", "budget", "clamp"};
    for (size_t i = 0; i < COUNT_OF(traces); i++)
        ASSERT_LACKS(shader, traces[i]);
}

TEST(guards_reach_globals_inlined_code_and_libraries)
{
    fk_error error = {0};
    fk_registry *registry = fk_registry_create(NULL, &error);
    fk_registry_add(registry,
                    &(fk_library_desc){.source = "int ratio(int a, int b) { return a / b; }"},
                    &error);
    ASSERT_OK(&error);
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++)
        EXPECT(.source = "uniform int zero;\n"
                         "int global = 100 / zero;\n"
                         "@inline int tens(int b) { return 20 / b; }\n"
                         "int process() { return global + tens(A()) + ratio(3, A()); }",
               .inputs = {{INTS(0, 2)}}, .settings = {{"zero", NUMBERS(0)}}, .registry = registry,
               .passes = passes, .safe = true, .outputs = {{INTS(123, 111)}});
    fk_registry_destroy(registry);
}

SUITE(cmocka_unit_test(signed_division_is_total), cmocka_unit_test(unsigned_division_is_total),
      cmocka_unit_test(constant_divisors_follow_the_same_rules),
      cmocka_unit_test(div_vec_follows_them_too),
      cmocka_unit_test(shifts_use_five_bits_of_the_distance),
      cmocka_unit_test(conversions_saturate_in_every_constructor),
      cmocka_unit_test(built_ins_outside_their_domain_follow_c), cmocka_unit_test(pow_follows_c),
      cmocka_unit_test(atan_at_the_origin_follows_c), cmocka_unit_test(indices_are_clamped),
      cmocka_unit_test(unsigned_indices_are_clamped_from_above),
      cmocka_unit_test(indices_from_loop_counters_are_clamped_where_they_stray),
      cmocka_unit_test(tensor_indices_are_clamped_in_every_layout),
      cmocka_unit_test(what_cannot_fault_is_left_alone),
      cmocka_unit_test(an_unchecked_shader_has_no_guards),
      cmocka_unit_test(guards_reach_globals_inlined_code_and_libraries))
