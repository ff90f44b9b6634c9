/* Block kernels, the form of the tuned operators. Instead of process, such a kernel defines
 *
 *     void fk_block(int idx[RANK], out vec4 block[LAYERS])
 *
 * which computes all the elements of a fragment, from the one at `idx` on: a quad for each layer of
 * the output. main calls it once. To the rest of the linker it is a kernel whose process takes one
 * of those elements, so that other kernels are fused after it as after any stage.
 *
 * Globals start afresh for each element, not for the block, which must set any that it writes. */
#include "link/linker.h"

static void check_block(Linker *linker, const Function *block)
{
    const fk_spec *output = fk_output_spec(linker, block->at);
    const Var *quads = block->param_count == 2 ? block->params[1] : NULL;
    if (!quads || !fk_takes_indices(block) ||
        block->params[0]->type->length != output->shape.rank || quads->storage != VAR_OUT ||
        quads->type->base != BASE_ARRAY || quads->type->element != fk_vector_type(BASE_FLOAT, QUAD))
        fk_fail(linker->job, FK_ERROR_TYPE, block->at,
                "fk_block takes 'int idx[RANK]' and an 'out' array of vec4");
    block->params[0]->extents = output->shape.dims;
}

Function *fk_find_block(Linker *linker)
{
    for (size_t i = 0; i < linker->front.kernel_functions.count; i++) {
        Function *function = linker->front.kernel_functions.items[i];
        if (function->routine->defined && strcmp(function->name->text, "fk_block") == 0)
            linker->block = function;
    }
    if (!linker->block)
        return NULL;
    check_block(linker, linker->block);
    linker->block->label = fk_name(linker->module->names, "compute_block");

    Text text = {.job = linker->job};
    fk_put(&text, "float fk_take() { return fk_block_element; }");
    Function *entry = fk_define(linker->root, &text, "fk_take");
    fk_parse_body(entry);
    return entry;
}

const Linker *fk_block_stage(const Linker *root)
{
    const Linker *found = NULL;
    const Grid *grid = &root->output_grid;
    for (size_t i = 0; i < root->stages.count; i++) {
        const Linker *stage = root->stages.items[i];
        if (!stage->block)
            continue;
        if (found || grid->is_flat || grid->quad_axis < 0 ||
            !fk_shape_equal(stage->output.shape, root->output.shape) ||
            stage->block->params[1]->type->length != grid->layers)
            fk_fail(root->job, FK_ERROR_UNSUPPORTED, stage->block->at,
                    "the output does not lie in this kernel's blocks");
        found = stage;
    }
    return found;
}
