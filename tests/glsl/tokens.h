/* Running the preprocessor alone, and making large texts. */
#ifndef FK_TESTS_GLSL_TOKENS_H
#define FK_TESTS_GLSL_TOKENS_H

#include "support/support.h"

/* The tokens that are left of a source, with a space between each two, in test_memory; NULL if
 * it fails. RANK_A is known to #if as 2. */
const char *preprocessed(fk_source source, fk_error *error);

/* The arguments after the first are those of an fk_source. */
#define EXPECT_TOKENS(tokens, ...) expect_tokens((fk_source){.text = __VA_ARGS__}, tokens, HERE)
void expect_tokens(fk_source source, const char *tokens, Caller caller);

#define EXPECT_FAULT(status, line, message, ...) \
    expect_fault((fk_source){.text = __VA_ARGS__}, (Failure){status, line, message}, HERE)
void expect_fault(fk_source source, Failure failure, Caller caller);

/* `count` copies of a pattern, in test_memory. In copy n, counted from 1, $ stands for n and ~
 * for n - 1. */
const char *repeated(const char *pattern, int count);

#endif
