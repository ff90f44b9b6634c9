/* The shader's main: it finds this fragment's elements, calls the entry for them, and writes the
 * texel. The forms of entry differ only in how many values one call gives. */
#include "codegen/codegen.h"
#include "codegen/padding.h"
#include "codegen/parts.h"

enum { STAMP = 4 };

typedef struct Main {
    const Linker *linker;
    const Kernel *kernel; /* the last */
    Fragment fragment;
    Feeds feeds;
    bool needs_indices;
    bool is_harmless; /* It writes layers, by code that has no loop and no check. */
    int lanes_a_call; /* All, if the entry gives a texel. In a grid of points, a lane is a point. */

    Calls *calls;
    Indices indices, element; /* the places of the entry's `idx`, and of the kernel's `element` */
    Expr *block, *taken;      /* the quads of the module's block, and the place of one element */
    Expr **results;
} Main;

static Indices element_in(Code *code, const Main *main, int slot)
{
    const Fragment *fragment = &main->fragment;
    return main->needs_indices
               ? fk_slot_indices(code, fragment->grid, fragment->shape, &fragment->texel, slot)
               : fk_zero_indices(code);
}

static void set_indices(Code *code, const Main *main, const Indices *places, const Indices *values)
{
    for (int axis = 0; axis < FK_MAX_RANK && places->axes[axis]; axis++)
        fk_set_input(code, main->calls, places->axes[axis], values->axes[axis]);
}

static Expr *is_lanes_turn(Code *code, int lane)
{
    Expr *draw = GLOBAL("fk_draw");
    return OP(OP(draw, EQUAL, INT(lane)), OR, OP(draw, EQUAL, INT(ALL_LANES_DRAW)));
}

/* What follows a block has no loops and no effects, and nor has a copy into layers. Computing it
 * for the padding too spares a branch for each of up to 32 elements. Lanes are then zeroed, and
 * rows beyond the end are never read. */
static bool computes_padding(const Code *code, const Main *main)
{
    return (main->block || main->is_harmless) && !code->module->reports &&
           !main->linker->draws.discards;
}

static void zero_padding(Code *code, const Main *main, Expr *result, int lane)
{
    Expr *within = fk_within_axes(code, main->fragment.grid, &main->fragment.texel, lane);
    if (within)
        SET(result, SELECT(within, result, ZERO(result->type)));
}

/* `first` is the element in the layer's first lane. */
static void put_call(Code *code, const Main *main, const Indices *first, int layer, int lane)
{
    const Fragment *fragment = &main->fragment;
    int slot = layer * fragment->grid->lanes + lane;
    Expr *guard = computes_padding(code, main)
                      ? NULL
                      : fk_within_axes(code, fragment->grid, &fragment->texel, slot);
    if (fk_is_phase(main->kernel, PHASE_PASTE) && fragment->grid->lanes > 1)
        guard = CHAIN(guard, AND, is_lanes_turn(code, lane));
    Stmt *branch = fk_begin_if(code, guard);

    Indices element = lane ? element_in(code, main, slot) : *first;
    bool counts_texels = main->kernel->entry.form == ENTRY_TEXEL;
    set_indices(code, main, &main->indices, counts_texels ? &fragment->texel : &element);
    set_indices(code, main, &main->element, &element);
    fk_feed_lane(code, main->calls, &main->feeds, fragment, &element, lane);
    if (main->block)
        fk_set_input(code, main->calls, main->taken,
                     fk_components(code, ITEM(main->block, layer), lane, 1));

    const Draws *draws = &main->linker->draws;
    size_t count = draws->outputs.count;
    Expr **results = NEW_ARRAY(code->module->job, Expr *, count);
    for (size_t i = 0; i < count; i++) {
        int width = draws->is_by_points ? draws->outputs.items[i].width : main->lanes_a_call;
        results[i] = fk_components(code, main->results[i + (size_t)layer], lane * width, width);
    }
    fk_add_call(code, main->calls, guard, results);
    if (computes_padding(code, main))
        zero_padding(code, main, results[0], lane);
    if (fk_guards_kernel(code->module))
        DO(ROUTINE("fk_check_element", INT(layer * QUAD + fk_first_channel(draws, lane))));
    fk_end(code, branch);
}

