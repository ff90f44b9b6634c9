/* A kernel's parameters: values that the caller sets by name, checked against what a shader
 * declares and loaded into its uniforms. */
#ifndef FK_DISPATCH_PARAMETERS_H
#define FK_DISPATCH_PARAMETERS_H

#include "gl/context/driver.h"

/* Which of the setters gave a value, and so which types it may serve. */
typedef enum ValueKind { VALUE_FLOATS, VALUE_INTS, VALUE_NUMBERS } ValueKind;

typedef struct Parameters {
    struct ParameterValue *values;
    uint64_t version; /* Rises with each change. */
} Parameters;

/* A kernel's part of the parameters of a shader, which may be fused from several. */
typedef struct ParameterShare {
    Parameters *values;
    fk_shader declared; /* only the parameters, by the kernel's own names for them */
    size_t first;       /* among the shader's */
} ParameterShare;

/* `items` are floats, int32_t or doubles, as `kind` says. */
bool fk_parameters_set(fk_device *device, Parameters *parameters, const char *name, ValueKind kind,
                       const void *items, size_t count, fk_error *error);

/* NULL unless it is set, to so many numbers. */
const double *fk_parameters_get(const Parameters *parameters, const char *name, size_t count);

/* A value whose name the shader does not declare is reported once, and dropped: nothing else
 * could remove it, and it would fail every later run. */
bool fk_parameters_check(fk_device *device, Parameters *parameters, const fk_shader *shader,
                         fk_error *error);

/* Into the program in use, once checked. `locations` has one for each of the shader's. */
void fk_parameters_load(const Driver *driver, const Parameters *parameters, const fk_shader *shader,
                        const GLint *locations);

void fk_parameters_free(fk_device *device, Parameters *parameters);

#endif
