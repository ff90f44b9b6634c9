/* The generator's memory of recent shaders, with no device. */
#include "dispatch/copy.h"
#include "dispatch/generator.h"
#include "support/support.h"

static const DeviceProfile profile = {.target = FK_TARGET_ES300};

static fk_shader *run(Generator *generator, const fk_generate_desc *desc, bool is_users)
{
    fk_error error = {0};
    fk_shader *shader = fk_generator_run(generator, desc, 0, is_users, &error);
    ASSERT_OK(&error);
    return shader;
}

static fk_generate_desc copy_of(Generator *generator, const fk_binding *input)
{
    assert_non_null(fk_generator_built_ins(generator, NULL));
    fk_generate_desc desc = fk_generator_desc(generator);
    desc.source = fk_copy_source(FK_FLOAT32);
    desc.inputs = input;
    desc.input_count = 1;
    return desc;
}

TEST(a_shader_is_given_again_until_others_have_replaced_it)
{
    Generator generator = {.profile = &profile};
    int size = 1;
    fk_binding input = {COPY_INPUT, .spec.shape = {&size, 1}};
    fk_generate_desc desc = copy_of(&generator, &input);
    fk_shader *first = run(&generator, &desc, false), *again = run(&generator, &desc, false);
    fk_shader *users = run(&generator, &desc, true);
    assert_ptr_equal(first, again);
    assert_ptr_not_equal(first, users);
    fk_shader_destroy(again);

    for (size = 2; size <= RECENT_SHADERS + 1; size++)
        fk_shader_destroy(run(&generator, &desc, false));
    size = 1;
    again = run(&generator, &desc, false);
    assert_ptr_not_equal(first, again);
    fk_generator_free(&generator);
    assert_string_equal(first->fragment, users->fragment);
    assert_string_equal(again->fragment, users->fragment);
    fk_shader_destroy(first);
    fk_shader_destroy(again);
    fk_shader_destroy(users);
}

/* Each step changes one more thing, and must give what a fresh generation does. */
TEST(a_shader_is_given_only_for_its_own_description)
{
    enum { STEPS = 10 };
    Generator generator = {.profile = &profile};
    int sizes[] = {6, 8}, seen[] = {4, 6}, strides[] = {1, 8};
    fk_binding input = {COPY_INPUT, .spec.shape = {sizes, 2}};
    fk_generate_desc desc = copy_of(&generator, &input);
    const char *before = "";
    for (int step = 0; step < STEPS; step++) {
        switch (step) {
        case 1: input.view = (fk_view){{seen, 2}, .strides = strides}; break;
        case 2: input.view.offset = 1; break;
        case 3: strides[1] = 7; break;
        case 4: sizes[0] = 7; break;
        case 5: input.spec.layout = FK_LAYOUT_UNPACKED; break;
        case 6: desc.output.storage = FK_STORAGE_F32_IN_RGBA8; break;
        case 7: desc.uniform_sizes = true; break;
        case 8: desc.target = FK_TARGET_GL330; break;
        case 9: desc.minify = true; break;
        default: break;
        }
        fk_shader *kept = run(&generator, &desc, false), *fresh = run(&generator, &desc, true);
        assert_string_equal(kept->fragment, fresh->fragment);
        assert_string_not_equal(kept->fragment, before);
        before = test_format("%s", kept->fragment);
        fk_shader_destroy(kept);
        fk_shader_destroy(fresh);
    }
    fk_generator_free(&generator);
}

SUITE(cmocka_unit_test(a_shader_is_given_again_until_others_have_replaced_it),
      cmocka_unit_test(a_shader_is_given_only_for_its_own_description))
