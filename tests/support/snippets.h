/* Many small checks in one kernel, since a driver takes long to compile each. */
#ifndef FK_TESTS_SUPPORT_SNIPPETS_H
#define FK_TESTS_SUPPORT_SNIPPETS_H

#include "support/support.h"

/* The body of a function that returns an int or a float, and what it returns. It may use the
 * uniform ints `one` and `five`, whose values no pass can know. */
typedef struct Snippet {
    const char *body;
    float expected;
} Snippet;

/* Runs snippet N as element N of a kernel that starts with `prelude`: on every target, with
 * minimal passes, with the default ones and with everything inlined. */
#define EXPECT_SNIPPETS(type, prelude, ...) \
    expect_snippets(type, prelude, (Snippet[]){__VA_ARGS__}, FK_COUNT(Snippet, __VA_ARGS__), HERE)
void expect_snippets(const char *type, const char *prelude, const Snippet *snippets, size_t count,
                     Caller caller);

/* The ES 3.00 shader of a kernel whose input A is [2, 3]. */
const char *shader_of(const char *source);

int count_pieces(const char *text, const char *piece);

/* `count` copies of the piece, in test_memory. */
char *repeated(const char *piece, int count);

#endif
