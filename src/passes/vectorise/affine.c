/* Ints as sums of multiples, which is what shows that (4 * t + 1) / 4 is t, and that an offset
 * which is taken apart and put together again is the same offset.
 *
 * A sum always equals its term modulo 2^32, since +, - and * wrap around. Division is only reasoned
 * about where the ranges show that nothing has wrapped. */
#include <stdlib.h>

#include "link/link.h"
#include "passes/vectorise/terms.h"

enum { MAX_PARTS = 12, LANES = 4, MAX_CLAMP_HEIGHT = 16 };

typedef struct Part {
    Term *term;
    int64_t factor;
} Part;

/* The parts are in the order in which they come to be, so that what a loop does not change is added
 * up first, and can be moved out of it. */
typedef struct Sum {
    Part parts[MAX_PARTS];
    int count;
    int64_t constant;
} Sum;

static Sum lone(Term *term)
{
    if (fk_term_is_constant(term))
        return (Sum){.constant = term->node->value->i};
    return (Sum){{{term, 1}}, .count = 1};
}

static Sum sum_of(Term *term)
{
    return term->sum ? *term->sum : lone(term);
}

static int64_t largest_int(const Terms *terms)
{
    return ((int64_t)1 << terms->module->limits.int_bits) - 1;
}

static bool comes_before(const Term *a, const Term *b)
{
    int x = a->earliest ? a->earliest->order : -1, y = b->earliest ? b->earliest->order : -1;
    return x != y ? x < y : a->number < b->number;
}

/* False, with the sum unchanged, if it would grow too long or its numbers too large. */
static bool add_to(const Terms *terms, Sum *sum, int64_t factor, Sum other)
{
    Sum total = {.constant = sum->constant + factor * other.constant};
    for (int i = 0, j = 0; i < sum->count || j < other.count;) {
        bool is_ours = j == other.count ||
                       (i < sum->count && comes_before(sum->parts[i].term, other.parts[j].term));
        Part part = is_ours ? sum->parts[i++] : (Part){other.parts[j].term, 0};
        if (!is_ours && i < sum->count && sum->parts[i].term == part.term)
            part = sum->parts[i++];
        if (!is_ours)
            part.factor += factor * other.parts[j++].factor;
        if (llabs(part.factor) > largest_int(terms) || total.count == MAX_PARTS)
            return false;
        if (part.factor)
            total.parts[total.count++] = part;
    }
    if (llabs(total.constant) > largest_int(terms))
        return false;
    *sum = total;
    return true;
}

/* Infinite unless the device computes the sum exactly, in any order. */
static Range range_of(const Terms *terms, const Sum *sum)
{
    Range range = fk_point((double)sum->constant);
    double size = fabs(range.low);
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++) {
        Range product = fk_product(part->term->range, fk_point((double)part->factor));
        range = fk_sum(range, product);
        size += fmax(-product.low, product.high);
    }
    return size <= (double)largest_int(terms) ? range : fk_any_value(TYPE_INT);
}

static Term *append_part(Terms *terms, Term *total, Term *term, int64_t factor)
{
    bool subtracts = total && factor < 0;
    Term *product = fk_term_int(terms, (int)(subtracts ? -factor : factor));
    if (term)
        product = product->range.low == 1 ? term : fk_term_binary(terms, TOKEN_STAR, term, product);
    return total ? fk_term_binary(terms, subtracts ? TOKEN_MINUS : TOKEN_PLUS, total, product)
                 : product;
}

static Term *term_of(Terms *terms, const Sum *sum)
{
    Term *term = NULL;
    LoopSet lane_by = 0;
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++) {
        term = append_part(terms, term, part->term, part->factor);
        lane_by |= part->factor % LANES ? part->term->lane_by : 0;
    }
    if (sum->constant || !term)
        term = append_part(terms, term, NULL, sum->constant);
    if (!term->sum && !term->is_remainder && sum->count > 0 && term != sum->parts[0].term &&
        !fk_term_is_constant(term)) {
        term->sum = memcpy(NEW(terms->module->job, Sum), sum, sizeof *sum);
        term->lane_by = lane_by;
    }
    return term;
}

/* Remainders ---------------------------------------------------------------------------------- */

static bool is_shift(const Term *quotient)
{
    return quotient->node->kind == EXPR_BINARY && quotient->node->op == TOKEN_SHIFT_RIGHT;
}

