/* A discard that never happens, for a driver that would otherwise compile the shader twice: once
 * more for the blocks of fragments that it covers whole. That takes a third of the time to compile,
 * and saves a little on each texel, which only a large and light draw repays. A program for
 * any size has it always, so that it stays one. */
#include "codegen/code.h"
#include "layout/grid.h"
#include "link/linker.h"
#include "passes/fit/fit.h"

enum { MOST_LIGHT_TEXELS = 1 << 17 };

static int count_attachments(const Module *module)
{
    int count = 0;
    FOR_EACH (const Var, var, module->globals)
        count += var->storage == VAR_OUTPUT;
    return count;
}

bool fk_pass_compile_once(Module *module, Function *main)
{
    /* After a discard, Mesa may round an output of ES 1.00 to half precision. */
    if (!module->target->declares_outputs || !fk_has_quirk(module->traits, QUIRK_COMPILES_TWICE) ||
        !module->is_tried || count_attachments(module) != 1 || fk_may_discard(module->linker) ||
        (module->grid->texel_count > MOST_LIGHT_TEXELS && !module->uniform_sizes))
        return false;
    /* At the end, since Mesa gives each loop after a discard another way out. */
    Code *code = &(Code){.module = module, .end = &main->body};
    while (*code->end)
        code->end = &(*code->end)->next;
    fk_put_if(code, OP(fk_components(code, GLOBAL("gl_FragCoord"), 0, 1), LESS, FLOAT(0)),
              STMT_DISCARD, NULL);
    return true;
}
