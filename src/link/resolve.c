/* Resolving names across the kernel, the libraries and the providers.
 *
 * A library's declarations are parsed when their name is first needed, so a routine brings along
 * just the structs and constants that it uses. User code sees everything, and the function of the
 * highest precedence wins. Our own routines see only each other. */
#include "link/parts.h"

typedef enum LoadState { UNLOADED, LOADING, LOADED } LoadState;

/* A library in one generation. */
typedef struct Instance {
    Unit unit;
    uint8_t *states; /* of each declaration */
} Instance;

static Instance *instance_of(Kernel *kernel, const Library *library)
{
    Instance **slot = &kernel->scope.instances.items[library->number];
    if (!*slot) {
        Instance *instance = NEW(kernel->job, Instance);
        instance->unit =
            (Unit){&kernel->scope.front, library->is_built_in ? UNIT_BUILT_IN : UNIT_LIBRARY,
                   library->precedence, library->tokens};
        instance->states = NEW_ARRAY(kernel->job, uint8_t, library->declarations.count);
        *slot = instance;
    }
    return *slot;
}

static Unit *load(Kernel *kernel, const Declaration *declaration, Location needed_at)
{
    Instance *instance = instance_of(kernel, declaration->library);
    uint8_t *state = &instance->states[declaration->number];
    if (*state == LOADING && !fk_find_global(&instance->unit, declaration->name))
        fk_fail(kernel->job, FK_ERROR_LINK, needed_at, "the declaration of '%s' depends on itself",
                declaration->name->text);
    if (*state == UNLOADED) {
        *state = LOADING;
        fk_parse_declaration(&instance->unit, declaration->first);
        if (declaration->role)
            fk_find_global(&instance->unit, declaration->name)->function->role = declaration->role;
        *state = LOADED;
    }
    return &instance->unit;
}

/* What the `process` of a primitive ranges over lies in no texture, so it has only a shape. */
static const fk_spec *output_for_providers(Kernel *kernel, Location at)
{
    if (kernel->output.is_pending)
        return NULL;
    if (!kernel->form.primitive)
        return fk_output_spec(kernel, at);
    fk_spec *spec = NEW(kernel->job, fk_spec);
    spec->shape = fk_process_shape(kernel, at);
    return spec;
}

static void ask_provider(Kernel *kernel, const Provider *provider, const Name *name, Location at)
{
    Job *job = kernel->job;
    fk_request request = {.name = name->text,
                          .inputs = kernel->bindings,
                          .input_count = kernel->input_count,
                          .output = output_for_providers(kernel, at),
                          .target = kernel->module->target->id};
    Text text = {.job = job};
    bool succeeded = provider->provide(&request, &text, provider->user);
    if (text.failed)
        fk_escape(job);
    if (!succeeded)
        fk_fail(job, FK_ERROR_LINK, at, "%s cannot provide '%s': %s", provider->name, name->text,
                text.size ? fk_text_string(&text) : "it gives no reason");
    if (!text.size)
        return;
    kernel->linker->findings->reads_shapes = true;

    const char *title = fk_format_string(job, "%s(%s)", provider->name, name->text);
    Library *library = NEW(job, Library);
    library->number = (int)kernel->scope.instances.count;
    library->precedence = provider->precedence;
    library->tokens = fk_preprocess_source(job, kernel->module->names,
                                           fk_source_add(job, title, text.bytes, text.size, NULL),
                                           &(PreprocessOptions){0});
    fk_index_library(job, library, &kernel->scope.provided);
    PUSH(job, kernel->scope.instances, NULL);
}

static bool has_provided(const Kernel *kernel, const Provider *provider, const Name *name)
{
    FOR_EACH (const Declaration, declaration, fk_map_get(&kernel->scope.provided, name)) {
        if (declaration->library->precedence == provider->precedence)
            return true;
    }
    return false;
}

static void ask_providers(Kernel *kernel, const Name *name, Location at)
{
    if (!kernel->linker->registry->providers.count || kernel->given.source.built_ins_only ||
        fk_map_get(&kernel->scope.asked, name))
        return;
    /* The request needs the output's shape, and working that out may ask for names itself. */
    output_for_providers(kernel, at);
    if (fk_map_get(&kernel->scope.asked, name))
        return;
    fk_map_set(kernel->job, &kernel->scope.asked, name, kernel);
    for (size_t i = 0; i < kernel->linker->registry->providers.count; i++) {
        const Provider *provider = &kernel->linker->registry->providers.items[i];
        if (!has_provided(kernel, provider, name))
            ask_provider(kernel, provider, name, at);
    }
}

/* Variables and types */

typedef enum Among { AMONG_OWN, AMONG_USERS, AMONG_BUILT_INS } Among;

