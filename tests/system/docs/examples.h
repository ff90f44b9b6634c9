/* The manual's examples, as manual.py extracts them. A fragment of C is included where it fits,
 * as "PAGE/NAME.inc", after the variables that it takes for granted. */
#ifndef FK_TESTS_DOCS_EXAMPLES_H
#define FK_TESTS_DOCS_EXAMPLES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

/* The text of "PAGE/NAME", in test_memory. */
static inline const char *example(const char *name)
{
    enum { CAPACITY = 1 << 14 };
    char *text = test_memory(CAPACITY);
    FILE *file = fopen(test_format("%s/%s", EXAMPLES, name), "rb");
    assert_non_null(file);
    size_t size = fread(text, 1, CAPACITY, file);
    fclose(file);
    assert_in_range(size, 1, CAPACITY - 1);
    return text;
}

#define ASSERT_HOLDS(tensor, ...) \
    assert_holds(tensor, (const float[]){__VA_ARGS__}, FK_COUNT(float, __VA_ARGS__))

static inline void assert_holds(fk_tensor *tensor, const float *expected, size_t count)
{
    fk_error error = {0};
    float *elements = test_memory(count * sizeof *elements);
    fk_tensor_read(tensor, elements, count * sizeof *elements, &error);
    ASSERT_OK(&error);
    assert_memory_equal(elements, expected, count * sizeof *elements);
}

#endif
