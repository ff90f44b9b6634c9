/* The self-test does not pass on a driver that is wrong, that refuses, or that is slow. */
#include <stdlib.h>
#include <string.h>

#include "sitting.h"
#include "support/host.h"

/* None touches a texture of one texel, so each gets past the device's own probes. */
typedef enum Flaw {
    NO_FLAW,
    SPOILS_READS,
    SHIFTS_THIN_ROWS,
    HALVES_UPLOADS,
    DISCARDS_REPORTS,
    REARRANGES_FLOATS
} Flaw;

static Flaw flaw;
static size_t draws_in_open_lines;
static double fragments;

#define PASS_ON(type, name) ((type)load_mock(name))

static void flawed_ReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum channels,
                              GLenum type, void *pixels)
{
    PASS_ON(PFNGLREADPIXELSPROC, "glReadPixels")(x, y, width, height, channels, type, pixels);
    for (int i = 0; i < 4 && flaw == SPOILS_READS && width * height > 1; i++)
        ((uint8_t *)pixels)[i] ^= 0x41;
}

static const void *as_uploaded(int width, int height, GLenum channels, GLenum type,
                               const void *texels)
{
    bool shifts = flaw == SHIFTS_THIN_ROWS && height == 1 && width > 1000;
    bool halves = flaw == HALVES_UPLOADS && width * height > 1;
    if (!texels || type != GL_FLOAT || !(shifts || halves))
        return texels;
    size_t texel = channels == GL_RGBA ? 4 : 1, count = texel * (size_t)width * (size_t)height;
    uint32_t *bits = memcpy(test_memory(count * sizeof *bits), texels, count * sizeof *bits);
    if (shifts)
        memcpy(bits + count - texel, bits + count - 2 * texel, texel * sizeof *bits);
    for (size_t i = 0; halves && i < count; i++)
        bits[i] &= ~0x1fffu;
    return bits;
}

static void flawed_TexImage2D(GLenum target, GLint level, GLint internal, GLsizei width,
                              GLsizei height, GLint border, GLenum channels, GLenum type,
                              const void *texels)
{
    PFNGLTEXIMAGE2DPROC upload = PASS_ON(PFNGLTEXIMAGE2DPROC, "glTexImage2D");
    upload(target, level, internal, width, height, border, channels, type,
           as_uploaded(width, height, channels, type, texels));
}

static void flawed_TexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                                 GLsizei height, GLenum channels, GLenum type, const void *texels)
{
    PFNGLTEXSUBIMAGE2DPROC upload = PASS_ON(PFNGLTEXSUBIMAGE2DPROC, "glTexSubImage2D");
    upload(target, level, x, y, width, height, channels, type,
           as_uploaded(width, height, channels, type, texels));
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    return at ? test_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) : text;
}

static void flawed_ShaderSource(GLuint shader, GLsizei count, const GLchar *const *texts,
                                const GLint *lengths)
{
    assert_true(count == 1 && !lengths);
    const char *text = texts[0];
    if (flaw == DISCARDS_REPORTS && strstr(text, "discard"))
        text = replaced(text, "if (fk_draw != -1) {", "if (fk_draw != -1) { discard;");
    if (flaw == REARRANGES_FLOATS && strstr(text, "fk_anchor"))
        text = replaced(text, "invariant ", "// ");
    PASS_ON(PFNGLSHADERSOURCEPROC, "glShaderSource")(shader, 1, &text, NULL);
}

static void watched_DrawArrays(GLenum mode, GLint first, GLsizei count)
{
    GLint viewport[4];
    gl.GetIntegerv(GL_VIEWPORT, viewport);
    fragments += viewport[2] * viewport[3];
    draws_in_open_lines += last_flushed() == ' ';
    PASS_ON(PFNGLDRAWARRAYSPROC, "glDrawArrays")(mode, first, count);
}

static fk_gl_function load_flawed(const char *name)
{
    static const struct {
        const char *name;
        fk_gl_function function;
    } functions[] = {{"glReadPixels", (fk_gl_function)flawed_ReadPixels},
                     {"glTexImage2D", (fk_gl_function)flawed_TexImage2D},
                     {"glTexSubImage2D", (fk_gl_function)flawed_TexSubImage2D},
                     {"glShaderSource", (fk_gl_function)flawed_ShaderSource},
                     {"glDrawArrays", (fk_gl_function)watched_DrawArrays}};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return load_mock(name);
}

/* The mock takes on `behaviour` once the device is made and described. */
static const char *expect_verdict(SelftestVerdict verdict, Flaw driver_flaw, Mock behaviour,
                                  SelftestDesc desc)
{
    Host host = open_host(HOST_ES);
    flaw = driver_flaw;
    fk_error error = {0};
    desc.device = host.device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_flawed}, &error);
    fk_device_get_info(host.device, &(fk_device_info){0}, &error);
    ASSERT_OK(&error);
    mock = behaviour;
    draws_in_open_lines = 0;
    Sat sat = sit(desc);
    close_host(&host);
    static const char *const words[] = {[SELFTEST_PASSED] = ": PASSED.",
                                        [SELFTEST_INCOMPLETE] = ": INCOMPLETE.",
                                        [SELFTEST_FAILED] = ": FAILED."};
    ASSERT_CONTAINS(sat.report, words[verdict]);
    assert_int_equal(sat.verdict, verdict);
    return sat.report;
}

static const char *expect_failure(Flaw driver_flaw, const char *group)
{
    return expect_verdict(SELFTEST_FAILED, driver_flaw, (Mock){0}, (SelftestDesc){.group = group});
}

