/* Long and endless loops, under safe mode's budget and under the driver's. */
#include "support/support.h"

enum { SAFE_BUDGET = 1 << 20 };

/* 0 if the driver has none. */
static int driver_budget(void)
{
    fk_device_info info;
    fk_error error = {0};
    fk_device_get_info(test_device(FK_TARGET_ES300), &info, &error);
    ASSERT_OK(&error);
    return info.limits.loop_iterations;
}

static int required_driver_budget(void)
{
    int budget = driver_budget();
    if (!budget)
        skip_test("this driver cuts no loop short");
    return budget;
}

static Data run_on(fk_target target, const Case *test)
{
    Data outputs[MAX_CASE_ITEMS];
    fk_error error = {0};
    run_case(test, test_device(target), outputs, &error);
    ASSERT_OK(&error);
    return outputs[0];
}

/* Safe mode ---------------------------------------------------------------------------------- */

/* The tests that look at what a stopped loop leaves are unchecked, since that is else an error. */

/* An element whose A() is negative never leaves the loop by itself. */
static const char *const ENDLESS_LOOPS[] = {
    "while (n != A()) n++;",
    "do { if (n == A()) break; n++; continue; } while (true);",
    "for (;;) { switch (n - A()) { case 0: return n; default: break; } n++; }",
};

static Case counting_case(const char *loop)
{
    return (Case){.source =
                      test_format("int process() {\n  int n = 0;\n  %s\n  return n;\n}", loop),
                  .targets = NOT_ON_ES100,
                  .safe = true};
}

TEST(an_endless_loop_ends_and_spares_the_other_elements)
{
    int budget = driver_budget();
    for (size_t i = 0; i < COUNT_OF(ENDLESS_LOOPS); i++) {
        Case test = counting_case(ENDLESS_LOOPS[i]);
        test.inputs[0] = (Data){INTS(-1, 1000, -1, 5000, 3)};
        test.layout = FK_LAYOUT_PACKED4;
        test.unchecked = true;
        int share = budget && budget / 4 < SAFE_BUDGET ? budget / 4 : SAFE_BUDGET;
        for (fk_target target = FK_TARGET_ES300; target <= last_target(); target++) {
            const int32_t *counts = run_on(target, &test).ints;
            assert_in_range(counts[0], share - 100, share + 1);
            assert_int_equal(counts[1], 1000);
            assert_int_equal(counts[2], counts[0]);
            assert_int_equal(counts[3], 5000);
            assert_int_equal(counts[4], 3);
        }
    }
}

TEST(code_after_a_loop_with_no_way_out_still_runs)
{
    EXPECT(.source = "float spin() { while (true) {} }\n"
                     "@inline float count() { float n = 0.0; for (;;) n += 1.0; return n; }\n"
                     "float process() { return float(count() > 1000.0) + spin() + A(); }",
           .inputs = {{FLOATS(10, 20)}}, .targets = NOT_ON_ES100, .safe = true, .unchecked = true,
           .outputs = {{FLOATS(11, 21)}});
}

TEST(an_endless_loop_leaves_room_for_the_bounded_ones)
{
    EXPECT(.source = "float process() {\n"
                     "  float x = A(), sum = 0.0;\n"
                     "  while (x < 0.0) for (int k = 0; k < 100; k++) x = min(x * A(), -1.0);\n"
                     "  for (int k = 0; k < 3000; k++) sum += A();\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(-1, 2, -1, 4)}}, .layout = FK_LAYOUT_PACKED4, .targets = NOT_ON_ES100,
           .safe = true, .unchecked = true, .outputs = {{FLOATS(-3000, 6000, -3000, 12000)}});
}

TEST(a_counter_that_overflows_does_not_make_a_loop_endless)
{
    EXPECT(.source = "int process() {\n"
                     "  int first = A(), trips = 0, n = 3;\n"
                     "  for (int i = first; i <= first + 4; i++) trips++;\n"
                     "  while (n-- > 0) trips += 10;\n"
                     "  return trips * n;\n"
                     "}",
           .inputs = {{INTS(0, INT32_MAX - 4)}}, .safe = true, .outputs = {{INTS(-35, -35)}});
}

TEST(a_long_loop_that_ends_is_not_disturbed)
{
    Case test = counting_case(ENDLESS_LOOPS[0]);
    test.inputs[0] = test.outputs[0] = (Data){INTS(60000, 0, 59999, 1, 60000)};
    expect_run(&test, HERE);
    test.check = true;
    expect_run(&test, HERE);
}

