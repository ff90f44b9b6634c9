/* How long reductions are split, with no device. */
#include "dispatch/split.h"

#include "support/support.h"

static const fk_limits roomy = {.texture_size = 16384};
static const Tuning narrow = {4096, .busy_fragments = 256}, wide = {4096, .busy_fragments = 16384};

static int parts_of(LongLoop loop, fk_limits limits, Tuning tuning)
{
    return fk_split_loop(&loop, &limits, &tuning).parts;
}

static void assert_sound(LongLoop loop, fk_limits limits)
{
    LoopSplit split = fk_split_loop(&loop, &limits, &wide);
    int64_t length = (int64_t)split.runs * split.run_length;
    assert_true(split.parts * length >= loop.steps);
    assert_true((split.parts - 1) * length < loop.steps);
    assert_true(length < fk_longest_loop(&limits) + split.runs);
    assert_true(split.run_length <= 256);
    /* So merging comes to an end. */
    assert_true(split.parts == 1 || split.parts < loop.steps);
}

TEST(parts_cover_the_steps_within_any_budget)
{
    static const int budgets[] = {0, 1, 25, 1000, 65535};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        fk_limits limits = {.texture_size = 16384, .loop_iterations = budgets[i]};
        for (int64_t steps = 1; steps <= INT32_MAX; steps += 1 + steps / 16) {
            assert_sound((LongLoop){(int)steps, 0.25, .shortest_part = 16}, limits);
            assert_sound((LongLoop){(int)steps, 1e6, 256, .is_balanced = true}, limits);
        }
    }
}

TEST(a_small_result_is_split_to_keep_the_device_busy)
{
    LongLoop loop = {.steps = 4096, .fragments = 64, .shortest_part = 256};
    assert_int_equal(parts_of(loop, roomy, narrow), 4);
    assert_int_equal(parts_of(loop, roomy, wide), 16);
    assert_int_equal(parts_of(loop, (fk_limits){.texture_size = 24}, wide), 2);
    loop.fragments = 16384;
    assert_int_equal(parts_of(loop, roomy, wide), 1);
    loop.longest_part = 512;
    assert_int_equal(parts_of(loop, roomy, wide), 8);
}

TEST(little_work_is_not_split)
{
    assert_int_equal(parts_of((LongLoop){1000, 1, .shortest_part = 16}, roomy, wide), 1);
    assert_int_equal(parts_of((LongLoop){0, 1, .shortest_part = 16}, roomy, wide), 1);
    assert_int_equal(parts_of((LongLoop){1000000, 0, .shortest_part = 16}, roomy, wide), 1);
}

TEST(a_balanced_part_is_square)
{
    LoopSplit split =
        fk_split_loop(&(LongLoop){4096, 1e6, 256, .is_balanced = true}, &roomy, &wide);
    assert_int_equal(split.runs, 64);
    assert_int_equal(split.run_length, 64);
}

SUITE(cmocka_unit_test(parts_cover_the_steps_within_any_budget),
      cmocka_unit_test(a_small_result_is_split_to_keep_the_device_busy),
      cmocka_unit_test(little_work_is_not_split), cmocka_unit_test(a_balanced_part_is_square))
