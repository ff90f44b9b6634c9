/* Numbers, read and printed as Python does: 0x10 becomes 16, 1e3 1000.0 and 0.000001 1e-06.
 * The command never sets a locale, so the C library's decimal point is '.'. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "embed/python.h"
#include "platform/number.h"

/* Python writes no exponent between these. */
enum { LEAST_PLAIN_EXPONENT = -4, GREATEST_PLAIN_EXPONENT = 15 };

/* The base or more if it is no digit. */
static int digit_value(char c)
{
    if (is_one_of(c, "abcdefABCDEF"))
        return (c | ('a' - 'A')) - 'a' + 10;
    return is_digit(c) ? c - '0' : 16;
}

static int base_of(const char *spelling)
{
    if (spelling[0] != '0')
        return 10;
    char c = spelling[1];
    return is_one_of(c, "xX") ? 16 : is_one_of(c, "oO") ? 8 : is_one_of(c, "bB") ? 2 : 10;
}

/* False unless each stands before a digit, and after one or after the base's letter. */
static bool drop_underscores(char *spelling, int base)
{
    size_t kept = 0;
    for (size_t i = 0; spelling[i]; i++) {
        bool after_digit = kept && (base != 10 || is_digit(spelling[kept - 1]));
        if (spelling[i] != '_')
            spelling[kept++] = spelling[i];
        else if (!after_digit || digit_value(spelling[i + 1]) >= base)
            return false;
    }
    spelling[kept] = '\0';
    return true;
}

/* Of any size, as Python's integers are. NULL if the digits are none. */
static const char *print_integer(Job *job, const char *digits, int base)
{
    size_t size = 2 * strlen(digits);
    char *decimal = NEW_ARRAY(job, char, size + 1);
    memset(decimal, '0', size);
    for (const char *c = digits; *c; c++) {
        int carry = digit_value(*c);
        if (carry >= base)
            return NULL;
        for (size_t i = size; i-- > 0; carry /= 10) {
            carry += (decimal[i] - '0') * base;
            decimal[i] = (char)('0' + carry % 10);
        }
    }
    while (decimal[0] == '0' && decimal[1])
        decimal++;
    bool has_leading_zero = base == 10 && *digits == '0' && *decimal != '0';
    return size && !has_leading_zero ? decimal : NULL;
}

/* The fewest digits that read back as `value`, as D.DDDe+XX. At a power of two the gap above is the
 * wider one, so the digits next above may read back where the nearest do not. */
static void print_shortest(char *text, size_t size, double value)
{
    for (int decimals = 0; decimals < DBL_DECIMAL_DIG; decimals++) {
        snprintf(text, size, "%.*e", decimals, value);
        char *last = strchr(text, 'e') - 1;
        if (fk_nearest_double(text, NULL) < value && *last != '9')
            ++*last;
        if (fk_nearest_double(text, NULL) == value)
            return;
    }
}

/* NULL if the spelling is no float. */
static const char *print_float(Job *job, const char *spelling)
{
    char *end;
    double value = fk_nearest_double(spelling, &end);
    if (*end || !(is_digit(*spelling) || *spelling == '.'))
        return NULL;
    if (isinf(value))
        return "inf";
    char scientific[32];
    print_shortest(scientific, sizeof scientific, value);
    char *mark = strchr(scientific, 'e');
    long exponent = strtol(mark + 1, NULL, 10);
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > GREATEST_PLAIN_EXPONENT)
        return fk_format_string(job, "%s", scientific);

    Text text = {.job = job};
    const char *digit = scientific;
    for (long place = exponent > 0 ? exponent : 0; place >= -1 || digit < mark; place--) {
        digit += *digit == '.';
        fk_put_bytes(&text, place <= exponent && digit < mark ? digit++ : "0", 1);
        fk_put(&text, place == 0 ? "." : "");
    }
    return fk_text_string(&text);
}

const char *fk_python_number(Job *job, Span spelling, bool negative)
{
    if (span_size(spelling) > MAX_NAME_LENGTH)
        fk_fail(job, FK_ERROR_LIMIT, spelling.start, "this number has more than %d characters",
                MAX_NAME_LENGTH);
    char *plain = fk_job_copy(job, spelling.start, span_size(spelling));
    int base = base_of(plain);
    const char *printed = NULL;
    if (drop_underscores(plain, base))
        printed = base == 10 && strpbrk(plain, ".eE")
                      ? print_float(job, plain)
                      : print_integer(job, plain + (base == 10 ? 0 : 2), base);
    if (!printed)
        fk_fail(job, FK_ERROR_SYNTAX, spelling.start,
                "expected a number as Python spells it; put any other text in quotes");
    return negative && strcmp(printed, "0") != 0 ? fk_format_string(job, "-%s", printed) : printed;
}