TEST(without_a_driver_budget_an_element_gets_the_whole_default)
{
    Case test = counting_case(ENDLESS_LOOPS[0]);
    test.inputs[0] = (Data){INTS(1)};
    ASSERT_CONTAINS(generate_case(&test, FK_TARGET_ES300, HERE), "grant(1048576)");
    expect_valid(&test, HERE);
}

TEST(es100_still_refuses_an_unbounded_loop)
{
    Case test = counting_case(ENDLESS_LOOPS[0]);
    test.inputs[0] = (Data){INTS(1)};
    test.targets = ON_ES100;
    test.error = (Failure){FK_ERROR_UNSUPPORTED, 3, "loop"};
    expect_refusal(&test, HERE);
    test.check = true;
    expect_refusal(&test, HERE);
}

TEST(checking_reports_that_the_safe_budget_ran_out)
{
    Case test = counting_case(ENDLESS_LOOPS[0]);
    test.inputs[0] = (Data){INTS(5, 6, 7, -1, -1)};
    test.check = true;
    test.error = (Failure){FK_ERROR_CHECK, 3, "stopped by safe mode's budget of"};
    expect_run(&test, HERE);
    test.layout = FK_LAYOUT_PACKED4;
    test.error.text = "iterations, computing output [3]";
    expect_run(&test, HERE);
}

/* The driver's budget, with known trip counts ------------------------------------------------ */

static Case summing_case(const char *loops)
{
    static const float ones[] = {1, 1, 1, 1, 1};
    return (Case){
        .source = test_format("float process() {\n  float sum = 0.0;\n%s\n  return sum;\n}", loops),
        .inputs = {{.floats = ones, .count = COUNT_OF(ones)}}};
}

TEST(known_trips_beyond_the_budget_are_refused)
{
    int budget = required_driver_budget();
    const char *loops[] = {
        test_format("for (int i = 0; i < %d; i++) sum += A();", budget + 10),
        test_format("for (int i = 0; i < %d; i++) sum += A(); for (int i = 0; i < %d; i++) sum++;",
                    budget / 3 * 2, budget / 3 * 2),
        test_format("for (int i = 0; i < 300; i++) for (int j = 0; j < %d; j++) sum += A();",
                    budget / 200),
    };
    for (size_t i = 0; i < 3 * COUNT_OF(loops); i++) {
        Case test = summing_case(loops[i / 3]);
        test.safe = i % 3 == 1;
        test.check = i % 3 == 2;
        test.error = (Failure){FK_ERROR_LIMIT, 3, "iterations"};
        expect_run(&test, HERE);
    }
}

TEST(the_elements_of_a_texel_share_the_budget)
{
    int trips = required_driver_budget() / 2;
    float sum = (float)trips;
    /* With the sum in its header, each element has to run the loop alone. */
    Case test = summing_case(test_format("for (int i = 0; i < %d; i++, sum += A()) {}", trips));
    test.outputs[0] = (Data){FLOATS(sum, sum, sum, sum, sum)};
    expect_run(&test, HERE);
    test.check = true;
    expect_run(&test, HERE);

    test.check = false;
    test.layout = FK_LAYOUT_PACKED4;
    test.error = (Failure){FK_ERROR_LIMIT, 3, "iterations"};
    expect_run(&test, HERE);
}

/* The driver's budget, with unknown trip counts ---------------------------------------------- */

/* `body` starts on line 3. Of the elements, number 6 alone asks for more than the budget. */
static void expect_cut(const char *body, int line, unsigned targets)
{
    float trips = (float)required_driver_budget() + 1000;
    Case test = summing_case(body);
    test.inputs[0] = (Data){FLOATS(5, 0, 100, 5, 5, 5, trips, 5, 5)};
    test.targets = targets;
    test.check = true;
    test.error = (Failure){FK_ERROR_CHECK, line, "cut short by the driver"};
    expect_run(&test, HERE);
    test.layout = FK_LAYOUT_PACKED4;
    test.error.text = "computing output [6]";
    expect_run(&test, HERE);
}

