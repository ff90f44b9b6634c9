/* Which routines a kernel gets, from which library, and in what order. */
#include <string.h>

#include "support/support.h"

static fk_registry *registry;

/* Replaces the registry of the test before. The libraries are named first.glsl and so on. */
static void use_libraries(fk_names sources)
{
    static const char *const names[] = {"first.glsl", "second.glsl"};
    fk_error error = {0};
    fk_registry_destroy(registry);
    registry = fk_registry_create(NULL, &error);
    assert_true(sources.count <= COUNT_OF(names));
    for (size_t i = 0; i < sources.count && i < COUNT_OF(names); i++)
        fk_registry_add(registry, &(fk_library_desc){.name = names[i], .source = sources.items[i]},
                        &error);
    ASSERT_OK(&error);
}

static void add_provider(bool (*provide)(const fk_request *, fk_text *, void *), void *user)
{
    fk_error error = {0};
    fk_registry_add(registry, &(fk_library_desc){.provide = provide, .user = user}, &error);
    ASSERT_OK(&error);
}

#define LIBRARIES(...) use_libraries(FK_NAMES(__VA_ARGS__))
#define NO_LIBRARIES() use_libraries((fk_names){0})

/* With the optional passes off, what is in the shader is what was linked. */
#define LINKED(...) \
    GENERATE(FK_TARGET_ES300, .registry = registry, .passes = FK_PASSES_MINIMAL, __VA_ARGS__)

static fk_error link_error(const char *source)
{
    fk_error error = {0};
    Case test = {.source = source, .inputs = {{FLOATS(1)}}, .registry = registry};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_shader_destroy(fk_generate(&desc, &error));
    return error;
}

TEST(the_kernel_wins_over_later_over_earlier_over_built_in)
{
    LIBRARIES("float f() { return 1.0; } float g() { return 1.0; } float h() { return 1.0; }\n"
              "float decode(vec4 texel) { return 1.0; }",
              "float f() { return 2.0; } float g() { return 2.0; }");
    EXPECT(.source = "float f() { return 3.0; }\n"
                     "vec4 process(int idx[1]) { return vec4(f(), g(), h(), decode(vec4(9.0))); }",
           .registry = registry, .shape = FK_SHAPE(4), .layout = FK_LAYOUT_PACKED4,
           .outputs = {{FLOATS(3, 2, 1, 1)}});
}

TEST(overloads_come_from_different_places)
{
    LIBRARIES("float f(int x) { return 1.0; } float f(float x) { return 1.0; }",
              "float f(float x) { return 2.0; }");
    EXPECT(.source = "float f(bool x) { return 3.0; }\n"
                     "float process() { return 100.0 * f(0) + 10.0 * f(0.0) + f(true); }",
           .registry = registry, .shape = FK_SCALAR, .outputs = {{FLOATS(123)}});
}

TEST(the_winner_is_called_inside_user_libraries_too)
{
    LIBRARIES("float f() { return 1.0; } float g() { return 1.0; }\n"
              "float both() { return 10.0 * f() + g(); }",
              "float g() { return 2.0; }");
    EXPECT(.source = "float f() { return 3.0; } float process() { return both(); }",
           .registry = registry, .shape = FK_SCALAR, .outputs = {{FLOATS(32)}});
}

TEST(built_in_routines_keep_calling_each_other)
{
    LIBRARIES("vec2 offsetToCoords(int offset, int width, int height) { return vec2(0.0); }\n"
              "int indicesToOffset_A(int m[1]) { return 0; }");
    EXPECT(.source = "float decode(vec4 texel) { return -1.0; }\n"
                     "int imod(int x, int y) { return 0; }\n"
                     "float process(int idx[1]) {\n"
                     "  return _A(idx) + getA(idx[0]) + getColorAsFloat(vec4(100.0));\n"
                     "}",
           .inputs = {{FLOATS(1, 2, 3)}}, .registry = registry, .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(102, 104, 106)}});
}

