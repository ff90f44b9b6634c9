/* Which recipe, and which input, the name in a call stands for. */
#include "codegen/accessors.h"
#include "codegen/codegen.h"

static const Recipe *const books[] = {fk_accessor_recipes, fk_reference_recipes, fk_linear_recipes};

#define FOR_EACH_RECIPE(recipe)                           \
    for (size_t book = 0; book < COUNT_OF(books); book++) \
        for (const Recipe *recipe = books[book]; recipe->prefix; recipe++)

typedef struct RecipeMatch {
    const Recipe *recipe;
    KernelInput *input;
} RecipeMatch;

static bool fits(const Recipe *recipe, const Call *call)
{
    const Type *first = call->count ? call->args[0]->type : TYPE_VOID;
    switch (recipe->form) {
    case INDEX_ARRAY: return first->base == BASE_ARRAY;
    case NO_INDICES: return !call->count;
    case COORDINATES: return fk_is_vector(first);
    default: return true;
    }
}

/* Whether what follows the prefix is the recipe's for this input. */
static bool names_input(const Recipe *recipe, const KernelInput *input, const char *rest)
{
    const char *own = input->name->text;
    bool capitalises = recipe->flags & CAPITALISES && *own >= 'a' && *own <= 'z';
    return *rest == (capitalises ? *own - 'a' + 'A' : *own) &&
           strncmp(rest + 1, own + 1, input->name->length - 1) == 0 &&
           strcmp(rest + input->name->length, recipe->suffix) == 0;
}

static const Recipe *match_output_routine(const Call *call)
{
    const char *name = call->name->text;
    FOR_EACH_RECIPE (recipe) {
        if (!recipe->suffix && *name == *recipe->prefix && strcmp(name, recipe->prefix) == 0 &&
            fits(recipe, call))
            return recipe;
    }
    return NULL;
}

static RecipeMatch match_input_routine(const Kernel *kernel, const Call *call)
{
    const char *name = call->name->text;
    RecipeMatch match = {0};
    FOR_EACH_RECIPE (recipe) {
        if (!recipe->suffix || (*recipe->prefix && *recipe->prefix != *name) || !fits(recipe, call))
            continue;
        size_t length = strlen(recipe->prefix);
        if (strncmp(name, recipe->prefix, length) != 0)
            continue;
        for (KernelInput *input = kernel->inputs; input < kernel->inputs + kernel->input_count;
             input++) {
            if (!names_input(recipe, input, name + length))
                continue;
            if (match.recipe && match.input != input)
                fk_fail(kernel->job, FK_ERROR_LINK, call->at,
                        "'%s' is ambiguous: it may belong to input '%s' or to input '%s'", name,
                        match.input->name->text, input->name->text);
            if (!match.recipe)
                match = (RecipeMatch){recipe, input};
        }
    }
    return match;
}

/* An input's own name goes before all else. Our libraries see no input. */
static RecipeMatch match_routine(const Kernel *kernel, const Call *call, bool is_ours)
{
    KernelInput *named = fk_find_input(kernel, call->name);
    if (named && !is_ours) {
        const Recipe *recipe = fk_accessor_recipes;
        while (!fits(recipe, call))
            recipe++;
        return (RecipeMatch){recipe, named};
    }
    const Recipe *recipe = named ? NULL : match_output_routine(call);
    return recipe || is_ours ? (RecipeMatch){recipe, NULL} : match_input_routine(kernel, call);
}

static _Noreturn void fail_arguments(const Kernel *kernel, const Call *call,
                                     const Function *function, const KernelInput *input)
{
    Job *job = kernel->job;
    bool is_about_rank = true, has_floats = false;
    for (int i = 0; i < call->count; i++) {
        is_about_rank &= fk_without_array(call->args[i]->type) == TYPE_INT;
        has_floats |= call->args[i]->type->base == BASE_FLOAT;
    }
    fk_shape shape = input ? input->binding->spec.shape : fk_dims_shape(&kernel->outline.domain);
    fk_fail(job, is_about_rank ? FK_ERROR_SHAPE : FK_ERROR_TYPE, call->at,
            "%s does not match %s; %s has rank %d and shape %s%s", fk_spell_call(job, call),
            fk_function_text(job, function), input ? input->name->text : "the output", shape.rank,
            fk_shape_text(shape).text,
            has_floats && input && call->name == input->name
                ? fk_format_string(job, "; %s_linear takes floats", input->name->text)
                : "");
}

static int count_indices(const Call *call)
{
    bool is_packed = call->count == 1 && !fk_is_scalar(call->args[0]->type);
    return is_packed ? call->args[0]->type->scalars : call->count;
}

/* In a scalar kernel, an index too few is likelier a slip, unless A() would be a vector too. */
static unsigned variant_for(const Recipe *recipe, KernelInput *input, const Call *call)
{
    if (recipe->flags & INTERPOLATES)
        return fk_linear_variant(input, call);
    if (!(recipe->flags & READS_VECTORS))
        return 0;
    if (recipe->form == NO_INDICES)
        return fk_is_vector_input(input, call->at) ? GIVES_VECTOR : 0;
    fk_shape shape = input->binding->spec.shape;
    if (!fk_has_components(shape) || count_indices(call) != shape.rank - 1)
        return 0;
    bool is_whole = fk_is_vector_input(input, call->at) || input->kernel->outline.width > 1;
    return is_whole ? GIVES_VECTOR : 0;
}

static Function *find_routine(const Unit *caller, const Call *call)
{
    Kernel *kernel = fk_kernel_of(caller);
    bool is_ours = caller->kind == UNIT_BUILT_IN;
    RecipeMatch match = match_routine(kernel, call, is_ours);
    const Recipe *recipe = match.recipe;
    KernelInput *input = match.input;
    if (!recipe)
        return NULL;
    unsigned variant = input ? variant_for(recipe, input, call) : 0;
    /* An input may be named like a built-in function, which keeps all calls but reads. */
    if (input && call->name->builtin && call->count && !variant &&
        call->count != input->binding->spec.shape.rank && recipe->form != INDEX_ARRAY)
        return NULL;
    if (input && recipe->form != NO_INDICES && !(recipe->flags & READS_NOTHING))
        fk_note_indexed(input, recipe->flags & TEXEL_LEVEL, call->at);
    kernel->linker->findings->reads_shapes |= !is_ours && recipe->form != NO_INDICES;
    Function *function = fk_routine_of(kernel, recipe, input, call, variant);
    if (fk_takes_arguments(function, call->args, call->count))
        return function;
    if (call->name->builtin)
        return NULL;
    fail_arguments(kernel, call, function, input);
}

static void list_routines(const Kernel *kernel, NameVisitor *visit, void *user)
{
    FOR_EACH_RECIPE (recipe) {
        if (strncmp(recipe->prefix, "fk_", 3) == 0)
            continue;
        if (!recipe->suffix)
            visit(recipe->prefix, user);
        for (size_t i = 0; recipe->suffix && i < kernel->input_count; i++)
            visit(fk_recipe_name(kernel->job, recipe, &kernel->inputs[i]), user);
    }
}

const Supplier fk_supplier = {find_routine, list_routines};
