/* A kernel's parameters: values that the caller sets by name, checked against what a shader
 * declares. */
#ifndef FK_DISPATCH_PARAMETERS_H
#define FK_DISPATCH_PARAMETERS_H

#include <fragkit/generate.h>

/* Which of the setters gave a value, and so which types it may serve. */
typedef enum ValueKind { VALUE_FLOATS, VALUE_INTS, VALUE_NUMBERS } ValueKind;

typedef struct Parameters {
    const fk_allocator *allocator;
    struct ParameterValue *values;
    uint64_t version; /* Rises with each change. */
} Parameters;

/* Those that one kernel declares, by its own names for them. */
typedef struct DeclaredParameters {
    const fk_shader_parameter *items;
    size_t count;
} DeclaredParameters;

/* What glUniform reads, as an array of any one of them. */
typedef union UniformWord {
    float as_float;
    int32_t as_int;
    uint32_t as_uint;
} UniformWord;

/* `items` are floats, int32_t or doubles, as `kind` says. */
bool fk_parameters_set(Parameters *parameters, const char *name, ValueKind kind, const void *items,
                       size_t count, fk_error *error);

/* NULL unless it is set, to so many numbers. */
const double *fk_parameters_get(const Parameters *parameters, const char *name, size_t count);

/* A value whose name is not declared is reported once, and dropped: nothing else could remove it,
 * and it would fail every later run. */
bool fk_parameters_check(Parameters *parameters, DeclaredParameters declared, int int_bits,
                         fk_error *error);

/* Of a number that the type can hold. */
UniformWord fk_uniform_word(fk_scalar scalar, double number);

/* A checked value in its declared type, until the next such call; NULL if it is not set. */
const UniformWord *fk_parameters_convert(Parameters *parameters, const fk_parameter *type);

void fk_parameters_free(Parameters *parameters);

#endif