static bool is_among(const Unit *unit, const Library *library, Among among)
{
    if (among == AMONG_OWN)
        return library->tokens.tokens == unit->tokens.tokens;
    if (library->is_built_in)
        return among == AMONG_BUILT_INS;
    return among == AMONG_USERS && !fk_kernel_of(unit)->given.source.built_ins_only;
}

static const Symbol *find_in_libraries(Unit *unit, const Name *name, Among among, Location at)
{
    Kernel *kernel = fk_kernel_of(unit);
    const NameMap *const maps[] = {&kernel->linker->registry->declarations,
                                   &kernel->scope.provided};
    const Declaration *best = NULL;
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        FOR_EACH (const Declaration, declaration, fk_map_get(maps[i], name)) {
            if (declaration->is_function || !is_among(unit, declaration->library, among))
                continue;
            /* Loading them all finds a name that one library declares twice. */
            if (among == AMONG_OWN || (best && best->library == declaration->library))
                load(kernel, declaration, at);
            if (!best || declaration->library->precedence > best->library->precedence)
                best = declaration;
        }
    }
    return best ? fk_find_global(load(kernel, best, at), name) : NULL;
}

static const Symbol *find_for_user(Unit *unit, const Name *name, bool only_types, Location at)
{
    Kernel *kernel = fk_kernel_of(unit);
    const Symbol *symbol = NULL;
    if (unit->kind == UNIT_LIBRARY)
        symbol = find_in_libraries(unit, name, AMONG_OWN, at);
    if (!symbol && only_types && fk_find_input(kernel, name))
        return NULL;
    if (!symbol && !only_types)
        symbol = fk_find_input_or_parameter(kernel, name);
    if (!symbol)
        symbol = find_in_libraries(unit, name, AMONG_USERS, at);
    if (!symbol && unit->kind == UNIT_LIBRARY)
        symbol = fk_find_global(&kernel->scope.unit, name);
    if (symbol || fk_is_hidden(name))
        return symbol;
    if (!only_types)
        symbol = fk_find_supplied(unit, name, at);
    if (!symbol)
        symbol = find_in_libraries(unit, name, AMONG_BUILT_INS, at);
    if (!symbol && kernel->linker->registry->providers.count) {
        ask_providers(kernel, name, at);
        symbol = find_in_libraries(unit, name, AMONG_USERS, at);
    }
    return symbol;
}

static const Symbol *find(Unit *unit, const Name *name, bool only_types, Location at)
{
    if (unit->kind != UNIT_BUILT_IN)
        return find_for_user(unit, name, only_types, at);
    const Symbol *symbol = find_in_libraries(unit, name, AMONG_BUILT_INS, at);
    return symbol || only_types ? symbol : fk_find_supplied(unit, name, at);
}

/* Functions */

static void load_functions(Kernel *kernel, const NameMap *map, const Call *call, bool built_in)
{
    FOR_EACH (const Declaration, declaration, fk_map_get(map, call->name)) {
        if (declaration->is_function && declaration->library->is_built_in == built_in)
            load(kernel, declaration, call->at);
    }
}

static bool outranks(const Routine *a, const Routine *b)
{
    if (a->defined != b->defined)
        return a->defined;
    return a->unit->precedence > b->unit->precedence;
}

/* The best of the functions so far declared by units whose kind lies in a range. */
static Function *best_declared(const Kernel *kernel, const Call *call, UnitKind lowest,
                               UnitKind highest)
{
    Function *best = NULL;
    FOR_EACH (const Symbol, symbol, fk_map_get(&kernel->scope.front.globals, call->name)) {
        if (symbol->kind != SYMBOL_FUNCTION)
            continue;
        Function *function = symbol->function;
        UnitKind kind = function->routine->unit->kind;
        if (kind >= lowest && kind <= highest &&
            fk_takes_arguments(function, call->args, call->count) &&
            (!best || outranks(function->routine, best->routine)))
            best = function;
    }
    return best;
}

static Function *find_user_function(Kernel *kernel, const Call *call, UnitKind highest)
{
    ask_providers(kernel, call->name, call->at);
    if (!kernel->given.source.built_ins_only)
        load_functions(kernel, &kernel->linker->registry->declarations, call, false);
    load_functions(kernel, &kernel->scope.provided, call, false);
    return best_declared(kernel, call, UNIT_LIBRARY, highest);
}

Function *fk_find_users_function(Kernel *kernel, const Call *call)
{
    return find_user_function(kernel, call, UNIT_KERNEL);
}

/* It gets a record like a library's, since the kernel may yet define its own version. */
static Function *find_supplied_function(const Unit *caller, const Call *call)
{
    Kernel *kernel = fk_kernel_of(caller);
    Function *function = kernel->linker->supplier->find(caller, call);
    if (function && !function->routine) {
        function->routine = NEW(kernel->job, Routine);
        *function->routine = (Routine){&kernel->scope.own, .defined = true};
    }
    return function;
}

