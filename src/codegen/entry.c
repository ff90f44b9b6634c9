/* The entry that `main` calls. For a lone kernel that is plain, it is the kernel's own. */
#include "codegen/fusion.h"
#include "codegen/parts.h"

static bool needs_indices(const Fusion *fusion)
{
    const Linker *linker = fusion->linker;
    bool does = !fusion->is_fed;
    for (size_t i = 0; i < linker->kernels.count; i++) {
        const Kernel *kernel = linker->kernels.items[i];
        does |= fk_takes_indices(fusion->entries[i]) ||
                (kernel->name && fk_is_reached(kernel->element));
    }
    return does;
}

/* In their order, and whether or not they are read, so that the first fault is the first found. */
static void compute_stages(Fusion *fusion, const Point *point)
{
    for (size_t i = 0; i + 1 < fusion->linker->kernels.count; i++) {
        const Kernel *stage = fusion->linker->kernels.items[i];
        fk_shape shape = stage->output.spec.shape;
        fk_result_at(
            fusion, stage,
            &(Point){shape,
                     fk_broadcast_indices(fusion->code, shape, point->shape, &point->indices),
                     NULL});
    }
}

static void find_results(Fusion *fusion, const Kernel *kernel, const Point *point, Expr **results)
{
    Code *code = fusion->code;
    if (kernel->outline.primitive == PRIMITIVE_SCATTER) {
        fk_place_at(fusion, kernel, point, results);
        return;
    }
    for (size_t i = 0; i < kernel->form.results.count; i++)
        results[i] = fk_local(code, NAMED("given%d", (int)i), ZERO(kernel->form.results.items[i]));
    DO(fk_call_process(fusion, kernel, point, results));
}

static void give_several(Fusion *fusion, const Kernel *kernel, Point point)
{
    Code *code = fusion->code;
    const Draws *draws = &fusion->linker->draws;
    bool picks =
        !fk_is_outlined(fusion->linker) && !draws->is_by_points && kernel->output.width > 1;
    point.shape.rank -= picks;
    Expr **results = NEW_ARRAY(code->module->job, Expr *, kernel->form.results.count + 1);
    find_results(fusion, kernel, &point, results);

    if (kernel->phase && kernel->phase->only_output)
        results += kernel->phase->only_output - 1;
    for (size_t i = 0; i < draws->outputs.count; i++) {
        Expr *result = picks ? fk_component(code, results[i], point.indices.axes[point.shape.rank])
                             : results[i];
        if (draws->outputs.count == 1)
            RETURN(result);
        else
            SET(fk_param(code, VAR_OUT, result->type, NAMED("output%d", (int)i)), result);
    }
}

static Function *fuse(Fusion *fusion)
{
    const Linker *linker = fusion->linker;
    const Kernel *kernel = linker->last;
    const Function *last = fusion->entries[linker->kernels.count - 1];
    Code body = fk_begin_function(linker->module, "fk_fused"), *code = fusion->code = &body;
    Point point = {linker->draws.shape, fk_zero_indices(code), NULL};
    if (needs_indices(fusion)) {
        Expr *indices = fk_array_param(code, VAR_IN, point.shape.rank, "idx");
        for (int axis = 0; axis < point.shape.rank; axis++)
            point.indices.axes[axis] = ITEM(indices, axis);
    }
    if (fusion->is_fed)
        compute_stages(fusion, &point);

    if (last->result == TYPE_VOID || fk_place_param(last))
        give_several(fusion, kernel, point);
    else if (fk_is_outlined(linker))
        RETURN(fk_result_at(fusion, kernel, &point));
    else
        RETURN((linker->draws.is_by_points ? fk_vector_at : fk_element_at)(fusion, kernel, &point));

    /* The passes start each element afresh in the entry, so they must take it for a user's. */
    code->function->is_trusted = false;
    code->function->at = last->at;
    return code->function;
}

Function *fk_make_entry(const Linker *linker, Expr **taken)
{
    size_t count = linker->kernels.count;
    Fusion fusion = {.linker = linker,
                     .entries = NEW_ARRAY(linker->module->job, Function *, count),
                     .compute = fk_phase_at,
                     .is_fed = fk_are_plain(linker)};
    for (size_t i = 0; i < count; i++) {
        const Kernel *kernel = linker->kernels.items[i];
        fusion.entries[i] =
            kernel->entry.block.rows ? fk_entry_for_block(kernel, taken) : kernel->entry.function;
        if (kernel->name)
            fusion.entries[i]->label = kernel->name;
    }
    return count > 1 || !fusion.is_fed ? fuse(&fusion) : fusion.entries[0];
}
