/* Khronos's tests of the GLSL ES 3.00 language, from the dEQP suite, as fragkit kernels.
 * Everything here lies in test_memory. */
#ifndef FK_TESTS_DEQP_H
#define FK_TESTS_DEQP_H

#include "support/support.h"

enum { MAX_VARIABLES = 16, MAX_ROUNDS = 32, MAX_COMPONENTS = 16 };

typedef enum Role { ROLE_INPUT, ROLE_UNIFORM, ROLE_OUTPUT } Role;

/* A case runs in rounds. A variable has a value for each, or one for all. */
typedef struct Variable {
    Role role;
    const char *type, *name;
    int rows, columns;
    int value_count;
    double values[MAX_ROUNDS][MAX_COMPONENTS];
} Variable;

typedef enum Expectation { EXPECT_VALUES, EXPECT_BUILD, EXPECT_ERROR } Expectation;

typedef struct ShaderCase {
    const char *name; /* file.group.case */
    Expectation expectation;
    const char *source; /* of the fragment shader, with its ${PLACEHOLDERS} */
    Variable *variables[MAX_VARIABLES];
    int variable_count, round_count;
} ShaderCase;

/* Calls `visit` on each case of a .test file. Exits on a file that it cannot understand. */
void read_cases(const char *folder, const char *file, void (*visit)(const ShaderCase *, void *),
                void *user);

static inline const double *value_in_round(const Variable *variable, int round)
{
    return variable->values[variable->value_count == 1 ? 0 : round];
}

/* The case as a `void main()` kernel. Its inputs are uniforms, and it writes a row of texels: one
 * for each column of each output, in order, or a white one if it has no output. */
const char *kernel_source(const ShaderCase *test);
int texel_count(const ShaderCase *test);

#endif
