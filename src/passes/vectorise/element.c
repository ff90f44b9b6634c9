/* Making the work of one element a function that stands alone.
 *
 * The entry and its helpers are inlined, and their globals become locals, so that each lane can
 * have its own. It is all done on copies, since only the result tells whether it pays. */
#include "codegen/calls.h"
#include "passes/simplify/simplify.h"
#include "passes/vectorise/vectorise.h"

enum { MAX_ELEMENT_NESTING = 24 };

typedef struct Extraction {
    Module *module;
    VECTOR(Var *) outsiders; /* what the function writes, but does not declare */
} Extraction;

static void inline_all(Module *module, Function *function)
{
    FOR_EACH (Function, callee, module->functions)
        callee->is_inline = !callee->weight->stays_a_call;
    while (fk_holds(module, function, HAS_INLINE_CALL) && fk_pass_inline(module, function))
        fk_mark_stale(module, function, SURVEY);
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

/* A user's main is the only lane, and what it writes is its result. */
static void note_written_global(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Extraction *extraction = context;
    if (var && var->storage == VAR_GLOBAL && var != extraction->module->calls->fragment)
        note_outsider(extraction, var);
}

/* The entry starts by setting each global that has no initialiser. */
static void localise(Module *module, Function *function)
{
    const Calls *calls = module->calls;
    Extraction extraction = {.module = module};
    for (size_t i = 0; i < calls->values.count && calls->values.items[i].place; i++)
        note_outsider(&extraction, fk_root_var(calls->values.items[i].place));
    fk_visit_stmt_writes(function->body, note_written_global, &extraction);

    Stmt *copy = fk_clone_stmts(module, function->body);
    StmtList body = {0};
    for (size_t i = 0; i < extraction.outsiders.count; i++) {
        Var *var = extraction.outsiders.items[i];
        Expr *start = var->initialiser ? fk_clone_expr(module, var->initialiser) : NULL;
        fk_append(&body, fk_declare(module, var->substitute->var, start));
        var->substitute = NULL;
    }
    function->body = fk_join(body.first, copy);
}

static void remove_continues(Stmt *stmt, StmtList *out, void *module)
{
    if (stmt->kind == STMT_LOOP && !stmt->runs_once)
        fk_remove_continues(module, stmt);
    fk_append(out, stmt);
}

Function *fk_extract_element(Module *module)
{
    const Weight *entry = module->entry->weight;
    if (entry->is_unfit || entry->nesting > MAX_ELEMENT_NESTING)
        return NULL;

    Function *function = fk_call_as_function(module, module->calls);
    inline_all(module, function);
    function->body = fk_rewrite_stmts(function->body, remove_continues, module);
    /* A jump that has needed a loop of its own would draw on the driver's budget. */
    if (fk_weigh(module, function->body).wrappers > entry->wrappers)
        return NULL;
    localise(module, function);
    fk_refold(module, function);
    return function;
}
