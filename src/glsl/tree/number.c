/* Numbers to and from text.
 *
 * Most decimals convert exactly in one operation on doubles. The rest go to strtof, written with
 * an exponent and no point, since the point is the only part that a locale changes. */
#include "glsl/tree/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/limits.h"

enum {
    MAX_EXACT_DIGITS = 15, /* that a double holds */
    MAX_EXACT_POWER = 22,  /* of ten, likewise */
    HUGE_EXPONENT = 99999, /* beyond which no literal is anything but zero or infinite */
    EXPONENT_ROOM = 16,
    /* Powers of ten that are written without an exponent. */
    LOWEST_PLAIN_POWER = -4,
    HIGHEST_PLAIN_POWER = 8
};

static const double powers_of_ten[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits as an integer, times ten to the exponent. */
typedef struct Decimal {
    int count, exponent;
    char digits[MAX_NAME_LENGTH + EXPONENT_ROOM];
} Decimal;

static double scale(double value, int exponent)
{
    int power = abs(exponent);
    double factor = power <= MAX_EXACT_POWER ? powers_of_ten[power] : pow(10, power);
    return exponent < 0 ? value / factor : value * factor;
}

static const char *spell_for_strtod(Decimal *decimal)
{
    snprintf(decimal->digits + decimal->count, EXPONENT_ROOM, "e%d", decimal->exponent);
    return decimal->digits;
}

static double nearest_double(Decimal *decimal)
{
    if (decimal->count > MAX_EXACT_DIGITS || abs(decimal->exponent) > MAX_EXACT_POWER)
        return strtod(spell_for_strtod(decimal), NULL);
    int64_t integer = 0;
    for (int i = 0; i < decimal->count; i++)
        integer = integer * 10 + (decimal->digits[i] - '0');
    return scale((double)integer, decimal->exponent);
}

/* Rounding to a double and then to a float goes wrong only if the double is halfway between two
 * floats. This tells that within the normal range of floats, and says no outside it. */
static bool rounds_safely(double value)
{
    const uint64_t half = UINT64_C(1) << 28;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value > 1e-37 && value < 1e38 && (bits & (2 * half - 1)) != half;
}

static float nearest_float(Decimal *decimal)
{
    if (decimal->count == 0)
        return 0;
    double value = nearest_double(decimal);
    return rounds_safely(value) ? (float)value : strtof(spell_for_strtod(decimal), NULL);
}

/* Reading ------------------------------------------------------------------------------------ */

typedef struct NumberReader {
    Job *job;
    const Token *token;
    const char *next, *end;
} NumberReader;

static _Noreturn void fail(const NumberReader *reader, const char *problem)
{
    fk_fail(reader->job, FK_ERROR_SYNTAX, reader->token->at, "'%s' %s",
            fk_token_text(reader->job, reader->token), problem);
}

static bool accept(NumberReader *reader, char one, char other)
{
    bool found = reader->next < reader->end && (*reader->next == one || *reader->next == other);
    reader->next += found;
    return found;
}

/* The digit that it consumes, or -1 if the next character is none in this base. */
static int accept_digit(NumberReader *reader, int base)
{
    if (reader->next == reader->end)
        return -1;
    int c = (unsigned char)*reader->next, lower = c | ('a' - 'A');
    int digit = c >= '0' && c <= '9' ? c - '0' : lower >= 'a' ? lower - 'a' + 10 : base;
    if (digit >= base)
        return -1;
    reader->next++;
    return digit;
}

/* One digit at least. A value above `limit` gives some value above it. */
static uint64_t read_digits(NumberReader *reader, int base, uint64_t limit)
{
    const char *start = reader->next;
    uint64_t value = 0;
    for (int digit; (digit = accept_digit(reader, base)) >= 0;) {
        if (value <= limit)
            value = value * (unsigned)base + (unsigned)digit;
    }
    if (reader->next == start)
        fail(reader, "is not a valid number");
    return value;
}

static Number read_integer(NumberReader *reader, int base)
{
    uint64_t value = read_digits(reader, base, UINT32_MAX);
    if (base == 8 && accept_digit(reader, 10) >= 0)
        fail(reader, "is not a valid number: with a leading 0 it is octal");
    if (value > UINT32_MAX)
        fail(reader, "does not fit in 32 bits");
    bool is_unsigned = accept(reader, 'u', 'U');
    return (Number){is_unsigned ? NUMBER_UINT : NUMBER_INT, is_unsigned, (uint32_t)value, 0};
}

/* Returns how many there were, though leading zeros are not kept. */
static int collect_digits(NumberReader *reader, Decimal *decimal)
{
    int count = 0;
    for (int digit; (digit = accept_digit(reader, 10)) >= 0; count++) {
        if (digit || decimal->count)
            decimal->digits[decimal->count++] = (char)('0' + digit);
    }
    return count;
}

static Number read_float(NumberReader *reader)
{
    Decimal decimal;
    decimal.count = 0;
    collect_digits(reader, &decimal);
    decimal.exponent = accept(reader, '.', '.') ? -collect_digits(reader, &decimal) : 0;
    if (accept(reader, 'e', 'E')) {
        bool is_negative = accept(reader, '+', '-') && reader->next[-1] == '-';
        int exponent = (int)read_digits(reader, 10, HUGE_EXPONENT);
        decimal.exponent += is_negative ? -exponent : exponent;
    }
    return (Number){NUMBER_FLOAT, accept(reader, 'f', 'F'), 0, nearest_float(&decimal)};
}

static Number read_literal(NumberReader *reader)
{
    NumberReader ahead = *reader;
    bool has_leading_zero = accept(&ahead, '0', '0');
    if (has_leading_zero && accept(&ahead, 'x', 'X')) {
        *reader = ahead;
        return read_integer(reader, 16);
    }
    while (accept_digit(&ahead, 10) >= 0)
        continue;
    if (accept(&ahead, '.', '.') || accept(&ahead, 'e', 'E'))
        return read_float(reader);
    if (accept(&ahead, 'f', 'F'))
        fail(reader, "is not a valid number: a float needs a point or an exponent");
    return read_integer(reader, has_leading_zero ? 8 : 10);
}

Number fk_read_number(Job *job, const Token *token)
{
    NumberReader reader = {job, token, token->spelling, token->spelling + token->length};
    Number number = read_literal(&reader);
    if (reader.next != reader.end)
        fail(&reader, "is not a valid number");
    return number;
}

/* Writing ------------------------------------------------------------------------------------ */

static void set_decimal(Decimal *decimal, uint64_t integer, int exponent)
{
    for (; integer && integer % 10 == 0; integer /= 10)
        exponent++;
    decimal->exponent = exponent;
    decimal->count = 1;
    for (uint64_t rest = integer; rest >= 10; rest /= 10)
        decimal->count++;
    for (int i = decimal->count; i-- > 0; integer /= 10)
        decimal->digits[i] = (char)('0' + integer % 10);
}

/* Some drivers read a literal as a double first, so it must come back right that way too. ANGLE
 * takes any above the largest float for infinity. */
static bool reads_back_as(Decimal *decimal, float value)
{
    if (nearest_float(decimal) != value)
        return false;
    double wide = nearest_double(decimal);
    return wide <= FLT_MAX && (float)wide == value;
}

/* Tries more and more digits. Ten always do, so the search ends. */
static void find_shortest(Decimal *decimal, float value)
{
    if (value <= 0x1p24F && value == (float)(int32_t)value) {
        set_decimal(decimal, (uint64_t)value, 0);
        return;
    }
    int exponent = (int)floor(log10((double)value));
    do {
        set_decimal(decimal, (uint64_t)llround(scale(value, -exponent)), exponent);
        exponent--;
    } while (!reads_back_as(decimal, value));
}

/* The digit for this power of ten. */
static char digit_at(const Decimal *decimal, int power)
{
    int index = decimal->count - 1 - (power - decimal->exponent);
    return (char)(index >= 0 && index < decimal->count ? decimal->digits[index] : '0');
}

void fk_put_float(Text *text, float value)
{
    if (signbit(value))
        fk_put_char(text, '-');
    Decimal decimal;
    find_shortest(&decimal, fabsf(value));

    int leading_power = decimal.exponent + decimal.count - 1;
    if (leading_power < LOWEST_PLAIN_POWER || leading_power > HIGHEST_PLAIN_POWER) {
        fk_putf(text, decimal.count > 1 ? "%c." : "%c", decimal.digits[0]);
        fk_put_bytes(text, decimal.digits + 1, (size_t)decimal.count - 1);
        fk_putf(text, "e%d", leading_power);
        return;
    }
    for (int power = leading_power > 0 ? leading_power : 0; power >= 0; power--)
        fk_put_char(text, digit_at(&decimal, power));
    fk_put_char(text, '.');
    for (int power = -1; power == -1 || power >= decimal.exponent; power--)
        fk_put_char(text, digit_at(&decimal, power));
}

void fk_put_terse_float(Text *text, float value)
{
    if (signbit(value))
        fk_put_char(text, '-');
    Decimal decimal;
    find_shortest(&decimal, fabsf(value));

    /* "e2" is shorter than "00.", and "e-4" than ".000". */
    int leading_power = decimal.exponent + decimal.count - 1;
    int exponent_length = decimal.exponent <= -10 ? 4 : 3;
    if (decimal.exponent > 1 || -leading_power > exponent_length) {
        fk_put_bytes(text, decimal.digits, (size_t)decimal.count);
        fk_putf(text, "e%d", decimal.exponent);
        return;
    }
    for (int power = leading_power; power >= 0; power--)
        fk_put_char(text, digit_at(&decimal, power));
    fk_put_char(text, '.');
    for (int power = -1; power >= decimal.exponent; power--)
        fk_put_char(text, digit_at(&decimal, power));
}
