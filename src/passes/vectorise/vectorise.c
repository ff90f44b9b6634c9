/* Making a fragment fetch fewer texels.
 *
 * Fetches set a shader's pace. As it is linked, `main` runs the kernel once for each lane, and each
 * read fetches a whole texel to keep one value of it. So the lanes are made to run in step, loops
 * are unrolled until it is known which lane each read takes, and reads of one texel share a fetch.
 * Only integer arithmetic is rearranged. */
#include "passes/vectorise/vectorise.h"

#include <math.h>

#include "base/limits.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effort.h"
#include "passes/simplify/simplify.h"

enum {
    /* A `main` that is large as it stands gains most, also in time to compile. */
    MAX_VECTORISED_NODES = 30000,
    GROWTH_PER_NODE = 32, /* the steps cannot exceed it, so they never make a generation fail */
    MANY_CALLS = 100,
    MOST_TRIPS_TO_LEAVE_EARLY = 64
};

/* Without a walk, since most kernels end here. */
static bool may_gain(const Module *module)
{
    bool loops = false, reads = false, selects_lanes = false, is_long = false;
    FOR_EACH (const Function, function, module->functions) {
        loops |= function->features & HAS_LOOP;
        reads |= function->reads_input != NULL;
        selects_lanes |= function->role == ROLE_LANE;
        is_long |= function->callees.count > MANY_CALLS;
    }
    return module->lanes > 1 ? loops || reads : (loops && selects_lanes) || (reads && is_long);
}

/* Not with uniform sizes: the result holds them in too many guises to serve other shapes. */
static bool is_allowed(const Module *module)
{
    return module->passes != FK_PASSES_MINIMAL && !fk_ends_loops(module) &&
           !fk_guards_kernel(module) && !module->uniform_sizes;
}

static bool has_room(const Module *module, double nodes)
{
    double reserved = GROWTH_PER_NODE * fmax(nodes, MAX_OPTIMISED_NODES);
    return nodes <= MAX_VECTORISED_NODES && (double)module->growth + reserved < MAX_GROWTH_NODES;
}

/* A block's planner has shared its reads already. */
static bool vectorise(Module *module)
{
    const Weight *entry = module->entry->weight;
    if (!module->calls || module->block || entry->reads + entry->loops == 0)
        return false;
    Function *element = fk_extract_element(module);
    if (!element)
        return false;
    fk_count_from_zero(module, element);
    fk_unroll_counted(module, element, fk_loops_over_indices(module, element), module->lanes);
    fk_split_arrays(module, element);
    fk_refold(module, element);
    return fk_vectorise_lanes(module, element);
}

static Expr *count_read(Expr *expr, void *count)
{
    *(int *)count += fk_is_read(expr);
    return expr;
}

/* A driver with a loop budget runs fragments under masks. Once the test at the top of a loop has
 * failed it still goes through the body, fetches and all, which a test at the bottom saves. */
static void leave_at_bottom(Stmt *stmt, StmtList *out, void *module)
{
    int trips = fk_header_trips(stmt);
    if (trips > 0 && trips <= MOST_TRIPS_TO_LEAVE_EARLY) {
        Expr *goes_on = fk_binary(module, TOKEN_LESS, fk_var_ref(module, stmt->init->var, stmt->at),
                                  fk_int(module, trips - 1, stmt->at));
        stmt->body = fk_join(stmt->body, fk_break_unless(module, goes_on));
    }
    fk_append(out, stmt);
}

bool fk_pass_vectorise(Module *module, Function *main)
{
    if (!is_allowed(module) || !may_gain(module))
        return false;
    fk_weigh_functions(module);
    if (!has_room(module, main->weight->nodes))
        return false;

    if (module->limits.loop_iterations > 0)
        module->scalar_iterations = fk_loop_cost(module).bound;
    Effort before = fk_effort(module);
    int reads = 0;
    bool is_vectorised = vectorise(module);
    fk_rewrite_exprs(main->body, count_read, &reads);
    if (!is_vectorised && reads < 2)
        return false;
    fk_mark_stale(module, main, SURVEY);
    if (fk_holds(module, main, HAS_LOOP))
        fk_unroll_counted(module, main, fk_loops_over_lanes(module, main), 1);
    fk_merge_reads(module, main);
    if (module->limits.loop_iterations > 0)
        main->body = fk_rewrite_stmts(main->body, leave_at_bottom, module);
    fk_refold(module, main);
    module->saved_operations = before.operations - fk_effort_of(module, main->body).operations;
    module->mostly_reads = 2 * before.reading > before.operations;
    return true;
}
