/* Numbers to and from text, against the C library's conversions in the C locale. */
#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "glsl/tree/number.h"
#include "support/support.h"
#include "support/system.h"

typedef struct Conversion {
    Job job;
    char text[128];
    Number number;
} Conversion;

static void read_text(void *argument)
{
    Conversion *c = argument;
    Token token = {.kind = TOKEN_NUMBER, .length = (uint32_t)strlen(c->text), .spelling = c->text};
    c->number = fk_read_number(&c->job, &token);
}

static void write_text(void *argument)
{
    Conversion *c = argument;
    Text text = {.job = &c->job};
    fk_put_float(&text, c->number.value);
    snprintf(c->text, sizeof c->text, "%s", fk_text_string(&text));
}

static Number read_number(const char *text, fk_error *error)
{
    Conversion conversion = {.job = {.error = error}};
    snprintf(conversion.text, sizeof conversion.text, "%s", text);
    bool was_read = fk_job_run(&conversion.job, read_text, &conversion);
    fk_arena_free(&conversion.job.arena);
    assert_true(was_read || error);
    return conversion.number;
}

static Conversion write_float(float value)
{
    Conversion conversion = {.number = {.value = value}};
    assert_true(fk_job_run(&conversion.job, write_text, &conversion));
    fk_arena_free(&conversion.job.arena);
    return conversion;
}

static void assert_reads_as_strtof(const char *text)
{
    Number number = read_number(text, NULL);
    if (number.kind != NUMBER_FLOAT || number.value != strtof(text, NULL))
        fail_msg("%s is read as %a, not %a", text, number.value, strtof(text, NULL));
}

/* Positive and finite, and evenly spread over the exponents. */
static float random_float(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint32_t bits = (uint32_t)(*seed >> 33) % 0x7F800000;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(reads_integers)
{
    static const struct {
        const char *text;
        NumberKind kind;
        uint32_t bits;
    } cases[] = {{"0", NUMBER_INT, 0},
                 {"0u", NUMBER_UINT, 0},
                 {"017", NUMBER_INT, 15},
                 {"0x1f", NUMBER_INT, 31},
                 {"0XeU", NUMBER_UINT, 14},
                 {"2147483648", NUMBER_INT, 0x80000000},
                 {"4294967295u", NUMBER_UINT, 0xFFFFFFFF},
                 {"0x000000000FFFFFFFF", NUMBER_INT, 0xFFFFFFFF}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Number number = read_number(cases[i].text, NULL);
        assert_int_equal(number.kind, cases[i].kind);
        assert_int_equal(number.bits, cases[i].bits);
        assert_int_equal(number.has_suffix, cases[i].kind == NUMBER_UINT);
    }
}

TEST(refuses_malformed_numbers)
{
    static const char *const cases[][2] = {
        {"4294967296", "32 bits"}, {"0x100000000", "32 bits"}, {"18446744073709551617", "32 bits"},
        {"08", "octal"},           {"1f", "needs a point"},    {"0x", "not a valid"},
        {"0x1g", "not a valid"},   {"1e", "not a valid"},      {"1e+", "not a valid"},
        {"1.2.3", "not a valid"},  {"1.0u", "not a valid"},    {"1.0lf", "not a valid"},
        {"1xyz", "not a valid"},   {"1uu", "not a valid"},     {"1_000", "not a valid"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fk_error error = {0};
        read_number(cases[i][0], &error);
        ASSERT_ERROR(&error, FK_ERROR_SYNTAX, 0, cases[i][1]);
    }
}

TEST(reads_floats_exactly)
{
    static const char *const cases[] = {"0.0",
                                        "0.",
                                        ".5",
                                        "09.5",
                                        "1e3",
                                        "1.E+2",
                                        "2.5f",
                                        "1e-2F",
                                        "0e999999999999",
                                        "1e-46",
                                        "1e-45",
                                        "3.4028235e38",
                                        "3.4028236e38",
                                        "1e99999999999",
                                        "1e-99999999999",
                                        "16777217.0",
                                        "16777219.0",
                                        "16777217.000000000000000000000000000001",
                                        "7.038531e-26",
                                        "0.000000000000000000000000000001e30"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reads_as_strtof(cases[i]);

    /* The hardest are those close to halfway between two floats. */
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        float value = random_float(&seed);
        char text[64];
        snprintf(text, sizeof text, "%.*e", i % 20, ((double)value + nextafterf(value, 0)) / 2);
        assert_reads_as_strtof(text);
    }
}

TEST(writes_short_floats)
{
    static const struct {
        float value;
        const char *text;
    } cases[] = {{0, "0.0"},
                 {-0.0F, "-0.0"},
                 {3, "3.0"},
                 {-0.1F, "-0.1"},
                 {100, "100.0"},
                 {0.00125F, "0.00125"},
                 {1e-10F, "1e-10"},
                 {16777216, "16777216.0"},
                 {1e9F, "1e9"},
                 {1.0F / 3, "0.33333334"},
                 {FLT_MAX, "3.402823466e38"},
                 {FLT_TRUE_MIN, "1e-45"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Conversion written = write_float(cases[i].value);
        assert_string_equal(written.text, cases[i].text);
    }
}

TEST(written_floats_read_back)
{
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        float value = i ? random_float(&seed) : 7.038531e-26F;
        Conversion written = write_float(value);
        if (strtof(written.text, NULL) != value || (float)strtod(written.text, NULL) != value)
            fail_msg("%a is written as %s", value, written.text);
        assert_reads_as_strtof(written.text);
    }
}

static int restore_locale(void **state)
{
    (void)state;
    return !setlocale(LC_NUMERIC, "C");
}

TEST(a_decimal_comma_changes_nothing)
{
    Case test = {.source = "const float values[6] = float[](0.125, 3.0, 1e-10, 3.4028235e38,\n"
                           "    -1e39, 0.1234567890123456789012);\n"
                           "float process(int idx[1]) { return values[idx[0]]; }",
                 .shape = FK_SHAPE(6),
                 .outputs = {{FLOATS(0.125F, 3, 1e-10F, FLT_MAX, -INFINITY, 0.123456789F)}}};
    const char *plain = generate_case(&test, FK_TARGET_ES300, HERE);

    set_variable("LOCPATH", LOCALE_FOLDER);
    bool found = setlocale(LC_NUMERIC, "comma") || setlocale(LC_NUMERIC, "German"); /* Windows */
    set_variable("LOCPATH", NULL);
    if (!found)
        skip_test("localedef has not made a locale with a decimal comma");
    assert_string_equal(test_format("%.1f", 0.5), "0,5");
    assert_string_equal(generate_case(&test, FK_TARGET_ES300, HERE), plain);
    expect_run(&test, HERE);
}

SUITE(cmocka_unit_test(reads_integers), cmocka_unit_test(refuses_malformed_numbers),
      cmocka_unit_test(reads_floats_exactly), cmocka_unit_test(writes_short_floats),
      cmocka_unit_test(written_floats_read_back),
      cmocka_unit_test_teardown(a_decimal_comma_changes_nothing, restore_locale))