TEST(a_routine_brings_its_structs_and_constants)
{
    LIBRARIES("const int TERMS = 2;\n"
              "const float HALF = 0.5, WHOLE = 2.0 * HALF;\n"
              "const float UNWANTED = 7.0;\n"
              "struct Term { float weight; };\n"
              "struct Sum { Term terms[TERMS]; };\n"
              "struct Unwanted { float x; };\n"
              "float total(float x) {\n"
              "  Sum sum;\n"
              "  sum.terms[0] = Term(x);\n"
              "  sum.terms[1] = Term(WHOLE);\n"
              "  return sum.terms[0].weight + sum.terms[1].weight;\n"
              "}\n"
              "float unwanted() { return Unwanted(UNWANTED).x; }");
    const char *source = "float process() { return total(A()); }";
    EXPECT(.source = source, .inputs = {{FLOATS(1, 2)}}, .registry = registry,
           .outputs = {{FLOATS(2, 3)}});
    const char *shader = LINKED(.source = source, .inputs = {{FLOATS(1, 2)}});
    ASSERT_CONTAINS(shader, "struct Term");
    ASSERT_LACKS(shader, "nwanted");
    ASSERT_LACKS(shader, "UNWANTED");
}

TEST(a_kernel_uses_a_librarys_types_and_constants)
{
    LIBRARIES("const float TEN = 10.0; struct Pair { float a, b; };\n"
              "Pair swapped(Pair p) { return Pair(p.b, p.a); }");
    EXPECT(.source = "float process() { Pair p = swapped(Pair(A(), TEN)); return p.a - p.b; }",
           .inputs = {{FLOATS(1, 2)}}, .registry = registry, .outputs = {{FLOATS(9, 8)}});
}

TEST(constants_of_one_name_stay_with_their_libraries)
{
    LIBRARIES("const float K = 1.0; float f() { return K; }",
              "const float K = 2.0; float g() { return K; }");
    EXPECT(.source =
               "const float K = 3.0; float process() { return 100.0 * f() + 10.0 * g() + K; }",
           .registry = registry, .shape = FK_SCALAR, .outputs = {{FLOATS(123)}});
}

TEST(a_struct_that_is_declared_alike_is_one_type)
{
    LIBRARIES("struct P { float v[2]; }; struct Q { int a; };\n"
              "P make(float x) { return P(float[2](x, float(Q(3).a))); }",
              "struct P { float v[2]; }; float sum(P p) { return p.v[0] + p.v[1]; }");
    EXPECT(.source = "struct P { float v[2]; }; struct Q { float a; };\n"
                     "float process() { P p = make(Q(20.0).a); return sum(p); }",
           .registry = registry, .shape = FK_SCALAR, .outputs = {{FLOATS(23)}});
}

static bool include_generator(const char *path, const char *from, fk_text *text, void *user)
{
    (void)path, (void)from, (void)user;
    fk_text_printf(text, "float state = 1.0; float next() { return state *= 3.0; }");
    return true;
}

TEST(a_variable_of_a_file_that_several_include_is_one_variable)
{
    fk_error error = {0};
    fk_preprocess preprocess = {.include = include_generator};
    NO_LIBRARIES();
    fk_registry_add(
        registry,
        &(fk_library_desc){.source = "@include \"next.glsl\"\nfloat own = 100.0;\n"
                                     "float from(float s) { state = s; return next() + own; }",
                           .preprocess = preprocess},
        &error);
    ASSERT_OK(&error);
    EXPECT(.source = "@include \"next.glsl\"\nfloat own = 1000.0;\n"
                     "float process() { return next() + from(A()) + own; }",
           .preprocess = preprocess, .registry = registry, .inputs = {{FLOATS(5, 6)}},
           .outputs = {{FLOATS(1118, 1121)}});
}

TEST(a_library_calls_built_in_routines_and_reads_inputs)
{
    LIBRARIES("float other(int i) { return A(imod(i + 1, dim_A(0))); }");
    EXPECT(.source = "float process(int idx[1]) { return other(idx[0]); }",
           .inputs = {{FLOATS(1, 2, 3)}}, .registry = registry, .outputs = {{FLOATS(2, 3, 1)}});
}