static void put_calls(Code *code, Main *main)
{
    Module *module = code->module;
    Calls *calls = main->calls;
    const Grid *grid = main->fragment.grid;
    Expr *indices = NULL;
    if (module->block || fk_takes_indices(module->entry))
        indices = fk_local_array(code, TYPE_INT, fk_index_rank(main->fragment.shape), "idx");
    if (indices && fk_takes_indices(module->entry)) {
        calls->indices = indices;
        main->indices = fk_items(code, indices);
    }
    if (fk_is_reached(main->kernel->element) && fk_are_plain(main->linker))
        main->element = fk_items(code, VAR(main->kernel->element));

    size_t declared = code->declarations.count;
    calls->start = code->end;
    for (int layer = 0; layer < grid->layers; layer++) {
        Indices first = element_in(code, main, layer * grid->lanes);
        if (module->block && layer == 0) {
            fk_set_items(code, indices, &first);
            main->block = fk_local_array(code, TYPE_VEC4, grid->layers, "block");
            DO(CALL(module->block, ((Expr *[]){indices, main->block})));
        }
        fk_feed_layer(code, calls, &main->feeds, &main->fragment, &first, layer);
        for (int lane = 0; lane < grid->lanes; lane += main->lanes_a_call) {
            int slot = layer * grid->lanes + lane;
            if (fk_is_written(code, grid, slot))
                put_call(code, main, &first, layer, lane);
            module->lanes += fk_holds_elements(grid, slot);
        }
    }
    calls->end = code->end;
    calls->declaration_count = code->declarations.count - declared;
    calls->declarations = calls->declaration_count ? code->declarations.items + declared : NULL;
}

/* A driver shades whole stamps of fragments, and so runs some beyond the texture's edge. With
 * indices out of range a loop may never end, which stops or stalls the neighbours' loops too. The
 * loops of the operators' blocks end whatever their indices. */
static Expr *own_centre(Code *code, const Main *main)
{
    const Module *module = code->module;
    const Grid *grid = main->fragment.grid;
    bool loops = false;
    FOR_EACH (const Function, function, module->functions)
        loops |= function->features & HAS_LOOP;
    if (!loops || !main->needs_indices || (module->block && !module->block->is_checked) ||
        main->linker->findings->texel_level ||
        (grid->width % STAMP == 0 && grid->height % STAMP == 0 && !module->uniform_sizes))
        return main->fragment.centre;
    Expr *half_texel = OP(FLOAT(0.5F), SLASH, fk_grid_size(code, grid));
    return BUILTIN(MIN, main->fragment.centre, OP(FLOAT(1), MINUS, half_texel));
}

/* Finds the fragment's texel, as far as anything needs it. Returns what holds unless that is a
 * spare one; NULL if the entry is to run on all. */
static Expr *locate(Code *code, Main *main)
{
    const Grid *grid = main->fragment.grid;
    bool needs_texel =
        main->needs_indices || (main->lanes_a_call < grid->lanes && fk_may_be_ragged(code, grid));
    /* A main is left to run on the spare texels too, as it would in any other runtime. */
    bool skips_spare = fk_may_have_spare(code, grid) &&
                       (main->kernel->entry.form != ENTRY_MAIN || code->module->reports);
    if (!needs_texel && !skips_spare)
        return NULL;

    Pixel pixel = fk_locate_pixel(code, grid, own_centre(code, main));
    int *extents = NEW_ARRAY(code->module->job, int, 2);
    extents[0] = grid->width;
    extents[1] = grid->height;
    pixel.place->var->extents = extents;
    /* A CPU has no quick way to divide a vector of ints. */
    Module *module = code->module;
    code->divides_in_floats =
        module->traits->is_software && !module->feeds_lanes &&
        (module->block || (fk_are_plain(main->linker) && !fk_takes_indices(module->entry)));
    if (needs_texel)
        main->fragment.texel = fk_texel_indices(code, grid, pixel);
    code->divides_in_floats = false;
    /* The entry of an empty output is never run, yet it is written like any other. */
    return skips_spare ? fk_within_tensor(code, grid, pixel.number) : NULL;
}

