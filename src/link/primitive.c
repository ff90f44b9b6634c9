/* The arguments of @reduce, @scan and @scatter, and what they ask of the kernel. */
#include "link/parts.h"

static const char *title_of(const Kernel *kernel)
{
    return fk_format_string(kernel->job, "@%s", fk_primitive_name(kernel->form.primitive));
}

static const char *example_of(const Kernel *kernel)
{
    switch (kernel->form.primitive) {
    case PRIMITIVE_REDUCE: return "@reduce(add) or @reduce(add, 0)";
    case PRIMITIVE_SCAN: return "@scan(add, 0)";
    default: return "@scatter(add, 256)";
    }
}

/* The combiner -------------------------------------------------------------------------------- */

static const Token *combiner_word(const Kernel *kernel)
{
    const Token *opening = kernel->form.annotation + 2;
    if (opening->kind != TOKEN_LEFT_PAREN || opening[1].kind != TOKEN_NAME)
        fk_fail(kernel->job, FK_ERROR_SYNTAX, kernel->form.annotation->at,
                "%s starts with the name of its combiner, as in %s", title_of(kernel),
                example_of(kernel));
    return opening + 1;
}

static Function *find_own_combiner(Kernel *kernel, const Token *word)
{
    Expr *operand = fk_zero(kernel->module, kernel->form.results.items[0], word->at);
    Call call = {word->name, (Expr *[]){operand, operand}, 2, word->at};
    Function *function = fk_find_users_function(kernel, &call);
    return function ? fk_winner(function) : NULL;
}

static void check_own_combiner(Kernel *kernel, const Function *combiner)
{
    const Type *type = kernel->form.results.items[0];
    const char *spelling = type->spelling;
    if (combiner->result != type || combiner->params[0]->storage != VAR_IN ||
        combiner->params[1]->storage != VAR_IN)
        fk_fail(kernel->job, FK_ERROR_TYPE, combiner->at,
                "process gives %s, so its combiner must be '%s %s(%s, %s)'", spelling, spelling,
                combiner->name->text, spelling, spelling);
}

/* It also runs where `process` has not, and so where nothing has set them. */
static void refuse_variables(Kernel *kernel, const Var *globals)
{
    const Function *combiner = kernel->combiner;
    for (size_t i = 0; i < kernel->input_count; i++)
        if (fk_is_reached(kernel->inputs[i].value) ||
            (kernel->inputs[i].broadcast_at && fk_is_reached(kernel->element)))
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, combiner->at,
                    "'%s' reads %s(), but a combiner is at no one element", combiner->name->text,
                    kernel->inputs[i].name->text);
    FOR_EACH (const Var, var, globals)
        if (var->storage == VAR_GLOBAL && !var->value && !var->is_private)
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, combiner->at,
                    "'%s' uses the variable '%s', but a combiner may use only constants, "
                    "parameters and inputs; make it const",
                    combiner->name->text, var->name->text);
    FOR_EACH (const Function, function, kernel->module->functions)
        if (function->features & HAS_DISCARD)
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, combiner->at, "a combiner cannot discard");
}

/* A function of the kernel's wins over ours, as it does over a built-in one. */
static void choose_combiner(Kernel *kernel)
{
    const Token *word = combiner_word(kernel);
    bool is_scatter = kernel->form.primitive == PRIMITIVE_SCATTER;
    Combination *combination = &kernel->outline.combination;
    for (*combination = COMBINE_ADD; *combination < COMBINE_OWN; ++*combination)
        if (fk_token_is_word(word, fk_combination_name(*combination)))
            break;
    if (is_scatter && (*combination == COMBINE_MUL || *combination == COMBINE_OWN))
        fk_fail(kernel->job, FK_ERROR_LINK, word->at,
                "@scatter combines by add, min or max, and not by '%s'", word->name->text);

    kernel->combiner = is_scatter ? NULL : find_own_combiner(kernel, word);
    const char *type = kernel->form.results.items[0]->spelling;
    if (!kernel->combiner && *combination == COMBINE_OWN)
        fk_fail(kernel->job, FK_ERROR_LINK, word->at,
                "unknown combiner '%s'; %s takes add, mul, min, max, or a function '%s %s(%s, %s)' "
                "of the kernel's",
                word->name->text, title_of(kernel), type, word->name->text, type, type);
    if (!kernel->combiner)
        return;
    *combination = COMBINE_OWN;
    check_own_combiner(kernel, kernel->combiner);
    refuse_variables(kernel, fk_link_from(kernel->linker, kernel->combiner));
}