TEST(every_check_notices_a_spoilt_texel)
{
    const char *report = expect_failure(SPOILS_READS, NULL);
    ASSERT_CONTAINS(report, "\n0 ok, ");
    ASSERT_CONTAINS(report, " 0 refused, 0 left out");
}

TEST(names_the_wrong_element_of_a_thin_texture)
{
    const char *report = expect_failure(SHIFTS_THIN_ROWS, "addressing");
    ASSERT_CONTAINS(report, "unpacked, one row FAILED\n element [0, 0]: expected ");
    ASSERT_CONTAINS(report, "\n in float32 [1, 3672], unpacked, f32, 3672x1 texels\n");
    assert_int_equal(occurrences(report, "one row FAILED"), 4);
    assert_int_equal(occurrences(report, "one column ok"), 4);
}

TEST(notices_floats_that_are_kept_as_halves)
{
    const char *report = expect_failure(HALVES_UPLOADS, "storage");
    ASSERT_CONTAINS(report,
                    "f32, round trip FAILED\n element [0]: expected 1.000000119, found 1\n");
    ASSERT_CONTAINS(report, "f32, arithmetic FAILED");
    ASSERT_CONTAINS(report, "f32-in-rgba8, round trip ok");
}

TEST(notices_rearranged_arithmetic)
{
    const char *report = expect_failure(REARRANGES_FLOATS, "floats");
    ASSERT_CONTAINS(report, "constants are not merged FAILED");
    ASSERT_CONTAINS(report, "a compensated sum FAILED");
    ASSERT_CONTAINS(report, "sqrt ok");
}

TEST(notices_a_fault_that_goes_unreported)
{
    const char *report = expect_failure(DISCARDS_REPORTS, "faults");
    ASSERT_CONTAINS(report, "expected the fault \"division by zero\", found none");
    ASSERT_CONTAINS(report, "\n0 ok, ");
}

TEST(a_refusal_is_shown_and_is_no_pass)
{
    const char *report =
        expect_verdict(SELFTEST_INCOMPLETE, NO_FLAW, (Mock){.rejected_text = "2654435761u"},
                       (SelftestDesc){.group = "integers"});
    ASSERT_CONTAINS(report, "bit operations refused\n");
    ASSERT_CONTAINS(report, "the mock objects");
    ASSERT_CONTAINS(report, " 0 failed, 1 refused, 0 left out");
}

TEST(a_lost_context_ends_the_checks)
{
    const char *report =
        expect_verdict(SELFTEST_INCOMPLETE, NO_FLAW,
                       (Mock){.failing_call = 30, .fault = LOSS_FLAGGED}, (SelftestDesc){0});
    ASSERT_CONTAINS(report, " 0 failed, 1 refused");
    ASSERT_CONTAINS(report, "Softmax skipped: the context was lost\n");
}

TEST(a_check_is_named_before_it_draws)
{
    const char *report =
        expect_verdict(SELFTEST_PASSED, NO_FLAW, (Mock){0}, (SelftestDesc){.group = "integers"});
    ASSERT_CONTAINS(report, "Verdict on integers alone");
    assert_true(mock.draws > 0);
    assert_int_equal(draws_in_open_lines, mock.draws);
}

/* A board that takes two seconds for a shader. */
static double slow_clock(void)
{
    return 2.0 * (double)mock.compiles;
}

TEST(a_slow_board_tries_every_group_and_ends_in_time)
{
    const char *report = expect_verdict(SELFTEST_INCOMPLETE, NO_FLAW, (Mock){0},
                                        (SelftestDesc){.clock = slow_clock});
    assert_true(slow_clock() <= 60);
    ASSERT_CONTAINS(report, "\noperators\n MatMul ok");
    ASSERT_CONTAINS(report, "\nfaults\n a read out of range ok");
    ASSERT_CONTAINS(report, "\naddressing, continued\n");
    ASSERT_CONTAINS(report, "a million elements skipped: time ran out\n");
}

static double seconds_a_fragment;

static double drawing_clock(void)
{
    return seconds_a_fragment * fragments;
}

static long matmul_side(double fragment_seconds)
{
    static const char line[] = "MatMul of NxN ok: N = ";
    seconds_a_fragment = fragment_seconds;
    SelftestDesc desc = {.clock = drawing_clock, .group = "speed", .seconds = 1000};
    const char *report = expect_verdict(SELFTEST_PASSED, NO_FLAW, (Mock){0}, desc);
    ASSERT_CONTAINS(report, line);
    return strtol(strstr(report, line) + strlen(line), NULL, 10);
}

TEST(a_workload_grows_as_far_as_the_device_is_fast)
{
    assert_true(matmul_side(1e-5) > matmul_side(1e-3));
}

SUITE(cmocka_unit_test(every_check_notices_a_spoilt_texel),
      cmocka_unit_test(names_the_wrong_element_of_a_thin_texture),
      cmocka_unit_test(notices_floats_that_are_kept_as_halves),
      cmocka_unit_test(notices_rearranged_arithmetic),
      cmocka_unit_test(notices_a_fault_that_goes_unreported),
      cmocka_unit_test(a_refusal_is_shown_and_is_no_pass),
      cmocka_unit_test(a_lost_context_ends_the_checks),
      cmocka_unit_test(a_check_is_named_before_it_draws),
      cmocka_unit_test(a_slow_board_tries_every_group_and_ends_in_time),
      cmocka_unit_test(a_workload_grows_as_far_as_the_device_is_fast))