static bool is_straight_and_unchecked(const Module *module)
{
    FOR_EACH (const Function, function, module->functions)
        if (function->is_checked || function->features & HAS_LOOP)
            return false;
    return true;
}

static void declare_results(Code *code, Main *main)
{
    const Linker *linker = main->linker;
    main->results = NEW_ARRAY(code->module->job, Expr *, fk_result_count(linker));
    if (main->kernel->entry.form == ENTRY_MAIN) {
        /* In ES 1.00 the real output is only mediump, so the kernel works on a copy. */
        main->results[0] = GLOBAL("fk_fragment");
        main->results[0]->var->storage = VAR_GLOBAL;
        main->calls->fragment = main->results[0]->var;
        return;
    }
    for (int i = 0; i < fk_result_count(linker); i++) {
        bool is_int = fk_output_of_result(linker, i)->spec.dtype == FK_INT32;
        main->results[i] = fk_local(code, NAMED("result%d", i),
                                    ZERO(fk_vector_type(is_int ? BASE_INT : BASE_FLOAT, QUAD)));
    }
}

/* It is never drawn. It shows the passes one step, of which nothing is known. */
static void make_outline_main(Linker *linker)
{
    Module *module = linker->module;
    Function *entry = module->entry = fk_make_entry(linker, NULL);
    Code body = fk_begin_function(module, "main"), *code = &body;
    Expr **args = NEW_ARRAY(module->job, Expr *, entry->param_count);
    for (int i = 0; i < entry->param_count; i++)
        args[i] = fk_private_global(code, entry->params[i]->type, "argument");
    DO(CALL(entry, args));
    Function *combiner = linker->last->combiner;
    if (combiner) {
        Expr *operand = fk_private_global(code, combiner->result, "operand");
        DO(CALL(combiner, ((Expr *[]){operand, operand})));
    }
    module->main = code->function;
    module->lanes = 1;
}

void fk_make_main(Linker *linker)
{
    if (fk_is_outlined(linker)) {
        make_outline_main(linker);
        return;
    }
    Module *module = linker->module;
    const Kernel *kernel = linker->last;
    Code body = fk_begin_function(module, "main"), *code = &body;
    Main main = {.linker = linker,
                 .kernel = kernel,
                 .fragment = {&linker->draws.grid, linker->draws.shape, GLOBAL("fk_centre"),
                              fk_zero_indices(code)},
                 .feeds = fk_plan_feeds(linker),
                 .lanes_a_call = kernel->entry.form == ENTRY_ELEMENT ? 1 : QUAD,
                 .calls = NEW(module->job, Calls)};
    module->entry = fk_make_entry(linker, &main.taken);
    main.needs_indices = main.feeds.needs_indices || module->block ||
                         fk_takes_indices(module->entry) || fk_is_reached(kernel->element);
    main.is_harmless = main.fragment.grid->layers > 1 && is_straight_and_unchecked(module);
    if (!main.feeds.counts_texels && !module->block && main.lanes_a_call == 1)
        main.fragment.grid = fk_grid_of_elements(code, main.fragment.grid);

    declare_results(code, &main);
    Stmt *branch = fk_begin_if(code, locate(code, &main));
    put_calls(code, &main);
    fk_end(code, branch);
    (module->reports ? fk_write_report : fk_write_results)(code, linker, main.results);
    module->main = code->function;
    module->calls = main.calls;
    module->grid = main.fragment.grid;
}
