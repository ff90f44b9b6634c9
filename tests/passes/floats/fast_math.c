/* A shader that needs NaN, infinity or its order of operations calls isnan or isinf, which is what
 * turns off fast maths in ANGLE on Metal. */
#include <string.h>

#include "support/operators.h"

static const Data samples = {FLOATS(NAN, INFINITY, 0, -3)};

static const char *shader_for(fk_target target, const char *value, Case test)
{
    test.source = test_format("float process() { return %s; }", value);
    test.inputs[0] = samples;
    return generate_case(&test, target, HERE);
}

TEST(a_comparison_with_itself_is_the_built_in)
{
    static const char *const tests[] = {
        "A() != A()",
        "!(A() == A())",
        "vec2(1, A()) != vec2(1, A())",
        "!(vec3(A(), 1, 2) == vec3(A(), 1, 2))",
        "notEqual(vec2(1, A()), vec2(1, A())).y",
        "!equal(vec4(A()), vec4(A())).w",
    };
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        const char *value = test_format("float(%s)", tests[i]);
        ASSERT_CONTAINS(shader_for(FK_TARGET_ES300, value, (Case){.unchecked = true}), "isnan(");
        ASSERT_LACKS(shader_for(FK_TARGET_ES100, value, (Case){0}), "isnan(");
        for (int rearranges = 0; rearranges < 2; rearranges++)
            EXPECT(.source = test_format("float process() { return %s; }", value),
                   .inputs = {samples}, .limits.rearranges_floats = rearranges,
                   .outputs = {{FLOATS(1, 0, 0, 0)}});
    }
}

TEST(operands_with_effects_are_both_computed)
{
    EXPECT(.source = "float n; float next() { return n++; }\n"
                     "float process() { bool differ = next() != next(); return differ ? n : A(); }",
           .inputs = {{FLOATS(7)}}, .outputs = {{FLOATS(2)}});
}

TEST(arithmetic_that_is_kept_calls_it_either_way)
{
    static const char *const values[] = {"(A() + 1e8) - 1e8", "A() > 1e38 ? 1.0 : 2.0"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        ASSERT_CONTAINS(shader_for(FK_TARGET_ES300, values[i], (Case){0}), "isnan(");
        ASSERT_CONTAINS(
            shader_for(FK_TARGET_ES300, values[i], (Case){.limits.rearranges_floats = true}),
            "isnan(");
        ASSERT_LACKS(shader_for(FK_TARGET_ES300, values[i], (Case){.unchecked = true}), "isnan(");
    }
    ASSERT_LACKS(shader_for(FK_TARGET_ES300, "A()", (Case){0}), "isnan(");
}

TEST(operators_that_look_for_special_values_call_it)
{
    static const char *const types[] = {"IsNaN", "IsInf", "Relu", "Log", "Sin", "ReduceMax"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        fk_error error = {0};
        fk_graph *graph = create_graph(test_device(FK_TARGET_ES300), (Config){0});
        fk_value *x = add_host(graph, FLOAT_LIST(1, 2, 3), &error);
        fk_graph_output(graph,
                        fk_graph_op(graph, &(fk_op_desc){types[i], .inputs = FK_VALUES(x)}, &error),
                        &error);
        const char *plan = fk_graph_plan(graph, &(fk_plan_desc){.shaders = true}, &error);
        ASSERT_OK(&error);
        if (!strstr(plan, "isnan(") && !strstr(plan, "isinf("))
            fail_msg("%s calls neither:\n%s", types[i], plan);
        fk_graph_destroy(graph);
    }
}

SUITE(cmocka_unit_test(a_comparison_with_itself_is_the_built_in),
      cmocka_unit_test(operands_with_effects_are_both_computed),
      cmocka_unit_test(arithmetic_that_is_kept_calls_it_either_way),
      cmocka_unit_test(operators_that_look_for_special_values_call_it))
