/* Recognising a loop's counter, however it is spelled. Nothing else looks for `i++`, `i = 2 + i` or
 * `n > i`. This tells only the form: what values a counter takes is for trips.h. */
#ifndef FK_PASSES_ANALYSIS_COUNTER_H
#define FK_PASSES_ANALYSIS_COUNTER_H

#include "glsl/tree/tree.h"

/* An update of a number, as `var = var op amount`. */
typedef struct CounterStep {
    Var *var; /* NULL if the expression is no such update */
    TokenKind op;
    Expr *amount;   /* NULL for the 1 of ++ and -- */
    bool is_steady; /* It adds or subtracts a constant: `stride`, to an int or a float. */
    double stride;
} CounterStep;

/* A condition as `var op bound`. */
typedef struct CounterTest {
    TokenKind op; /* TOKEN_END if it is no comparison with the variable as one side */
    Expr *bound;
} CounterTest;

/* Both take NULL. */
CounterStep fk_counter_step(const Expr *expr);
CounterTest fk_counter_test(const Expr *condition, const Var *var);

/* A counted loop is a `for` whose header declares one int or float with a start, and moves it by a
 * steady step. Nothing else writes that counter. The condition may be anything. */
typedef struct CountedLoop {
    Var *counter; /* NULL for any other statement, and the rest is then zero */
    Expr *start;
    CounterStep step;
    CounterTest test;
} CountedLoop;

CountedLoop fk_as_counted_loop(const Stmt *stmt);

/* What a header declares first, which a driver may take for a counter even where we do not. */
static inline Var *fk_header_variable(const Stmt *stmt)
{
    return stmt->init && stmt->init->kind == STMT_DECLARE ? stmt->init->var : NULL;
}

/* Whether the header alone tells the trips, as ES 1.00 requires and as any driver can see. */
static inline bool fk_has_constant_header(const CountedLoop *loop)
{
    return loop->test.bound && fk_value_of(loop->start) && fk_value_of(loop->test.bound);
}

#endif
