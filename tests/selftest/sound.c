/* The self-test passes on a driver that is right, and skips only what the device lacks. */
#include "sitting.h"

static const char *expect_pass(fk_device *device)
{
    Sat sat = sit((SelftestDesc){.device = device});
    ASSERT_CONTAINS(sat.report, "\nVerdict: PASSED.");
    assert_int_equal(sat.verdict, SELFTEST_PASSED);
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);

    fk_device_info info;
    assert_true(fk_device_get_info(device, &info, NULL));
    bool has_floats = !info.limits.no_float_textures;
    ASSERT_CONTAINS(sat.report, has_floats ? "f32, round trip ok" : "f32, round trip skipped: no");
    ASSERT_CONTAINS(sat.report,
                    info.half_floats ? "f16, round trip ok" : "f16, round trip skipped: no");
    /* All but Sin have tuned kernels. */
    assert_int_equal(occurrences(sat.report, "ok: tuned"), has_floats ? 10 : 0);
    return sat.report;
}

TEST(passes_on_es100)
{
    ASSERT_CONTAINS(expect_pass(test_device(FK_TARGET_ES100)), "bit operations skipped");
}

TEST(passes_on_es300)
{
    ASSERT_CONTAINS(expect_pass(test_device(FK_TARGET_ES300)), "bit operations ok");
}

TEST(passes_on_gl330)
{
    ASSERT_CONTAINS(expect_pass(test_device(FK_TARGET_GL330)), "bit operations ok");
}

TEST(keeps_within_lowered_limits)
{
    fk_limits limits = {
        .texture_size = 2048, .int_bits = 24, .inputs = 8, .no_float_textures = true};
    fk_device *device = find_device(FK_TARGET_ES100, limits);
    if (!device)
        return;
    const char *report = expect_pass(device);
    ASSERT_CONTAINS(report, "unpacked, one row ok: 1836x1 texels\n");
    ASSERT_CONTAINS(report, "packed4, tallest ok: 3x2048 texels, unorm8\n");
    ASSERT_CONTAINS(report, "range ok: up to 16777215\n");
}

SUITE(cmocka_unit_test(passes_on_es100), cmocka_unit_test(passes_on_es300),
      cmocka_unit_test(passes_on_gl330), cmocka_unit_test(keeps_within_lowered_limits))