/* The numbers --------------------------------------------------------------------------------- */

static unsigned axis_bit(const Kernel *kernel, const Expr *number)
{
    fk_shape domain = fk_dims_shape(&kernel->outline.domain);
    int axis = fk_value_of(number)->i;
    if (axis >= -domain.rank && axis < domain.rank)
        return 1U << (axis < 0 ? axis + domain.rank : axis);
    fk_fail(kernel->job, FK_ERROR_SHAPE, number->at,
            "there is no axis %d: process ranges over %s, %s", axis, fk_shape_text(domain).text,
            domain.rank
                ? fk_format_string(kernel->job, "whose axes go from 0 to %d", domain.rank - 1)
                : "which has none");
}

static void read_axes(Kernel *kernel, Expr *const *numbers, int count)
{
    Outline *outline = &kernel->outline;
    Location at = kernel->form.annotation->at;
    if (outline->primitive == PRIMITIVE_SCAN && count != 1)
        fk_fail(kernel->job, FK_ERROR_SYNTAX, at, "@scan takes one axis, as in %s",
                example_of(kernel));
    outline->axes = count ? 0 : (1U << outline->domain.rank) - 1;
    for (int i = 0; i < count; i++) {
        unsigned bit = axis_bit(kernel, numbers[i]);
        if (outline->axes & bit)
            fk_fail(kernel->job, FK_ERROR_SHAPE, numbers[i]->at, "@reduce has axis %d already",
                    fk_innermost_axis(bit));
        outline->axes |= bit;
    }

    size_t steps = fk_step_count(&outline->domain, outline->axes);
    Dims result = fk_result_points(outline);
    if (!steps && kernel->combiner && fk_dims_count(&result))
        fk_fail(kernel->job, FK_ERROR_SHAPE, at,
                "process ranges over %s, which leaves '%s' nothing to combine",
                DIMS_TEXT(outline->domain), kernel->combiner->name->text);
}

/* The last size may be that of the vector, as in any shape. */
static void read_cells(Kernel *kernel, Expr *const *numbers, int count)
{
    Outline *outline = &kernel->outline;
    Location at = kernel->form.annotation->at;
    if (!count)
        fk_fail(kernel->job, FK_ERROR_SYNTAX, at, "@scatter needs the output's sizes, as in %s",
                example_of(kernel));
    const Token *place = kernel->form.place;
    if (outline->width > 1 && place && count == fk_parse_length(&kernel->scope.unit, place) + 1) {
        const Expr *last = numbers[--count];
        if (fk_value_of(last)->i != outline->width)
            fk_fail(kernel->job, FK_ERROR_SHAPE, last->at,
                    "process gives a vector of %d, so this last size must be %d, or have an index "
                    "of its own",
                    outline->width, outline->width);
    }
    outline->cells.rank = count;
    for (int i = 0; i < count; i++) {
        outline->cells.sizes[i] = fk_value_of(numbers[i])->i;
        if (outline->cells.sizes[i] < 0)
            fk_fail(kernel->job, FK_ERROR_SHAPE, numbers[i]->at, "this size comes to %d",
                    outline->cells.sizes[i]);
    }
    if (count > MAX_CELL_RANK || fk_dims_count(&outline->cells) > MAX_CELLS)
        fk_fail(kernel->job, FK_ERROR_LIMIT, at,
                "@scatter takes up to %d sizes and %d cells in all, and is given %s", MAX_CELL_RANK,
                MAX_CELLS, DIMS_TEXT(outline->cells));
}

static void read_numbers(Kernel *kernel)
{
    Expr *numbers[FK_MAX_RANK];
    bool is_scatter = kernel->form.primitive == PRIMITIVE_SCATTER;
    int count = fk_parse_more_ints(&kernel->scope.unit, combiner_word(kernel) + 1,
                                   is_scatter ? "a size" : "an axis", numbers);
    (is_scatter ? read_cells : read_axes)(kernel, numbers, count);
}

fk_shape fk_scatter_cells(Kernel *kernel, Location at)
{
    fk_domain(kernel, at);
    if (kernel->outline.cells.rank)
        return fk_dims_shape(&kernel->outline.cells);
    if (kernel->output.is_pending)
        fk_fail(kernel->job, FK_ERROR_SHAPE, at,
                "the sizes of @scatter cannot depend on themselves");
    kernel->output.is_pending = true;
    read_numbers(kernel);
    kernel->output.is_pending = false;
    return fk_dims_shape(&kernel->outline.cells);
}

