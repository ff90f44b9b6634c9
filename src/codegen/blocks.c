/* Block kernels (link/block.h), made to look like kernels that compute one element, so that others
 * fuse with them as with any. */
#include "codegen/parts.h"

static bool fills_fragments(const Kernel *kernel)
{
    const LeadOutput *output = &kernel->linker->last->output;
    return fk_are_plain(kernel->linker) && !output->grid.is_flat &&
           output->grid.quad_axis == kernel->entry.block.axis &&
           output->grid.layers == kernel->entry.block.rows &&
           fk_shape_equal(kernel->output.spec.shape, output->spec.shape);
}

static Expr *rounded_down(Code *code, Expr *index, int multiple)
{
    return fk_scaled(code, fk_quotient(code, index, multiple), multiple, 0);
}

/* Computes the block around an element, and keeps that one of it. */
static void pick_from_block(Code *code, const Kernel *kernel)
{
    BlockShape shape = kernel->entry.block;
    int rank = kernel->output.spec.shape.rank, row_axis = rank - 2;
    Expr *given = fk_array_param(code, VAR_IN, rank, "idx");
    given->var->extents = kernel->output.spec.shape.dims;
    Indices element = fk_items(code, given), start = element;
    start.axes[shape.axis] = rounded_down(code, element.axes[shape.axis], QUAD);
    if (shape.rows > 1)
        start.axes[row_axis] = rounded_down(code, element.axes[row_axis], shape.rows);

    Expr *first = fk_local_array(code, TYPE_INT, rank, "first");
    fk_set_items(code, first, &start);
    Expr *block = fk_local_array(code, TYPE_VEC4, shape.rows, "block");
    DO(CALL(kernel->entry.function, ((Expr *[]){first, block})));

    /* By selects, since ES 1.00 has no free indexing. */
    Expr *quad = ITEM(block, 0);
    for (int row = 1; row < shape.rows; row++) {
        Expr *own_row = OP(element.axes[row_axis], MINUS, ITEM(first, row_axis));
        quad = SELECT(OP(own_row, EQUAL, INT(row)), ITEM(block, row), quad);
    }
    RETURN(ROUTINE("fk_lane", quad, OP(element.axes[shape.axis], MINUS, ITEM(first, shape.axis))));
}

Function *fk_entry_for_block(const Kernel *kernel, Expr **taken)
{
    Module *module = kernel->module;
    Code body = fk_begin_function(module, "fk_take"), *code = &body;
    if (!module->block && fills_fragments(kernel)) {
        module->block = kernel->entry.function;
        *taken = fk_private_global(code, TYPE_FLOAT, "block_element");
        RETURN(*taken);
    } else {
        pick_from_block(code, kernel);
        code->function->is_trusted = false; /* The prover has to follow it into the block. */
    }
    code->function->at = kernel->entry.function->at;
    return code->function;
}
