/* Taking the work of one element out of `main`, as a function that stands alone.
 *
 * For each lane, `main` stores the indices and the values of A() and then calls the entry, under a
 * condition if the lane may be padding. What it stores becomes the function's parameters. The entry
 * and its helpers are inlined, and their globals become locals, so that each lane can have its own.
 * It is all done on copies, since only the result tells whether it is worth having. */
#include "passes/pipeline.h"
#include "passes/vectorise/vectorise.h"

enum { MAX_ELEMENT_NESTING = 24 };

typedef struct Extraction {
    Module *module;
    Element *element;
    const Expr *first_call;  /* with the assignment of its result, if it has one */
    VECTOR(Var *) outsiders; /* what the function writes, but does not declare */
} Extraction;

/* Reading main -------------------------------------------------------------------------------- */

static Expr *entry_call(const Module *module, const Stmt *stmt)
{
    Expr *expr = stmt->kind == STMT_EXPR ? stmt->expr : NULL;
    if (expr && expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN)
        expr = expr->args[1];
    return expr && expr->kind == EXPR_CALL && expr->function == module->entry ? expr : NULL;
}

/* Whether it has the same value wherever it is put. */
static bool is_steady(const Expr *expr)
{
    if (expr->kind == EXPR_VAR && !expr->var->value)
        return expr->var->storage < VAR_GLOBAL ? !expr->var->writes
                                               : !fk_is_mutable_global(expr->var);
    for (int i = 0; i < expr->count; i++) {
        if (!is_steady(expr->args[i]))
            return false;
    }
    return expr->kind != EXPR_CALL || expr->function->weight->stays_a_call;
}

static Slot *add_slot(Extraction *extraction, const Expr *place, Storage storage)
{
    Module *module = extraction->module;
    Element *element = extraction->element;
    Slot slot = {.param =
                     fk_var_new(module, fk_root_var(place)->name, place->type, storage, place->at),
                 .target = storage == VAR_IN ? place : NULL};
    PUSH(module->job, element->slots, slot);
    return &element->slots.items[element->slots.count - 1];
}

static bool take_store(Extraction *extraction, const Expr *store)
{
    Element *element = extraction->element;
    if (store->kind != EXPR_ASSIGN || store->op != TOKEN_ASSIGN || !is_steady(store->args[1]))
        return false;
    Slot *slot = NULL;
    for (size_t i = 0; i < element->slots.count; i++) {
        const Expr *target = element->slots.items[i].target;
        if (target && fk_are_alike(target, store->args[0]))
            slot = &element->slots.items[i];
    }
    if (!slot && element->lanes > 0)
        return false;
    slot = slot ? slot : add_slot(extraction, store->args[0], VAR_IN);
    for (int lane = element->lanes; lane < MAX_LANES; lane++)
        slot->lanes[lane] = store->args[1];
    return true;
}

/* The results' slots are the last, in the order of the call. */
static void take_call(Extraction *extraction, const Stmt *stmt, const Expr *call, Expr *guard)
{
    Element *element = extraction->element;
    Expr *const *results = stmt->expr->args;
    int count = stmt->expr == call ? call->count : 1;
    if (stmt->expr == call && count > 0 && !fk_writes_argument(call, 0)) {
        results++;
        count--;
    }
    for (int i = 0; i < count && element->lanes == 0; i++)
        add_slot(extraction, results[i], VAR_OUT);
    for (int i = 0; i < count; i++)
        element->slots.items[element->slots.count - (size_t)(count - i)].lanes[element->lanes] =
            results[i];
    if (element->lanes == 0)
        extraction->first_call = stmt->expr;
    element->guards[element->lanes++] = guard;
}

static bool take_stmt(Extraction *extraction, Stmt *stmt, Expr *guard)
{
    Element *element = extraction->element;
    const Expr *call = entry_call(extraction->module, stmt);
    if (call) {
        take_call(extraction, stmt, call, guard);
        return true;
    }
    if (stmt->kind == STMT_DECLARE) {
        PUSH(extraction->module->job, element->declarations, stmt);
        return !stmt->expr || is_steady(stmt->expr);
    }
    if (stmt->kind == STMT_EXPR)
        return take_store(extraction, stmt->expr);
    if (stmt->kind != STMT_IF || guard || stmt->otherwise || !is_steady(stmt->expr))
        return false;
    FOR_EACH (Stmt, inner, stmt->body) {
        if (element->lanes == extraction->module->lanes ||
            !take_stmt(extraction, inner, stmt->expr))
            return false;
    }
    return true;
}

