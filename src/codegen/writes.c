/* The end of `main`, which writes the colour attachments. */
#include "codegen/parts.h"
#include "layout/format.h"

static Expr *new_attachment(Code *code, int number, const Type *type)
{
    const char *name = number ? NAMED("outputColor%d", number) : "outputColor";
    Var *attachment = fk_own_var(code->module, name, type, VAR_OUTPUT, NULL);
    attachment->attachment = number;
    return VAR(attachment);
}

/* The outputs of ES 1.00 are only mediump, and Mesa rounds them to half precision if they are
 * written under a condition. So the results of several draws meet in a variable first. */
static int count_deferred_attachments(const Linker *linker)
{
    if (linker->draws.count == 1 || linker->module->target->declares_outputs)
        return 0;
    int count = 0;
    for (size_t i = 0; i < linker->draws.outputs.count; i++)
        count += linker->draws.outputs.items[i].attachment == count;
    return count;
}

static int attachment_of(const Linker *linker, int result)
{
    return fk_output_of_result(linker, result)->attachment +
           result % linker->last->output.grid.layers;
}

void fk_write_results(Code *code, const Linker *linker, Expr *const *results)
{
    int deferred = count_deferred_attachments(linker), highest = 0;
    for (int i = 0; i < fk_result_count(linker); i++)
        highest = attachment_of(linker, i) > highest ? attachment_of(linker, i) : highest;
    Expr **targets = NEW_ARRAY(code->module->job, Expr *, highest + 1);
    for (int i = 0; i < deferred; i++)
        targets[i] = fk_local(code, NAMED("drawn%d", i), ZERO(TYPE_VEC4));

    for (int i = 0; i < fk_result_count(linker); i++) {
        const KernelOutput *output = fk_output_of_result(linker, i);
        int number = attachment_of(linker, i);
        if (!targets[number])
            targets[number] = new_attachment(code, number, fk_texel_type(&output->spec));
        Stmt *branch = fk_begin_if(
            code, linker->draws.count > 1 ? OP(GLOBAL("fk_draw"), EQUAL, INT(output->draw)) : NULL);
        SET(targets[number], fk_encoded(code, &output->spec, results[i]));
        fk_end(code, branch);
    }
    for (int i = 0; i < deferred; i++)
        SET(new_attachment(code, i, TYPE_VEC4), targets[i]);
}

/* A site for the kernel as a whole. Returns its number. */
static Expr *add_site(Code *code, const Kernel *kernel, FaultSite site)
{
    site.at = kernel->entry.function->at;
    site.stage = kernel->scope.front.stage;
    PUSH(kernel->job, code->module->sites, site);
    return INT((int)code->module->sites.count);
}

/* Of a texel, only the channels that the texture has are stored. */
static void check_result(Code *code, const Linker *linker, int number, Expr *result)
{
    const Draws *draws = &linker->draws;
    const KernelOutput *output = fk_output_of_result(linker, number);
    fk_storage storage = output->spec.storage;
    if (!fk_checks_storage(linker, storage))
        return;
    Expr *site = add_site(code, linker->last, (FaultSite){FAULT_STORAGE, .storage = storage});
    Range range = fk_storage_range(storage);
    int width = draws->is_by_points ? output->width : 1;
    for (int channel = 0; channel < draws->grid.lanes * width; channel++) {
        Expr *lane =
            INT(number % draws->grid.layers * QUAD + fk_first_channel(draws, channel / width));
        Expr *value = fk_components(code, result, channel, 1);
        DO(storage == FK_STORAGE_F16 ? ROUTINE("fk_check_half", site, lane, value)
                                     : ROUTINE("fk_check_byte", site, lane, value,
                                               INT((int)range.low), INT((int)range.high)));
    }
}

void fk_write_report(Code *code, const Linker *linker, Expr *const *results)
{
    Module *module = code->module;
    if (module->reports & FAULT_BIT(FAULT_STORAGE))
        for (int i = 0; i < fk_result_count(linker); i++)
            check_result(code, linker, i, results[i]);
    int words = module->report_words, trips_word = -1;
    if (module->reports & FAULT_BIT(FAULT_LOOP)) {
        for (int i = 0; i < fk_result_count(linker); i++)
            DO(ROUTINE("fk_check_keep", MAKE(TYPE_VEC4, results[i])));
        DO(ROUTINE("fk_check_cut",
                   add_site(code, linker->last, (FaultSite){FAULT_LOOP, .is_some_loop = true})));
        trips_word = words - 1;
    }
    /* Where nothing is wrong, the faults of earlier runs stay. */
    if (!module->check)
        fk_put_if(code, fk_link_call(module, "fk_check_is_clean", NULL, 0, NULL), STMT_DISCARD,
                  NULL);
    int count = fk_words_per_draw(module);
    for (int i = 0; i < count; i++) {
        Expr *word = count < words ? fk_scaled(code, GLOBAL("fk_draw"), count, i) : INT(i);
        SET(new_attachment(code, i, TYPE_VEC4), ROUTINE("fk_check_report", word, INT(trips_word)));
    }
}
