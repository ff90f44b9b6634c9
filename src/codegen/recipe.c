#include "codegen/recipe.h"

typedef struct MadeRoutine {
    struct MadeRoutine *next;
    const Recipe *recipe;
    Function *function;
} MadeRoutine;

const char *fk_recipe_name(Job *job, const Recipe *recipe, const KernelInput *input)
{
    if (!input)
        return recipe->prefix;
    const char *name = input->name->text;
    if (recipe->flags & CAPITALISES && *name >= 'a' && *name <= 'z')
        return fk_format_string(job, "%s%c%s%s", recipe->prefix, *name - 'a' + 'A', name + 1,
                                recipe->suffix);
    return fk_format_string(job, "%s%s%s", recipe->prefix, name, recipe->suffix);
}

static Function *make(Kernel *kernel, const Recipe *recipe, KernelInput *input, const Call *call)
{
    const char *name = fk_recipe_name(kernel->job, recipe, input);
    Code code = fk_begin_function(kernel->module, name);
    fk_shape shape = input ? input->binding->spec.shape : (fk_shape){0};
    recipe->write(&code, &(RoutineOrder){kernel, input, shape, call, recipe->option});

    Function *function = code.function;
    if (recipe->label)
        function->label = fk_name(kernel->module->names,
                                  fk_format_string(kernel->job, "%s%s", name, recipe->label));
    if (input && recipe->flags & CAN_FAULT)
        function->reads_input = input->binding;
    function->is_the_references = recipe->flags & (REFERENCE | TEXEL_LEVEL);
    return function;
}

Function *fk_routine_of(Kernel *kernel, const Recipe *recipe, KernelInput *input, const Call *call)
{
    MadeRoutine **list = input ? &input->routines : &kernel->routines;
    FOR_EACH (const MadeRoutine, made, *list) {
        if (made->recipe == recipe)
            return made->function;
    }
    kernel->style.calls_reference |= (recipe->flags & (REFERENCE | TEXEL_LEVEL)) != 0;
    if (recipe->flags & TEXEL_LEVEL)
        fk_note_texel_level(kernel);
    Function *function = make(kernel, recipe, input, call);
    MadeRoutine *made = NEW(kernel->job, MadeRoutine);
    *made = (MadeRoutine){*list, recipe, function};
    *list = made;
    return function;
}
