/* Sizes in our own GLSL: literals, or variables if the shader is to serve many shapes.
 *
 * Two sizes are one variable only if they come from one place. Were equal values enough, the text
 * would depend on which sizes happen to be equal. */
#include "codegen/address.h"
#include "link/link.h"

/* Further sizes stay literals, which costs programs and nothing else. */
enum { MAX_SIZE_VARIABLES = 256 };

static Var *new_variable(Module *module, const char *name, const Type *type)
{
    Var *var = fk_var_new(module, fk_name(module->names, name), type, VAR_UNIFORM, NULL);
    var->read_only = true;
    return var;
}

const SizeVariable *fk_link_size(Module *module, const void *origin, int value)
{
    for (size_t i = 0; origin && i < module->sizes.count; i++) {
        const SizeVariable *size = &module->sizes.items[i];
        if (size->origin == origin && size->value == value)
            return size;
    }
    if (module->sizes.count == MAX_SIZE_VARIABLES)
        return NULL;
    SizeVariable size = {origin, value, new_variable(module, "size", TYPE_INT),
                         new_variable(module, "inverse_size", TYPE_FLOAT)};
    PUSH(module->job, module->sizes, size);
    return &module->sizes.items[module->sizes.count - 1];
}

/* NULL if the size is a literal. */
static const char *variable_name(Code *code, const char *stem, const int *origin, int value)
{
    Module *module = code->module;
    const SizeVariable *size = module->uniform_sizes ? fk_link_size(module, origin, value) : NULL;
    return size ? FORMAT(code, "%s%d", stem, (int)(size - module->sizes.items)) : NULL;
}

const char *fk_size_text(Code *code, const int *size)
{
    const char *name = variable_name(code, "fk_size_", size, *size);
    return name ? name : FORMAT(code, "%d", *size);
}

const char *fk_derived_size_text(Code *code, int value)
{
    const char *name = variable_name(code, "fk_size_", NULL, value);
    return name ? name : FORMAT(code, "%d", value);
}

const char *fk_inverse_text(Code *code, const int *size)
{
    const char *name = variable_name(code, "fk_inverse_", size, *size);
    return name ? name : FORMAT(code, "(1.0 / float(%d))", *size);
}
