/* Random kernels, as trees of their own: nothing here comes from the generator under test. Every
 * number in one is a small whole number, so that every driver computes it exactly. */
#ifndef FK_TESTS_PROPERTY_PROGRAM_H
#define FK_TESTS_PROPERTY_PROGRAM_H

#include <stdlib.h>

#include "support/support.h"

/* VECTOR is ivec3, ARRAY is int[3], and RECORD is `struct Record { int n; float f; int v[3]; }`. */
typedef enum Sort { INT, FLOAT, BOOL, VECTOR, ARRAY, RECORD, VOID } Sort;

enum { LENGTH = 3, MAX_SCALARS = 2 + LENGTH, MAX_PARAMS = 3, MAX_ROUTINES = 6, MAX_GLOBALS = 3 };

static inline int scalars_of(Sort sort)
{
    return sort == RECORD ? MAX_SCALARS : sort == VECTOR || sort == ARRAY ? LENGTH : sort != VOID;
}

typedef struct Value {
    double at[MAX_SCALARS];
} Value;

typedef enum Direction { IN, OUT, INOUT } Direction;

typedef struct Variable {
    const char *name;
    Sort sort;
    Direction direction;
    bool is_locked; /* it steers a loop, so nothing else writes it */
    bool is_index;  /* it stays below LENGTH */
    Value value;    /* the interpreter's */
} Variable;

typedef enum Kind {
    NUMBER,
    NAME,
    INPUT,     /* A() */
    POSITION,  /* idx[`number`] */
    PARAMETER, /* the uniform k */
    READ,      /* `text`, which is B or B with an edge, at two parts */
    OPERATOR,  /* `text`, with one or two parts */
    BUILTIN,   /* `text` */
    CONSTRUCT,
    ASSIGN, /* `text` */
    PREFIX,
    POSTFIX,
    SELECT,
    SEQUENCE,
    CALL,
    INDEX,
    MEMBER, /* `text`, at the scalar `number` */
    ROTATE, /* the swizzle .yzx */

    EVALUATE,
    DECLARE,
    BLOCK,
    IF,    /* condition, then, otherwise */
    FOR,   /* condition, body, declaration, step */
    WHILE, /* condition, body */
    DO,
    SWITCH, /* selector, body */
    CASE,   /* `number` */
    DEFAULT,
    BREAK,
    CONTINUE,
    RETURN
} Kind;

typedef struct Node {
    Kind kind;
    Sort sort;
    const char *text;
    int number;
    bool is_unrolled;
    Variable *variable;
    struct Routine *routine;
    struct Node *parts[4];
    struct Node *next; /* statement */
} Node;

typedef struct Routine {
    const char *name;
    Sort result;
    bool is_inline;
    Variable *params[MAX_PARAMS];
    int param_count;
    Node *body;
    int size; /* in nodes, were it all inlined and unrolled */
} Routine;

typedef struct Program {
    bool is_indexed; /* it takes idx[2], and reads B */
    /* Of a risky program, which has a parameter, free indices, and operations that may fault */
    int risks_left;
    Variable *seen; /* a global that takes the result of each; NULL in other programs */
    Node *globals;
    Routine routines[MAX_ROUTINES]; /* the last is `process` */
    int routine_count;
    int size; /* as of a routine, for all the lanes of a fragment */
} Program;

enum { TABLE_ROWS = 5, TABLE_COLUMNS = 9 }; /* of B, in a risky program */

static inline uint64_t seed_setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

/* These use test_memory. A program is smaller the more lanes it has to run in. */
Program *random_program(uint64_t seed, int lanes, bool is_indexed);
Program *random_risky_program(uint64_t seed, int lanes);
const char *print_program(const Program *program);

/* What one element is given. */
typedef struct Given {
    float input;
    int position[2];
    const Data *table; /* B */
    int parameter;
    const char **fault; /* for a risky program: gets the message of the first fault, if any */
} Given;

/* Computes one element. False if a number grew too large to be sure of. */
bool interpret_program(const Program *program, Given given, float *output);

#endif