/* The whole ----------------------------------------------------------------------------------- */

static bool is_named_in_process(const Kernel *kernel, const Name *name)
{
    const Token *body = fk_skip_brackets(kernel->form.process + 1), *end = fk_skip_brackets(body);
    while (body < end && (body->kind != TOKEN_NAME || body->name != name))
        body++;
    return body < end;
}

static void check_place(Kernel *kernel, const Function *entry)
{
    int rank = fk_scatter_cells(kernel, entry->at).rank;
    const Var *place = fk_place_param(entry);
    if (!place)
        fk_fail(kernel->job, FK_ERROR_TYPE, entry->at,
                "with @scatter, process says where its result goes, in a last parameter 'out int "
                "at[%d]'",
                rank);
    if (!is_named_in_process(kernel, place->name))
        fk_fail(kernel->job, FK_ERROR_TYPE, place->at,
                "process never sets '%s', which says where its result goes", place->name->text);
    if (place->type->length != rank)
        fk_fail(kernel->job, FK_ERROR_SHAPE, place->at,
                "'%s' has %d %s, but @scatter gives the sizes %s, so it needs %d",
                place->name->text, place->type->length,
                place->type->length == 1 ? "index" : "indices", DIMS_TEXT(kernel->outline.cells),
                rank);
}

/* For a caller who will draw one shader. */
static const Phase *only_phase(Kernel *kernel)
{
    enum { LONGEST_SCAN = 64 };
    const Outline *outline = &kernel->outline;
    bool is_scan = outline->primitive == PRIMITIVE_SCAN;
    int longest = is_scan ? LONGEST_SCAN : MOST_STEPS_A_PART;
    size_t steps = fk_step_count(&outline->domain, outline->axes);
    if (outline->primitive == PRIMITIVE_SCATTER || steps > (size_t)longest)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, kernel->form.annotation->at,
                "%s%s takes several shaders, and only one can be generated; run the kernel on a "
                "device",
                title_of(kernel),
                outline->primitive == PRIMITIVE_SCATTER
                    ? ""
                    : fk_format_string(kernel->job, " of more than %d elements", longest));
    int run = is_scan ? (int)steps : fk_run_length(&outline->domain, outline->axes);
    Phase *phase = NEW(kernel->job, Phase);
    *phase = (Phase){*outline, is_scan ? PHASE_SCAN : PHASE_TOTALS, .operands = outline->domain,
                     .axes = outline->axes,
                     .split = {1, steps ? (int)fk_divide_up((int64_t)steps, run) : 0, run}};
    return phase;
}

void fk_settle_primitive(Kernel *kernel)
{
    const Function *entry = kernel->entry.function;
    Primitive primitive = kernel->form.primitive;
    if (kernel->phase) {
        if (kernel->outline.combination == COMBINE_OWN)
            choose_combiner(kernel);
        return;
    }
    if (primitive != PRIMITIVE_SCATTER && fk_place_param(entry))
        fk_fail(kernel->job, FK_ERROR_TYPE, fk_place_param(entry)->at,
                "only a kernel with @scatter, as in @scatter(add, 256), says where its result "
                "goes; an output is an 'out' scalar or vector");
    if (!primitive)
        return;
    if (!kernel->form.process || entry->result == TYPE_VOID)
        fk_fail(kernel->job, FK_ERROR_TYPE, entry->at,
                "%s needs a process that returns its one result; for several, return a vector",
                title_of(kernel));
    choose_combiner(kernel);
    if (primitive == PRIMITIVE_SCATTER)
        check_place(kernel, entry);
    else
        read_numbers(kernel);
    const Outline *outline = &kernel->outline;
    /* The last part of a total may idle beyond the end. */
    size_t most = ((size_t)1 << kernel->module->limits.int_bits) - MOST_STEPS_A_PART;
    if (fk_step_count(&outline->domain, outline->axes ? outline->axes : ~0U) > most)
        fk_fail(kernel->job, FK_ERROR_LIMIT, kernel->form.annotation->at,
                "process ranges over %s, but %s combines at most %zu elements",
                DIMS_TEXT(outline->domain), title_of(kernel), most);
    if (kernel->name || !kernel->linker->may_outline)
        kernel->phase = only_phase(kernel);
}
