/* What the makers of random expressions and statements share. */
#ifndef FK_TESTS_PROPERTY_MAKER_H
#define FK_TESTS_PROPERTY_MAKER_H

#include "program.h"

enum { MAX_IN_SCOPE = 128 };

typedef struct Maker {
    uint64_t state;
    Program *program;
    int lanes;
    Routine *routine; /* being made; it may call those before it */
    int room;         /* for its size */
    int repeats;      /* of the code at hand, by the loops around it */
    int depth;
    Variable *position[2], *total; /* of an indexed `process`, once they are declared */
    bool in_loop, can_break;
    Variable *scope[MAX_IN_SCOPE];
    Variable *latest;             /* to be used, and so likely to be used again */
    int scope_count, scope_start; /* the innermost scope is the last of them */
} Maker;

int below(Maker *maker, int limit);

static inline bool one_in(Maker *maker, int chances)
{
    return below(maker, chances) == 0;
}

/* Its parts follow the designators, if any, as in NODE(maker, IF, .parts = {a, b}). C leaves open
 * in which order those are evaluated, so at most one of them may draw a random number. */
#define NODE(maker, ...) keep(maker, (Node){.kind = __VA_ARGS__})
Node *keep(Maker *maker, Node node);

Node *number(Maker *maker, Sort sort, int value);
Node *name(Maker *maker, Variable *variable);
Node *binary(Maker *maker, Node *left, const char *op, Node *right);
Node *assign(Maker *maker, Node *target, const char *op, Node *value);
Node *builtin(Maker *maker, const char *function, Node *first, Node *second);

/* One step from a vector, an array or a record towards a part of it of that sort. */
Node *member(Maker *maker, Node *record, Sort sort);
Node *element(Maker *maker, Node *whole, Node *index);

bool is_visible(const Maker *maker, int position);
Sort random_sort(Maker *maker);
Node *random_expr(Maker *maker, Sort sort, int depth);
Node *random_constant(Maker *maker, Sort sort);

/* A sum of small multiples of the ints in scope. `origin` may be NULL. */
Node *random_offset(Maker *maker, Variable *origin);

/* An int that may be a fault to compute. (risks.c) */
Node *random_risk(Maker *maker);

/* Of B, at indices that are mostly sums of small multiples of the ints in scope. */
Node *random_read(Maker *maker);

/* With random arguments; NULL if no variable suits one that is written. */
Node *call_of(Maker *maker, Routine *callee, int depth);

/* An int whose right operand is likely to change its left. */
Node *random_conflict(Maker *maker);

/* An expression that is likely to have effects. */
Node *random_effect(Maker *maker, int depth);

#endif