/* Of the built-in routines that a kernel sees, imod and random have nothing to do with tensors. */
static bool is_references(const Name *name)
{
    return !fk_is_hidden(name) && strcmp(name->text, "imod") != 0 &&
           strcmp(name->text, "random") != 0;
}

static Function *find_built_in_function(Unit *caller, const Call *call)
{
    Kernel *kernel = fk_kernel_of(caller);
    if (!fk_map_get(&kernel->linker->registry->declarations, call->name))
        return find_supplied_function(caller, call);
    kernel->style.calls_reference |= caller->kind != UNIT_BUILT_IN && is_references(call->name);
    /* Hidden routines depend on no tensor, and some share globals, so stages share them. */
    if (fk_is_hidden(call->name))
        kernel = kernel->linker->last;
    load_functions(kernel, &kernel->linker->registry->declarations, call, true);
    Function *function = best_declared(kernel, call, UNIT_BUILT_IN, UNIT_BUILT_IN);
    return function ? function : find_supplied_function(caller, call);
}

static Function *find_function(Unit *unit, const Call *call)
{
    Kernel *kernel = fk_kernel_of(unit);
    if (unit->kind == UNIT_BUILT_IN)
        return call->name->builtin ? NULL : find_built_in_function(unit, call);

    Function *function = fk_find_users_function(kernel, call);
    if (function)
        return function;
    /* Expecting, and reading by quads, are for the operators' own kernels, and no part of the
     * kernel language. */
    if (fk_is_hidden(call->name) && strncmp(call->name->text, "fk_expect_", 10) == 0)
        return find_built_in_function(unit, call);
    if (fk_is_hidden(call->name))
        return strncmp(call->name->text, "fk_quad", 7) == 0 ? find_supplied_function(unit, call)
                                                            : NULL;
    if (fk_builtin_is_derivative(call->name->builtin))
        fk_note_pixels(kernel);
    if (fk_find_input(kernel, call->name))
        return find_supplied_function(unit, call);
    return call->name->builtin ? NULL : find_built_in_function(unit, call);
}

const Resolver fk_resolver = {find, find_function, fk_bind_declared, fk_note_use, fk_reject_name};

Function *fk_winner(Function *function)
{
    Routine *routine = function->routine;
    Kernel *kernel = fk_kernel_of(routine->unit);
    bool is_final = routine->defined && (routine->unit->kind == UNIT_KERNEL ||
                                         !fk_map_get(&kernel->scope.front.globals, function->name));
    if (routine->winner || is_final)
        return is_final ? function : routine->winner;

    Expr **args = NEW_ARRAY(kernel->job, Expr *, function->param_count);
    for (int i = 0; i < function->param_count; i++)
        args[i] = fk_var_ref(kernel->module, function->params[i], function->at);
    Call call = {function->name, args, function->param_count, function->at};
    Function *winner = fk_find_users_function(kernel, &call);
    if (!winner || !winner->routine->defined)
        winner = routine->defined          ? function
                 : fk_is_hidden(call.name) ? NULL
                                           : find_built_in_function(routine->unit, &call);
    return routine->winner = winner;
}

Function *fk_user_accessor(KernelInput *input)
{
    Kernel *kernel = input->kernel;
    if (input->accessor_sought || input->stage)
        return input->accessor;
    input->accessor_sought = true;
    Expr *indices[FK_MAX_RANK];
    int rank = input->binding->spec.shape.rank;
    for (int i = 0; i < rank; i++)
        indices[i] = i ? indices[0] : fk_int(kernel->module, 0, NULL);
    Function *accessor =
        find_user_function(kernel, &(Call){input->name, indices, rank, NULL}, UNIT_LIBRARY);
    if (accessor && accessor->result != TYPE_FLOAT && accessor->result != TYPE_INT)
        fk_fail(kernel->job, FK_ERROR_TYPE, accessor->at, "an accessor must return float or int");
    input->is_indexed |= accessor != NULL;
    return input->accessor = accessor;
}

Expr *fk_link_call(Module *module, const char *name, Expr *const *args, int count, Location at)
{
    Call call = {fk_name(module->names, name), args, count, at};
    Function *function = find_built_in_function(&module->linker->last->scope.own, &call);
    return function ? fk_call(module, function, args, at) : NULL;
}

static const Symbol *find_own(Module *module, const char *name)
{
    return find(&module->linker->last->scope.own, fk_name(module->names, name), false, NULL);
}

Var *fk_link_global(Module *module, const char *name)
{
    return find_own(module, name)->var;
}

const Type *fk_link_type(Module *module, const char *name)
{
    return find_own(module, name)->type;
}
