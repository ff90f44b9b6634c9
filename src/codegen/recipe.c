#include "codegen/recipe.h"

typedef struct MadeRoutine {
    struct MadeRoutine *next;
    const Recipe *recipe;
    unsigned variant;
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

/* What the indices of a read are checked against. */
static const fk_binding *with_shape(Job *job, const fk_binding *binding, fk_shape shape)
{
    if (shape.rank == binding->spec.shape.rank)
        return binding;
    fk_binding *points = memcpy(NEW(job, fk_binding), binding, sizeof *binding);
    points->spec.shape = shape;
    return points;
}

static Function *make(Kernel *kernel, const Recipe *recipe, KernelInput *input, const Call *call,
                      unsigned variant)
{
    const char *name = fk_recipe_name(kernel->job, recipe, input);
    Code code = fk_begin_function(kernel->module, name);
    fk_shape shape = input ? input->binding->spec.shape : (fk_shape){0};
    shape.rank -= (variant & GIVES_VECTOR) != 0;
    recipe->write(&code, &(RoutineOrder){kernel, input, shape, call, recipe->option, variant});

    Function *function = code.function;
    if (recipe->label)
        function->label = fk_name(kernel->module->names,
                                  fk_format_string(kernel->job, "%s%s", name, recipe->label));
    if (input && recipe->flags & CAN_FAULT)
        function->reads_input = with_shape(kernel->job, input->binding, shape);
    function->is_the_references = recipe->flags & (REFERENCE | TEXEL_LEVEL);
    return function;
}

Function *fk_routine_of(Kernel *kernel, const Recipe *recipe, KernelInput *input, const Call *call,
                        unsigned variant)
{
    MadeRoutine **list = input ? &input->routines : &kernel->routines;
    FOR_EACH (const MadeRoutine, made, *list) {
        if (made->recipe == recipe && made->variant == variant)
            return made->function;
    }
    kernel->style.calls_reference |= (recipe->flags & (REFERENCE | TEXEL_LEVEL)) != 0;
    if (recipe->flags & TEXEL_LEVEL)
        fk_note_texel_level(kernel);
    Function *function = make(kernel, recipe, input, call, variant);
    MadeRoutine *made = NEW(kernel->job, MadeRoutine);
    *made = (MadeRoutine){*list, recipe, variant, function};
    *list = made;
    return function;
}