TEST(a_name_in_a_comment_or_a_longer_name_links_nothing)
{
    LIBRARIES("float smooth_step(float x) { return 12345.0 * x; }");
    const char *shader =
        LINKED(.source = "/* copyVec(a, b) */ // smooth_step(x)\n"
                         "float process() { float smooth_steps = A(), my_copyVec = 2.0;\n"
                         "  return smooth_steps * my_copyVec; }",
               .inputs = {{FLOATS(1)}});
    ASSERT_LACKS(shader, "12345");
    ASSERT_LACKS(shader, "copyVec(");
}

TEST(an_input_may_be_named_like_a_reserved_word_or_a_routine)
{
    EXPECT(.source = "float process() { return input() + 10.0 * encode() + 100.0 * sample(); }",
           .inputs = {{FLOATS(1), .name = "input"},
                      {FLOATS(2), .name = "encode"},
                      {FLOATS(3), .name = "sample"}},
           .outputs = {{FLOATS(321)}});
}

static size_t place_of(const char *shader, const char *piece)
{
    ASSERT_CONTAINS(shader, piece);
    return (size_t)(strstr(shader, piece) - shader);
}

TEST(routines_come_once_and_before_their_callers)
{
    LIBRARIES("float left(float x); float right(float x); float base(float x);\n"
              "float top(float x) { return left(x) + right(x); }\n"
              "float left(float x) { return base(x) * 2.0; }\n"
              "float right(float x) { return base(x) * 3.0; }\n"
              "float base(float x) { return x + 12345.0; }");
    const char *source = "float process() { return top(A()); }";
    const char *shader = LINKED(.source = source, .inputs = {{FLOATS(1)}});
    assert_true(place_of(shader, "12345") < place_of(shader, "float left("));
    assert_true(place_of(shader, "float left(") < place_of(shader, "float right("));
    assert_true(place_of(shader, "float right(") < place_of(shader, "float top("));
    ASSERT_LACKS(shader + place_of(shader, "12345") + 1, "12345");
    EXPECT(.source = source, .inputs = {{FLOATS(1)}}, .registry = registry,
           .outputs = {{FLOATS(5 * 12346)}});
}

TEST(the_text_depends_neither_on_earlier_kernels_nor_on_unused_libraries)
{
    const char *library = "float f(float x) { return x + 1.0; } float g(float x) { return f(x); }";
    Case test = {.source = "float process(int i[1]) { return g(_A(i)) + f(getA(0)); }",
                 .inputs = {{FLOATS(1, 2)}}};
    LIBRARIES(library);
    test.registry = registry;
    const char *first = generate_case(&test, FK_TARGET_ES300, HERE);

    LIBRARIES("float unused() { return 0.0; }", library);
    test.registry = registry;
    LINKED(.source = "float process() { return f(A()) + unused(); }", .inputs = {{FLOATS(1)}});
    assert_string_equal(generate_case(&test, FK_TARGET_ES300, HERE), first);
}

TEST(a_cycle_is_printed)
{
    LIBRARIES("float pong(float x); float ping(float x) { return pong(x); }",
              "float ping(float x); float pong(float x) { return ping(x); }");
    fk_error error = link_error("float process() { return ping(A()); }");
    ASSERT_ERROR(&error, FK_ERROR_LINK, 0, "ping -> pong -> ping");

    error = link_error("float f(float x) { return f(x); } float process() { return f(A()); }");
    ASSERT_ERROR(&error, FK_ERROR_LINK, 1, "f -> f");
    error = link_error("float process() { return A(); }");
    ASSERT_OK(&error);
}

