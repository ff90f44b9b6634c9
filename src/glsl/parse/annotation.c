/* The constants that give a kernel its shape, which are parsed out of turn. */
#include "glsl/parse/parser.h"

/* `index` counts those before it. `what` names it, as in "a size". */
static Expr *parse_int(Parser *p, int index, const char *what, const char *in_full)
{
    Expr *number = fk_parse_assignment(p);
    if (number->type != TYPE_INT)
        fk_fail_mismatch(p, number, TYPE_INT, what);
    if (index == FK_MAX_RANK)
        fk_fail(p->job, FK_ERROR_SHAPE, number->at, "the rank is above the limit of %d", index);
    fk_require_constant(p, number, in_full);
    return number;
}

int fk_parse_shape(Unit *unit, const Token *opening, int dims[FK_MAX_RANK])
{
    Parser p = fk_parser_at(unit, opening);
    fk_expect(&p, TOKEN_LEFT_PAREN);
    int rank = 0;
    for (; !fk_accept(&p, TOKEN_RIGHT_PAREN); rank++) {
        if (rank && !fk_accept(&p, TOKEN_COMMA))
            fk_fail_expected(&p, "',' or ')'");
        const Expr *size = parse_int(&p, rank, "a size", "a size in @shape");
        dims[rank] = fk_value_of(size)->i;
        if (dims[rank] < 0)
            fk_fail(p.job, FK_ERROR_SHAPE, size->at, "this size comes to %d", dims[rank]);
    }
    return rank;
}

int fk_parse_more_ints(Unit *unit, const Token *first, const char *what, Expr *numbers[FK_MAX_RANK])
{
    Parser p = fk_parser_at(unit, first);
    int count = 0;
    for (; !fk_accept(&p, TOKEN_RIGHT_PAREN); count++) {
        if (!fk_accept(&p, TOKEN_COMMA))
            fk_fail_expected(&p, "',' or ')'");
        Expr *number = parse_int(&p, count, what, what);
        numbers[count] = number;
    }
    return count;
}

int fk_parse_length(Unit *unit, const Token *opening)
{
    Parser p = fk_parser_at(unit, opening);
    return fk_parse_array_suffix(&p, TYPE_INT)->length;
}
