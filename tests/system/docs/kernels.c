/* The manual's kernels and libraries, on every target. */
#include "examples.h"

TEST(the_element_wise_kernel_broadcasts)
{
    EXPECT(.source = example("kernels/axpy.glsl"),
           .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}, {FLOATS(-5, 1)}},
           .settings = {{"alpha", NUMBERS(2)}}, .outputs = {{FLOATS(0, 5, 1, 9)}});
}

TEST(the_indexed_kernel_multiplies_matrices)
{
    EXPECT(.source = example("kernels/matmul.glsl"),
           .inputs = {{FLOATS(1, 2, 3, 4, 5, 6), .shape = FK_SHAPE(2, 3)},
                      {FLOATS(1, 10, 100), .shape = FK_SHAPE(3, 1)}},
           .outputs = {{FLOATS(321, 654), .shape = FK_SHAPE(2, 1)}});
}

TEST(the_bounded_loops_make_their_trips)
{
    enum { TRIPS = 3 + 3 + 7 + 5 + 2 };
    EXPECT(.source = example("targets/bounded.glsl"), .inputs = {{FLOATS(1, 1, 0)}},
           .settings = {{"n", NUMBERS(5)}}, .outputs = {{FLOATS(TRIPS, TRIPS, TRIPS)}});
}

TEST(a_library_is_added_from_c)
{
    fk_error error = {0};
    const char *text = example("routines/activations.glsl");
#include "routines/library.inc"
    ASSERT_OK(&error);
    EXPECT(.source = "float process() { return softplus(A()); }", .registry = registry,
           .inputs = {{FLOATS(0, 200)}}, .outputs = {{FLOATS(logf(2), 200)}}, .absolute = 1e-5);
    fk_registry_destroy(registry);
}

#include "routines/provider.inc"

TEST(the_provider_counts_elements)
{
    fk_error error = {0};
    fk_registry *registry = fk_registry_create(NULL, &error);
#include "routines/add_provider.inc"
    ASSERT_OK(&error);
    EXPECT(.source = "float process() { return A() + float(count_A()); }", .registry = registry,
           .inputs = {{FLOATS(10, 20, 30)}}, .outputs = {{FLOATS(13, 23, 33)}});
    fk_registry_destroy(registry);
}

static bool provide_accessor(const fk_request *request, fk_text *text, void *user)
{
    (void)user;
    if (strcmp(request->name, "A") == 0)
        fk_text_printf(text, "%s", example("routines/accessor.glsl"));
    return true;
}

TEST(the_accessor_transposes_and_scales)
{
    fk_error error = {0};
    fk_registry *registry = fk_registry_create(NULL, &error);
    fk_registry_add(registry, &(fk_library_desc){.provide = provide_accessor}, &error);
    ASSERT_OK(&error);
    EXPECT(.source = "float process() { return A(); }", .registry = registry,
           .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}},
           .outputs = {{FLOATS(10, 30, 20, 40)}});
    fk_registry_destroy(registry);
}

TEST(a_tensor_is_packed_on_the_host)
{
    fk_error error = {0};
    const float elements[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#include "layouts/pack.inc"
    ASSERT_OK(&error);
    assert_true(spec.layout == FK_LAYOUT_PACKED4 && spec.format == FK_FORMAT_RGBA32F);
    assert_true(spec.width == 2 && spec.height == 2);
    assert_memory_equal(texels, elements, sizeof elements);
    free(texels);
}

SUITE(cmocka_unit_test(the_element_wise_kernel_broadcasts),
      cmocka_unit_test(the_indexed_kernel_multiplies_matrices),
      cmocka_unit_test(the_bounded_loops_make_their_trips),
      cmocka_unit_test(a_library_is_added_from_c), cmocka_unit_test(the_provider_counts_elements),
      cmocka_unit_test(the_accessor_transposes_and_scales),
      cmocka_unit_test(a_tensor_is_packed_on_the_host))
