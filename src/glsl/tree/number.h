/* Numbers to and from text: exact, and the same in every locale. */
#ifndef FK_GLSL_TREE_NUMBER_H
#define FK_GLSL_TREE_NUMBER_H

#include "base/text.h"
#include "glsl/tree/token.h"

typedef enum NumberKind { NUMBER_INT, NUMBER_UINT, NUMBER_FLOAT } NumberKind;

typedef struct Number {
    NumberKind kind;
    bool has_suffix; /* u or f, which ES 1.00 lacks */
    uint32_t bits;   /* an integer's */
    float value;     /* a float's, correctly rounded; infinite if it is too large */
} Number;

/* Fails on a malformed literal, and on an integer that does not fit in 32 bits. */
Number fk_read_number(Job *job, const Token *token);

/* The shortest GLSL literal that reads back as this finite value, such as 3.0, -0.1 or 1e-10. */
void fk_put_float(Text *text, float value);

/* The same digits in the fewest characters, such as 3., -.1 or 15e-11. */
void fk_put_terse_float(Text *text, float value);

#endif