/* The list that calls the entry for the first lane, which is never padding. */
static Stmt **find_lanes(const Module *module, Stmt **list)
{
    FOR_EACH (Stmt, stmt, *list) {
        Stmt **inner = stmt->kind == STMT_IF ? find_lanes(module, &stmt->body) : NULL;
        if (inner || entry_call(module, stmt))
            return inner ? inner : list;
    }
    return NULL;
}

static bool take_lanes(Extraction *extraction)
{
    const Module *module = extraction->module;
    Element *element = extraction->element;
    element->start = find_lanes(module, &module->main->body);
    if (!element->start || module->lanes > MAX_LANES)
        return false;
    for (element->rest = *element->start; element->lanes < module->lanes;
         element->rest = element->rest->next) {
        if (!element->rest || !take_stmt(extraction, element->rest, NULL))
            return false;
    }
    return true;
}

/* Making the function ------------------------------------------------------------------------- */

static Function *make_function(const Extraction *extraction)
{
    Module *module = extraction->module;
    const Element *element = extraction->element;
    Function *function = NEW(module->job, Function);
    *function = (Function){.name = module->entry->name,
                           .result = TYPE_VOID,
                           .at = module->entry->at,
                           .params = NEW_ARRAY(module->job, Var *, element->slots.count)};
    StmtList body = {0};
    Expr *call = fk_clone_expr(module, extraction->first_call);
    for (size_t i = 0; i < element->slots.count; i++) {
        const Slot *slot = &element->slots.items[i];
        Expr *param = fk_var_ref(module, slot->param, slot->param->at);
        function->params[function->param_count++] = slot->param;
        if (slot->target)
            fk_append_expr(module, &body,
                           fk_assign(module, fk_clone_expr(module, slot->target), param));
        else if (call->kind == EXPR_ASSIGN)
            call->args[0] = param;
        else
            call->args[(size_t)call->count - (element->slots.count - i)] = param;
    }
    fk_append_expr(module, &body, call);
    function->body = body.first;
    return function;
}

static void inline_all(Module *module, Function *function)
{
    FOR_EACH (Function, callee, module->functions)
        callee->is_inline = !callee->weight->stays_a_call;
    do
        fk_survey(module, function);
    while ((function->features & HAS_INLINE_CALL) && fk_pass_inline(module, function));
    FOR_EACH (Function, callee, module->functions)
        callee->is_inline = false;
}

static void note_outsider(Extraction *extraction, Var *var)
{
    Module *module = extraction->module;
    if (var->substitute)
        return;
    Var *local = fk_var_new(module, var->name, var->type, VAR_LOCAL, var->at);
    var->substitute = fk_var_ref(module, local, var->at);
    PUSH(module->job, extraction->outsiders, var);
}

static void note_written_global(Var *var, const Expr *writer, void *extraction)
{
    (void)writer;
    if (var && var->storage == VAR_GLOBAL)
        note_outsider(extraction, var);
}

/* The entry starts by setting each global that has no initialiser. */
static void localise(Extraction *extraction, Function *function)
{
    Module *module = extraction->module;
    const Element *element = extraction->element;
    for (size_t i = 0; i < element->slots.count; i++) {
        if (element->slots.items[i].target)
            note_outsider(extraction, fk_root_var(element->slots.items[i].target));
    }
    fk_visit_stmt_writes(function->body, note_written_global, extraction);

    Stmt *copy = fk_clone_stmts(module, function->body);
    StmtList body = {0};
    for (size_t i = 0; i < extraction->outsiders.count; i++) {
        Var *var = extraction->outsiders.items[i];
        Expr *start = var->initialiser ? fk_clone_expr(module, var->initialiser) : NULL;
        fk_append(&body, fk_declare(module, var->substitute->var, start));
        var->substitute = NULL;
    }
    fk_append_all(&body, copy);
    function->body = body.first;
}

static void remove_continues(Stmt *stmt, StmtList *out, void *module)
{
    if (stmt->kind == STMT_LOOP && !stmt->runs_once)
        fk_remove_continues(module, stmt);
    fk_append(out, stmt);
}

bool fk_extract_element(Module *module, Element *element)
{
    const Weight *entry = module->entry->weight;
    Extraction extraction = {.module = module, .element = element};
    if (entry->is_unfit || entry->nesting > MAX_ELEMENT_NESTING || !take_lanes(&extraction))
        return false;

    Function *function = element->function = make_function(&extraction);
    inline_all(module, function);
    function->body = fk_rewrite_stmts(function->body, remove_continues, module);
    /* A jump that has needed a loop of its own would draw on the driver's budget. */
    if (fk_weigh(module, function->body).wrappers > entry->wrappers)
        return false;
    localise(&extraction, function);
    fk_survey(module, function);
    fk_pass_fold(module, function);
    return true;
}
