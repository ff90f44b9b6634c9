/* A kernel's entry: which of its functions that is, and in what form. */
#include "link/parts.h"

static bool has_entry_form(const Function *function)
{
    int first = fk_takes_indices(function);
    int end = function->param_count - (fk_place_param(function) != NULL);
    for (int i = first; i < end; i++) {
        if (function->params[i]->storage != VAR_OUT ||
            !fk_is_result_type(function->params[i]->type))
            return false;
    }
    return end > first ? function->result == TYPE_VOID : fk_is_result_type(function->result);
}

/* The axis that a name such as fk_block1 ends in; -1 for any other name. */
static int block_axis(const Name *name)
{
    static const char stem[] = "fk_block";
    bool is_block = name->length == sizeof stem && strncmp(name->text, stem, sizeof stem - 1) == 0;
    unsigned axis = (unsigned)name->text[name->length - 1] - '0';
    return is_block && axis < FK_MAX_RANK ? (int)axis : -1;
}

static BlockShape shape_of_block(Kernel *kernel, const Function *function)
{
    const Var *quads = function->param_count == 2 ? function->params[1] : NULL;
    if (!quads || !fk_takes_indices(function) || function->result != TYPE_VOID ||
        quads->storage != VAR_OUT || quads->type->base != BASE_ARRAY ||
        quads->type->element != TYPE_VEC4)
        fk_fail(kernel->job, FK_ERROR_TYPE, function->at,
                "%s is void, and takes 'int idx[RANK]' and an 'out' array of vec4",
                function->name->text);
    BlockShape block = {block_axis(function->name), quads->type->length};
    fk_shape shape = fk_domain(kernel, function->at);
    int most_rows = shape.rank >= 2 && block.axis != shape.rank - 2 ? MAX_LAYERS : 1;
    if (block.axis >= shape.rank || block.rows > most_rows)
        fk_fail(kernel->job, FK_ERROR_SHAPE, function->at,
                "an output of %s has no blocks of %d quads along axis %d",
                fk_shape_text(shape).text, block.rows, block.axis);
    return block;
}

static Function *find_entry(Kernel *kernel)
{
    Function *entry = NULL, *block = NULL;
    const Function *misfit = NULL, *second = NULL;
    for (size_t i = 0; i < kernel->scope.front.kernel_functions.count; i++) {
        Function *function = kernel->scope.front.kernel_functions.items[i];
        if (!function->routine->defined)
            continue;
        if (strcmp(function->name->text, "main") == 0)
            return function;
        if (block_axis(function->name) >= 0)
            block = function;
        if (strcmp(function->name->text, "process") != 0)
            continue;
        if (!has_entry_form(function))
            misfit = function;
        else if (entry)
            second = function;
        else
            entry = function;
    }
    if (second)
        fk_fail(kernel->job, FK_ERROR_LINK, second->at, "the kernel has a process already");
    if (entry || block)
        return entry ? entry : block;
    if (misfit)
        fk_fail(kernel->job, FK_ERROR_TYPE, misfit->at,
                "process takes 'int idx[RANK]' or nothing, and returns float, int or a vector of "
                "either; or it is void, and has such an 'out' parameter for each output%s",
                kernel->form.primitive == PRIMITIVE_SCATTER
                    ? ". With @scatter, its last parameter is 'out int at[n]'"
                    : "");
    /* The last function is the likeliest to be the entry, misspelled. */
    size_t count = kernel->scope.front.kernel_functions.count;
    const Token *first = kernel->scope.unit.tokens.tokens;
    fk_fail(kernel->job, FK_ERROR_LINK,
            count ? kernel->scope.front.kernel_functions.items[count - 1]->at : first->at,
            "the kernel defines neither process nor main; the least is "
            "'float process() { return 0.0; }'");
}

static bool matches_form(const Function *entry, const Form *form)
{
    size_t count = entry->result != TYPE_VOID;
    bool matches = form->process && fk_takes_indices(entry) == (form->length != NULL) &&
                   (!count || form->results.items[0] == entry->result);
    for (int i = 0; matches && i < entry->param_count; i++)
        if (fk_is_result_type(entry->params[i]->type))
            matches = count < form->results.count &&
                      form->results.items[count++] == entry->params[i]->type;
    return matches && count == form->results.count;
}

void fk_choose_entry(Kernel *kernel)
{
    Module *module = kernel->module;
    Function *entry = kernel->entry.function = find_entry(kernel);
    bool is_process = strcmp(entry->name->text, "process") == 0;
    if (is_process && !matches_form(entry, &kernel->form))
        fk_fail(kernel->job, FK_ERROR_LINK, entry->at,
                "another function named process comes first, and could be taken for the entry; "
                "rename it");
    fk_domain(kernel, entry->at);
    kernel->entry.form = strcmp(entry->name->text, "main") == 0 ? ENTRY_MAIN
                         : fk_gives_texels(kernel)              ? ENTRY_TEXEL
                                                                : ENTRY_ELEMENT;
    if (kernel->entry.form != ENTRY_ELEMENT)
        fk_note_pixels(kernel);
    if (kernel->entry.form == ENTRY_MAIN)
        entry->label = fk_name(module->names, "run_kernel");
    if (block_axis(entry->name) >= 0) {
        kernel->entry.block = shape_of_block(kernel, entry);
        entry->label = fk_name(module->names, "compute_block");
    }

    entry->body = fk_join(kernel->scope.front.startup.first, entry->body);
}

static _Noreturn void fail_index_count(Kernel *kernel, const Var *indices)
{
    fk_shape shape = fk_process_shape(kernel, indices->at);
    int count = indices->type->length;
    fk_fail(kernel->job, FK_ERROR_SHAPE, indices->at,
            "'%s' has %d %s, but %s rank %d and shape %s%s", indices->name->text, count,
            count == 1 ? "index" : "indices",
            kernel->form.primitive ? "what process ranges over has" : "the output has", shape.rank,
            fk_shape_text(shape).text,
            kernel->outline.width == 1
                ? ""
                : fk_format_string(kernel->job,
                                   "; the vector is the last axis, so %d indices need a shape of "
                                   "rank %d",
                                   count, count + 1));
}

void fk_bound_indices(Kernel *kernel)
{
    static const int one[] = {1};
    if (!fk_takes_indices(kernel->entry.function))
        return;
    Var *indices = kernel->entry.function->params[0];
    fk_shape shape = fk_domain(kernel, indices->at);
    if (indices->type->length != fk_index_rank(shape))
        fail_index_count(kernel, indices);
    if (kernel->entry.form == ENTRY_TEXEL)
        fk_require_texel_shape(kernel->job, &kernel->output.spec, "vec4 process", indices->at);
    indices->extents = kernel->entry.form == ENTRY_TEXEL ? kernel->output.grid.texels
                       : shape.rank                      ? shape.dims
                                                         : one;
}
