#include "codegen/calls.h"

void fk_set_input(Code *code, Calls *calls, Expr *place, Expr *value)
{
    size_t i = 0;
    while (i < calls->values.count && calls->values.items[i].place != place)
        i++;
    if (i == calls->values.count)
        PUSH(code->module->job, calls->values, ((LaneValues){.place = place}));
    for (int lane = calls->count; lane < MAX_LANES; lane++)
        calls->values.items[i].lanes[lane] = value;
    SET(place, value);
}

/* Those that it returns, or has parameters for. */
static int count_results(const Function *entry, const Calls *calls)
{
    return entry->result != TYPE_VOID ? 1 : entry->param_count - (calls->indices != NULL);
}

static void put_call(Code *code, const Calls *calls, Expr *const *results)
{
    Function *entry = code->module->entry;
    Expr **args = NEW_ARRAY(code->module->job, Expr *, entry->param_count);
    for (int i = 0, result = 0; i < entry->param_count; i++)
        args[i] = i == 0 && calls->indices ? calls->indices : results[result++];
    if (entry->result == TYPE_VOID)
        DO(CALL(entry, args));
    else
        SET(results[0], CALL(entry, args));
}

void fk_add_call(Code *code, Calls *calls, Expr *guard, Expr *const *results)
{
    size_t count = (size_t)count_results(code->module->entry, calls);
    for (size_t i = 0; i < count && calls->count == 0; i++)
        PUSH(code->module->job, calls->values, (LaneValues){0});
    for (size_t i = 0; i < count; i++)
        calls->values.items[calls->values.count - count + i].lanes[calls->count] = results[i];
    calls->guards[calls->count++] = guard;
    put_call(code, calls, results);
}

Function *fk_call_as_function(Module *module, const Calls *calls)
{
    Code body = fk_begin_function(module, module->entry->name->text), *code = &body;
    Expr **results = NEW_ARRAY(module->job, Expr *, calls->values.count);
    for (size_t i = 0, result = 0; i < calls->values.count; i++) {
        const LaneValues *values = &calls->values.items[i];
        Expr *place = values->place ? values->place : values->lanes[0];
        Expr *param = fk_param(code, values->place ? VAR_IN : VAR_OUT, place->type,
                               fk_root_var(place)->name->text);
        if (values->place)
            SET(place, param);
        else
            results[result++] = param;
    }
    put_call(code, calls, results);
    code->function->at = module->entry->at;
    code->function->is_trusted = false;
    return code->function;
}