TEST(a_missing_body_names_who_needed_it)
{
    LIBRARIES("float activation(float x);\nfloat layer(float x) { return activation(x + 1.0); }");
    fk_error error = link_error("float process() { return layer(A()); }");
    ASSERT_ERROR(&error, FK_ERROR_LINK, 2, "activation");
    ASSERT_ERROR(&error, FK_ERROR_LINK, 2, "layer");
    assert_string_equal(error.file, "first.glsl");

    EXPECT(.source = "float activation(float x) { return x * x; }\n"
                     "float process() { return layer(A()); }",
           .inputs = {{FLOATS(1, 2)}}, .registry = registry, .outputs = {{FLOATS(4, 9)}});
}

TEST(an_unknown_routine_suggests_the_nearest_name)
{
    const char *typos[][2] = {
        {"sofplus(1.0)", "softplus"},
        {"decod(vec4(1.0))", "decode"},
        {"getAAtOutCoord()", "getAAtOutCoords"},
        {"smoothsetp(0.0, 1.0, 0.5)", "smoothstep"},
        {"twise(1.0)", "twice"},
    };
    LIBRARIES("float softplus(float x) { return log(1.0 + exp(x)); }");
    for (size_t i = 0; i < COUNT_OF(typos); i++) {
        fk_error error = link_error(test_format("float twice(float x) { return x + x; }\n"
                                                "float process() { return %s; }",
                                                typos[i][0]));
        ASSERT_ERROR(&error, FK_ERROR_LINK, 2, typos[i][1]);
    }
}

TEST(a_library_that_fails_to_load_leaves_nothing_behind)
{
    LIBRARIES("float f() { return 1.0; }");
    fk_error error = {0};
    fk_library_desc broken = {.name = "broken.glsl",
                              .source = "float f() { return 2.0; }\nfloat ("};
    assert_false(fk_registry_add(registry, &broken, &error));
    ASSERT_ERROR(&error, FK_ERROR_SYNTAX, 2, "broken.glsl");
    EXPECT(.source = "float process() { return f(); }", .registry = registry, .shape = FK_SCALAR,
           .outputs = {{FLOATS(1)}});
}

/* Provides `int count_X()` for any input X, and `int count_out()`. */
static bool provide_counts(const fk_request *request, fk_text *text, void *user)
{
    (void)user;
    if (strcmp(request->name, "count_out") == 0)
        fk_text_printf(text, "int count_out() { return %zu; }",
                       fk_shape_count(request->output->shape));
    for (size_t i = 0; i < request->input_count; i++)
        if (strcmp(request->name, test_format("count_%s", request->inputs[i].name)) == 0)
            fk_text_printf(text, "int %s() { return %zu; }", request->name,
                           fk_shape_count(request->inputs[i].spec.shape));
    return true;
}

TEST(a_provider_writes_routines_from_the_specs)
{
    LIBRARIES("int count_A() { return 0; } int count_B(); int twice_B() { return 2 * count_B(); }");
    add_provider(provide_counts, NULL);
    EXPECT(.source =
               "float process() { return float(100 * count_A() + 10 * twice_B() + count_out()); }",
           .inputs = {{FLOATS(1, 2, 3)}, {FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}},
           .registry = registry, .shape = FK_SHAPE(2), .outputs = {{FLOATS(382, 382)}});
}

typedef struct Offer {
    const char *name, *text;
    bool fails;
    int times_asked;
} Offer;

static bool provide_offer(const fk_request *request, fk_text *text, void *user)
{
    Offer *offer = user;
    if (strcmp(request->name, offer->name) != 0)
        return true;
    offer->times_asked++;
    fk_text_append(text, offer->text, strlen(offer->text));
    return !offer->fails;
}

TEST(a_provider_is_asked_once_and_only_for_what_is_called)
{
    Offer offer = {.name = "f",
                   .text = "float half_of(float x) { return x / 2.0; }\n"
                           "float f(float x) { return half_of(x); }\n"
                           "float f(int x) { return f(float(x)); }"};
    NO_LIBRARIES();
    add_provider(provide_offer, &offer);
    LINKED(.source = "float process() { return A(); } // f(x)", .inputs = {{FLOATS(1)}});
    assert_int_equal(offer.times_asked, 0);

    const char *source = "float process() { return f(A()) + f(6) + f(A()); }";
    LINKED(.source = source, .inputs = {{FLOATS(1)}});
    assert_int_equal(offer.times_asked, 1);
    EXPECT(.source = source, .inputs = {{FLOATS(1)}}, .registry = registry,
           .outputs = {{FLOATS(4)}});
}

