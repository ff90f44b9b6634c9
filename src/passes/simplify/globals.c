/* Every element starts with fresh globals. A fragment may compute several elements, and a driver
 * initialises globals once a fragment at best, so the entry sets them itself. A global that nothing
 * writes is a constant. */
#include "passes/simplify/simplify.h"

static Expr *start_of(Module *module, const Var *global)
{
    return global->initialiser ? global->initialiser : fk_zero(module, global->type, global->at);
}

/* The entry, the block that `main` calls once before it, or a process that the entry repeats. */
static const Function *root_of(const Module *module, const Var *global)
{
    const Function *owner = global->owner;
    return owner && (owner == module->block || owner->is_repeated) ? owner : module->entry;
}

static bool start_globals(Module *module, Function *root, bool runs_once)
{
    StmtList resets = {0};
    FOR_EACH (Var, global, module->globals) {
        if (global->storage != VAR_GLOBAL || global->value || global->is_private ||
            root_of(module, global) != root)
            continue;
        bool is_cheap_to_spell = global->initialiser || !global->type->has_array;
        if (global->writes == 0 && is_cheap_to_spell) {
            const Expr *start = start_of(module, global);
            global->value = fk_value_of(start);
            global->is_size = fk_is_size(start);
            global->read_only = true;
            global->initialiser = NULL;
        } else if (runs_once && !global->type->has_array) {
            global->initialiser = start_of(module, global);
        } else if (global->initialiser) {
            fk_append(&resets, fk_set(module, global, global->initialiser));
            global->initialiser = NULL;
        } else if (global->type->has_array) {
            fk_append_needed_zeroing(module, &resets, global, root->body);
        } else {
            fk_append_zeroing(module, &resets, fk_var_ref(module, global, global->at));
        }
    }
    root->body = fk_join(resets.first, root->body);
    return resets.first != NULL;
}

bool fk_pass_globals(Module *module, Function *main)
{
    (void)main;
    bool has_changed = module->block && start_globals(module, module->block, true);
    FOR_EACH (Function, function, module->functions)
        has_changed |= function->is_repeated && start_globals(module, function, false);
    return start_globals(module, module->entry, module->lanes == 1) || has_changed;
}