/* Takes from the sum, and returns divided, what is a multiple of the divisor. The constant that is
 * left is not negative. */
static Sum take_multiples(Sum *sum, int divisor)
{
    Sum whole = {0}, rest = {.constant = (sum->constant % divisor + divisor) % divisor};
    whole.constant = (sum->constant - rest.constant) / divisor;
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++) {
        if (part->factor % divisor)
            rest.parts[rest.count++] = *part;
        else
            whole.parts[whole.count++] = (Part){part->term, part->factor / divisor};
    }
    *sum = rest;
    return whole;
}

/* What the quotient leaves of its dividend, as one term with a range of its own. */
static Term *left_by(Terms *terms, Term *quotient)
{
    Term *dividend = quotient->args[0], *rest;
    int divisor = quotient->divisor;
    if (is_shift(quotient)) {
        Sum low = sum_of(dividend);
        take_multiples(&low, divisor);
        dividend = term_of(terms, &low);
        rest = fk_term_binary(terms, TOKEN_BIT_AND, dividend, fk_term_int(terms, divisor - 1));
        if (fk_term_is_constant(dividend))
            return dividend;
    } else {
        rest = append_part(terms, dividend, quotient, -divisor);
        rest->range = (Range){dividend->range.low < 0 ? 1 - divisor : 0, divisor - 1};
        rest->sum = NULL;
    }
    rest->is_remainder = true;
    if (divisor == 2 || divisor % LANES == 0)
        rest->lane_by = dividend->lane_by;
    return rest;
}

static bool holds(const Sum *sum, int64_t factor, Sum other)
{
    int found = 0;
    for (const Part *part = sum->parts; part < sum->parts + sum->count; part++) {
        for (int i = 0; i < other.count; i++)
            found +=
                part->term == other.parts[i].term && part->factor == factor * other.parts[i].factor;
    }
    return found > 0 && found == other.count;
}

/* `dividend - divisor * quotient` is the remainder, and `remainder + divisor * quotient` is the
 * dividend. True if the sum held a multiple of either. */
static bool cancel_quotient(Terms *terms, Sum *sum, Part part)
{
    Term *quotient = part.term;
    if (!quotient->divisor || part.factor % quotient->divisor)
        return false;
    int64_t times = part.factor / quotient->divisor;
    Sum zero = sum_of(quotient->args[0]), rest = sum_of(left_by(terms, quotient));
    return (holds(sum, -times, zero) || holds(sum, times, rest)) &&
           add_to(terms, &zero, -quotient->divisor, lone(quotient)) &&
           add_to(terms, &zero, -1, rest) && add_to(terms, sum, times, zero);
}

/* Multiplying out could overflow where the product itself does not, and a device that keeps its
 * ints in floats would not wrap around. */
static Sum parts_to_scale(const Terms *terms, Term *term, int factor)
{
    Sum parts = sum_of(term), scaled = {0};
    bool is_exact = add_to(terms, &scaled, factor, parts) && fk_is_finite(range_of(terms, &scaled));
    return is_exact || abs(factor) == 1 || terms->module->target->has_es300_language ? parts
                                                                                     : lone(term);
}

Term *fk_term_add(Terms *terms, Term *left, int factor, Term *right)
{
    Sum sum = sum_of(left);
    if (!add_to(terms, &sum, factor, parts_to_scale(terms, right, factor)))
        return append_part(terms, left, right, factor);
    for (int i = 0, exchanges = 0; i < sum.count && exchanges < MAX_PARTS; i++) {
        if (cancel_quotient(terms, &sum, sum.parts[i])) {
            exchanges++;
            i = -1;
        }
    }
    return term_of(terms, &sum);
}

Term *fk_term_bounded(Terms *terms, Builtin builtin, Term *a, Term *b)
{
    if (a->range.high <= b->range.low)
        return builtin == BUILTIN_MIN ? a : b;
    if (b->range.high <= a->range.low)
        return builtin == BUILTIN_MIN ? b : a;
    Term *term = fk_term(terms, &(Expr){EXPR_BUILTIN, .type = TYPE_INT, .builtin = builtin},
                         (Term *[]){a, b}, 2);
    if (!fk_term_is_constant(term))
        term->lane_by = a->lane_by | b->lane_by;
    return term;
}