TEST(a_providers_faults_are_reported)
{
    Offer refusal = {.name = "f", .text = "f needs a square input", .fails = true};
    Offer nonsense = {.name = "g", .text = "float g() { return 1.0 }"};
    NO_LIBRARIES();
    add_provider(provide_offer, &refusal);
    add_provider(provide_offer, &nonsense);
    fk_error error = link_error("float process() { return f(); }");
    ASSERT_ERROR(&error, FK_ERROR_LINK, 0, "f needs a square input");
    error = link_error("float process() { return g(); }");
    ASSERT_ERROR(&error, FK_ERROR_SYNTAX, 1, ";");
}

TEST(a_provided_accessor_serves_every_way_of_reading)
{
    const struct {
        const char *expression;
        float expected[4];
    } forms[] = {
        {"A()", {10, 30, 20, 40}},
        {"A(idx) + A(idx[0], idx[1]) + _A(idx)", {30, 90, 60, 120}},
        {"A_clamp(idx[0], idx[1] + 1) + A_wrap(idx[0], idx[1] + 1) + A_zero(idx[0], idx[1] + 1)",
         {90, 40, 120, 60}},
    };
    Offer offer = {.name = "A", .text = "float A(int i, int j) { return 10.0 * A_stored(j, i); }"};
    NO_LIBRARIES();
    add_provider(provide_offer, &offer);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        EXPECT(.source =
                   test_format("float process(int idx[2]) { return %s; }", forms[i].expression),
               .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}}, .registry = registry,
               .outputs = {{.floats = forms[i].expected, .count = 4}});
    EXPECT(.source = "float process() { return A() + B(); }",
           .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}, {FLOATS(1, 2)}},
           .registry = registry, .outputs = {{FLOATS(11, 32, 21, 42)}});
}

SUITE(cmocka_unit_test(the_kernel_wins_over_later_over_earlier_over_built_in),
      cmocka_unit_test(overloads_come_from_different_places),
      cmocka_unit_test(the_winner_is_called_inside_user_libraries_too),
      cmocka_unit_test(built_in_routines_keep_calling_each_other),
      cmocka_unit_test(a_routine_brings_its_structs_and_constants),
      cmocka_unit_test(a_kernel_uses_a_librarys_types_and_constants),
      cmocka_unit_test(constants_of_one_name_stay_with_their_libraries),
      cmocka_unit_test(a_struct_that_is_declared_alike_is_one_type),
      cmocka_unit_test(a_variable_of_a_file_that_several_include_is_one_variable),
      cmocka_unit_test(a_library_calls_built_in_routines_and_reads_inputs),
      cmocka_unit_test(a_name_in_a_comment_or_a_longer_name_links_nothing),
      cmocka_unit_test(an_input_may_be_named_like_a_reserved_word_or_a_routine),
      cmocka_unit_test(routines_come_once_and_before_their_callers),
      cmocka_unit_test(the_text_depends_neither_on_earlier_kernels_nor_on_unused_libraries),
      cmocka_unit_test(a_cycle_is_printed), cmocka_unit_test(a_missing_body_names_who_needed_it),
      cmocka_unit_test(an_unknown_routine_suggests_the_nearest_name),
      cmocka_unit_test(a_library_that_fails_to_load_leaves_nothing_behind),
      cmocka_unit_test(a_provider_writes_routines_from_the_specs),
      cmocka_unit_test(a_provider_is_asked_once_and_only_for_what_is_called),
      cmocka_unit_test(a_providers_faults_are_reported),
      cmocka_unit_test(a_provided_accessor_serves_every_way_of_reading))
