#include "codegen/sizes.h"

/* Further sizes stay literals, which costs programs and nothing else. */
enum { MAX_SIZE_VARIABLES = 256 };

const SizeVariable *fk_size_variable(Module *module, const void *origin, int value)
{
    for (size_t i = 0; origin && i < module->sizes.count; i++) {
        const SizeVariable *size = &module->sizes.items[i];
        if (size->origin == origin && size->value == value)
            return size;
    }
    if (module->sizes.count == MAX_SIZE_VARIABLES)
        return NULL;
    SizeVariable size = {origin, value, fk_own_var(module, "size", TYPE_INT, VAR_UNIFORM, NULL),
                         fk_own_var(module, "inverse_size", TYPE_FLOAT, VAR_UNIFORM, NULL)};
    PUSH(module->job, module->sizes, size);
    return &module->sizes.items[module->sizes.count - 1];
}

static const SizeVariable *variable_for(Code *code, const int *origin, int value)
{
    return code->module->uniform_sizes ? fk_size_variable(code->module, origin, value) : NULL;
}

Expr *fk_size(Code *code, const int *size)
{
    const SizeVariable *variable = variable_for(code, size, *size);
    return variable ? VAR(variable->var) : INT(*size);
}

Expr *fk_inverse_size(Code *code, const int *size)
{
    const SizeVariable *variable = variable_for(code, size, *size);
    return variable ? VAR(variable->inverse) : FLOAT(1.0F / (float)*size);
}

Expr *fk_derived_size(Code *code, int value)
{
    const SizeVariable *variable = variable_for(code, NULL, value);
    return variable ? VAR(variable->var) : INT(value);
}