/* Quotients ----------------------------------------------------------------------------------- */

/* The shift that divides by it; 0 if there is none. */
static int shift_for(const Terms *terms, int divisor)
{
    bool is_power = (divisor & (divisor - 1)) == 0;
    return is_power && terms->module->target->has_es300_language ? ilogb(divisor) : 0;
}

static Term *divided(Terms *terms, Term *dividend, int divisor, bool shifts)
{
    Module *module = terms->module;
    Term *args[] = {dividend, fk_term_int(terms, shifts ? shift_for(terms, divisor) : divisor)};
    Term *quotient =
        fk_term_binary(terms, shifts ? TOKEN_SHIFT_RIGHT : TOKEN_SLASH, args[0], args[1]);
    if (fk_term_is_constant(quotient))
        return quotient;
    if (!module->target->has_es300_language && (divisor & (divisor - 1))) {
        Expr *ints[] = {args[1]->node, args[1]->node};
        Range range = quotient->range;
        quotient = fk_term(terms, fk_link_call(module, "fk_quotient", ints, 2, terms->at), args, 2);
        quotient->range = range;
    }
    quotient->divisor = divisor;
    return quotient;
}

static int64_t common_factor(int64_t a, int64_t b)
{
    return b ? common_factor(b, a % b) : llabs(a);
}

/* A clamped index lies in the clamped texel, which its neighbours share. */
static Term *divide_bounded(Terms *terms, Term *term, int divisor, QuotientRounding rounding)
{
    const Expr *node = term->node;
    if (node->kind != EXPR_BUILTIN ||
        (node->builtin != BUILTIN_MIN && node->builtin != BUILTIN_MAX) ||
        !fk_term_is_constant(term->args[1]) || term->height > MAX_CLAMP_HEIGHT)
        return NULL;
    Term *index = fk_term_quotient(terms, term->args[0], divisor, rounding);
    return fk_term_bounded(terms, node->builtin, index,
                           fk_term_quotient(terms, term->args[1], divisor, rounding));
}

/* Rounds down a sum that does not overflow and has no multiple of the divisor in it. NULL if that
 * would take a negative number through a division that rounds toward zero. */
static Term *divide_rest(Terms *terms, Sum rest, int divisor)
{
    Range range = range_of(terms, &rest);
    if (!fk_is_finite(range))
        return NULL;
    if (floor(range.low / divisor) == floor(range.high / divisor))
        return fk_term_int(terms, (int)floor(range.low / divisor));

    int64_t common = divisor;
    for (int i = 0; i < rest.count; i++)
        common = common_factor(common, rest.parts[i].factor);
    rest = take_multiples(&rest, (int)common);
    divisor /= (int)common;

    bool shifts = shift_for(terms, divisor) > 0;
    if (range.low < 0 && !shifts)
        return NULL;
    Term *dividend = term_of(terms, &rest);
    Term *bounded = divisor <= LANES && range.low >= 0
                        ? divide_bounded(terms, dividend, divisor, EITHER_WAY)
                        : NULL;
    return bounded ? bounded : divided(terms, dividend, divisor, shifts);
}

Term *fk_term_quotient(Terms *terms, Term *dividend, int divisor, QuotientRounding rounding)
{
    if (divisor == 1)
        return dividend;
    Sum rest = sum_of(dividend);
    bool is_exact = fk_is_finite(range_of(terms, &rest));
    Sum whole = take_multiples(&rest, divisor);
    if (rounding == TOWARD_ZERO && dividend->range.low < 0)
        return divided(terms, dividend, divisor, false);

    Term *fraction = divide_rest(terms, rest, divisor);
    if (fraction && is_exact)
        return fk_term_add(terms, term_of(terms, &whole), 1, fraction);
    /* Whatever has wrapped around, the low bits do not reach the others. */
    bool shifts = shift_for(terms, divisor) > 0;
    if (shifts && fraction && fraction->range.low == 0 && fraction->range.high == 0)
        dividend = fk_term_add(terms, dividend, -1, term_of(terms, &rest));
    return divided(terms, dividend, divisor, shifts);
}

Term *fk_term_remainder(Terms *terms, Term *dividend, int divisor, QuotientRounding rounding)
{
    Term *quotient = fk_term_quotient(terms, dividend, divisor, rounding);
    return fk_term_add(terms, dividend, -divisor, quotient);
}
