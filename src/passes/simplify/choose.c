/* Choosing which functions to inline. The entry's turn comes only after guarding, since inlining
 * hides the extents of its indices. */
#include "passes/simplify/simplify.h"

/* A compact shader inlines such a function, which then works on the caller's array. */
static bool copies_large_array(Module *module, const Function *function)
{
    bool copies = false;
    for (int i = 0; !function->is_trusted && i < function->param_count; i++)
        copies |= fk_is_costly_to_pass(function->params[i]);
    module->could_be_compact |= copies;
    return copies;
}

static bool is_inlined(Module *module, const Function *function)
{
    if (function->must_inline || (copies_large_array(module, function) && module->is_compact))
        return true;
    /* Guarding has to find these calls. */
    if (function == module->entry ? fk_ends_loops(module) || fk_guards_kernel(module)
                                  : fk_has_guards(module) && function->reads_input)
        return false;
    if (module->passes == FK_PASSES_INLINE_ALL)
        return function->is_inline || !function->is_trusted;
    return function->is_inline && module->passes != FK_PASSES_MINIMAL;
}

bool fk_pass_choose(Module *module, Function *function)
{
    bool is_chosen =
        function != module->main && function != module->block && is_inlined(module, function);
    function->is_inline = is_chosen && function != module->entry;
    module->inlines_entry |= is_chosen && function == module->entry;
    return false;
}

bool fk_pass_inline_entry(Module *module, Function *main)
{
    module->entry->is_inline = true;
    module->calls = NULL;
    fk_pass_inline(module, main);
    fk_refold(module, main);
    return true;
}
