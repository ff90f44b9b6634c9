/* Fusion by linking: what A() gives is usually read from a texture, but it may as well be the
 * result of another kernel. Each stage is computed once for an element, however many read it. */
#include "codegen/parts.h"

typedef struct Fusion {
    const Linker *linker;
    Function **entries; /* of each kernel */
    Expr **values;      /* of each stage so far */
} Fusion;

static void set_fed_inputs(Code *code, const Fusion *fusion, const Kernel *kernel)
{
    for (size_t i = 0; i < kernel->input_count; i++) {
        const KernelInput *input = &kernel->inputs[i];
        if (input->stage && fk_is_reached(input->value))
            SET(VAR(input->value), fusion->values[input->stage->scope.front.stage]);
    }
}

static void put_stage(Code *code, const Fusion *fusion, int number, const Indices *element)
{
    const Kernel *stage = fusion->linker->kernels.items[number];
    fk_shape shape = stage->output.spec.shape, whole = fusion->linker->last->output.spec.shape;
    Indices own = fk_broadcast_indices(code, shape, whole, element);
    Expr *indices = NULL;
    if (fk_takes_indices(fusion->entries[number])) {
        indices = fk_local_array(code, TYPE_INT, fk_index_rank(shape), NAMED("idx%d", number));
        fk_set_items(code, indices, &own);
    }
    if (fk_is_reached(stage->element))
        fk_set_items(code, VAR(stage->element), &own);
    set_fed_inputs(code, fusion, stage);
    fusion->values[number] =
        fk_local(code, NAMED("value%d", number), CALL(fusion->entries[number], &indices));
}

static Function *fuse(const Fusion *fusion)
{
    const Linker *linker = fusion->linker;
    int stage_count = (int)linker->kernels.count - 1;
    Function *last = fusion->entries[stage_count];
    bool needs_indices = fk_takes_indices(last);
    for (int i = 0; i < stage_count; i++)
        needs_indices |= fk_takes_indices(fusion->entries[i]) ||
                         fk_is_reached(linker->kernels.items[i]->element);

    Code body = fk_begin_function(linker->module, "fk_fused"), *code = &body;
    int rank = linker->last->output.spec.shape.rank;
    Expr *indices = needs_indices ? fk_array_param(code, VAR_IN, rank, "idx") : NULL;
    Expr **args = NEW_ARRAY(linker->module->job, Expr *, last->param_count);
    for (int i = 0; i < last->param_count; i++)
        args[i] = last->params[i]->storage == VAR_IN
                      ? indices
                      : fk_param(code, VAR_OUT, last->params[i]->type, NAMED("output%d", i));

    Indices element = indices ? fk_items(code, indices) : fk_zero_indices(code);
    for (int i = 0; i < stage_count; i++)
        put_stage(code, fusion, i, &element);
    set_fed_inputs(code, fusion, linker->last);
    fk_put_stmt(code, last->result == TYPE_VOID ? STMT_EXPR : STMT_RETURN, CALL(last, args));

    /* The passes start each element afresh in the entry, so they must take it for a user's. */
    code->function->is_trusted = false;
    code->function->at = last->at;
    return code->function;
}

Function *fk_make_entry(const Linker *linker, Expr **taken)
{
    Job *job = linker->module->job;
    size_t count = linker->kernels.count;
    Fusion fusion = {linker, NEW_ARRAY(job, Function *, count), NEW_ARRAY(job, Expr *, count)};
    for (size_t i = 0; i < count; i++) {
        const Kernel *kernel = linker->kernels.items[i];
        fusion.entries[i] =
            kernel->entry.block.rows ? fk_entry_for_block(kernel, taken) : kernel->entry.function;
        if (kernel->name)
            fusion.entries[i]->label = kernel->name;
    }
    return count > 1 ? fuse(&fusion) : fusion.entries[0];
}