TEST(a_cut_is_blamed_on_its_loop_and_not_on_those_around_it)
{
    Case test = summing_case("for (int i = 0; i < 50; i++) sum += A();\n"
                             "for (int i = 0; i < int(A()); i++) sum += 1.0;\n"
                             "for (int i = 0; i < 3; i++) sum += A();\n"
                             "for (int i = 0; i < 50; i++) sum += A();");
    test.inputs[0] = (Data){FLOATS(5, (float)required_driver_budget(), 5)};
    test.targets = NOT_ON_ES100;
    test.check = true;
    test.error = (Failure){FK_ERROR_CHECK, 4, "computing output [1]"};
    expect_run(&test, HERE);
}

TEST(a_cut_is_found_in_a_loop_that_may_leave_early)
{
    expect_cut("for (int i = 0; i < 1000000; i++) { if (sum >= A()) break; sum += 1.0; }", 3, 0);
    expect_cut("do { if (sum >= A()) return sum; sum += 1.0; } while (sum > 0.0);", 3,
               NOT_ON_ES100);
}

TEST(a_cut_among_tiny_loops_is_blamed_on_the_kernel)
{
    required_driver_budget();
    EXPECT(.source = "#define REPEAT(i) for (int i = 0; i < 30 && sum >= 0.0; i++)\n"
                     "float process() {\n"
                     "  float sum = 0.0;\n"
                     "  REPEAT(a) REPEAT(b) REPEAT(c) REPEAT(d) REPEAT(e) sum += A();\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(1)}}, .targets = ON_ES300, .check = true,
           .error = {FK_ERROR_CHECK, 2, "a loop was cut short"});
}

TEST(a_cut_outranks_the_fault_that_comes_of_it)
{
    expect_cut("while (sum < A()) sum += 1.0;\n"
               "sum = vec2(1.0, 2.0)[int(A() - sum)];",
               3, NOT_ON_ES100);
}

TEST(a_fault_outranks_the_cut_that_follows_it)
{
    EXPECT(.source = "float process() {\n"
                     "  float sum = A(3);\n"
                     "  for (int i = 0; i < 1000000; i++) { if (sum < 0.0) break; sum += 1.0; }\n"
                     "  return sum;\n"
                     "}",
           .inputs = {{FLOATS(1)}}, .check = true, .error = {FK_ERROR_CHECK, 2, "A(3) is outside"});
}

TEST(a_cut_is_found_in_an_endless_loop_and_before_a_discard)
{
    required_driver_budget();
    EXPECT(.source = "float process() {\n  while (true) {}\n}", .shape = FK_SHAPE(2),
           .targets = NOT_ON_ES100, .check = true, .error = {FK_ERROR_CHECK, 2, "cut short"});
    EXPECT(.source = "void main() {\n  float x = 0.0;\n  while (x < A()) x += 1.0;\n"
                     "  if (x > 0.0) discard;\n}",
           .inputs = {{FLOATS(1e7F)}}, .targets = NOT_ON_ES100, .check = true,
           .error = {FK_ERROR_CHECK, 3, "cut short"});
}

SUITE(cmocka_unit_test(an_endless_loop_ends_and_spares_the_other_elements),
      cmocka_unit_test(code_after_a_loop_with_no_way_out_still_runs),
      cmocka_unit_test(an_endless_loop_leaves_room_for_the_bounded_ones),
      cmocka_unit_test(a_counter_that_overflows_does_not_make_a_loop_endless),
      cmocka_unit_test(a_long_loop_that_ends_is_not_disturbed),
      cmocka_unit_test(without_a_driver_budget_an_element_gets_the_whole_default),
      cmocka_unit_test(es100_still_refuses_an_unbounded_loop),
      cmocka_unit_test(checking_reports_that_the_safe_budget_ran_out),
      cmocka_unit_test(known_trips_beyond_the_budget_are_refused),
      cmocka_unit_test(the_elements_of_a_texel_share_the_budget),
      cmocka_unit_test(a_cut_is_blamed_on_its_loop_and_not_on_those_around_it),
      cmocka_unit_test(a_cut_is_found_in_a_loop_that_may_leave_early),
      cmocka_unit_test(a_cut_among_tiny_loops_is_blamed_on_the_kernel),
      cmocka_unit_test(a_cut_outranks_the_fault_that_comes_of_it),
      cmocka_unit_test(a_fault_outranks_the_cut_that_follows_it),
      cmocka_unit_test(a_cut_is_found_in_an_endless_loop_and_before_a_discard))
