/* A shader that is slow to compile has these remedies, in this order:
 *
 *   1. Layout auto takes one value a texel, so that the kernel is compiled once and not four times.
 *   2. The shader is made compact: loops stay loops, and arrays are not copied. That can fail, as
 * on the driver's loop budget, so it is only tentative.
 *   3. It is refused.
 *
 * The times are llvmpipe's on every device, so that a kernel's fate does not depend on one.
 * Only `max_operations`, which asks for a prompt answer, goes by the device. */
#include "generate/stalls.h"

#include "link/linker.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effort.h"
#include "passes/analysis/paths.h"

static const double least_seconds = 0.1; /* that any program takes */
static const double fetching_seconds = 0.35;
static const double slow_seconds = 1.4;
static const double most_seconds = 60;
static const double most_gigabytes = 2.5;

/* A driver computes a function of the same argument once, so most of those may come to nothing. */
static double fewest_seconds(Effort effort)
{
    effort.operations -= 0.8 * effort.functions;
    return fk_compile_seconds(effort);
}

static bool is_beyond_limits(Effort effort)
{
    return fewest_seconds(effort) > most_seconds || fk_compile_gigabytes(effort) > most_gigabytes;
}

/* Whether the lanes of a texel more than double the time. A kernel that mostly reads runs much
 * faster where they share their fetches, which is worth a little more. */
static bool are_lanes_too_costly(const Module *module, Effort effort)
{
    double all = fk_compile_seconds(effort);
    effort.operations = fmax(effort.operations + module->saved_operations, 0);
    double one = fk_compile_seconds(fk_scale_effort(effort, 1.0 / module->lanes));
    double allowance = module->mostly_reads ? fetching_seconds : least_seconds;
    return all > 2 * one + allowance && (2 * one > least_seconds || all > slow_seconds);
}

/* An instruction of a small GPU does a few operations. Only its driver can tell for sure, so this
 * is a reason to shrink a shader, and none to refuse it. */
static bool has_too_many_instructions(const Module *module, Effort effort)
{
    enum { OPERATIONS_AN_INSTRUCTION = 2 };
    int most = module->traits->instructions;
    return most && effort.operations > OPERATIONS_AN_INSTRUCTION * most;
}

/* The layout is chosen afresh. */
static _Noreturn void start_over(Module *module)
{
    module->linker->findings->long_loops = false;
    fk_start_over(module->linker);
}

static void try_compaction(Module *module, Effort effort, Compaction *compaction)
{
    double seconds = fk_compile_seconds(effort);
    if (compaction->state == COMPACTION_TENTATIVE) {
        double budget = module->limits.loop_iterations;
        bool may_be_cut = budget > 0 && fk_loop_cost(module).bound * module->lanes > budget;
        bool is_worthwhile = !may_be_cut && seconds < 0.7 * compaction->spelled_seconds;
        if (compaction->is_needed ? !is_beyond_limits(effort) : is_worthwhile)
            return;
        compaction->state = COMPACTION_GIVEN_UP;
        start_over(module);
    }
    /* A block kernel's planner has weighed its unrolling already. */
    if (compaction->state == COMPACTION_UNTRIED && seconds > slow_seconds &&
        (module->could_be_compact || effort.stores > 0) && !module->block) {
        *compaction = (Compaction){COMPACTION_TENTATIVE, seconds, is_beyond_limits(effort)};
        start_over(module);
    }
}

Compaction fk_first_compaction(bool is_wanted)
{
    return is_wanted ? (Compaction){COMPACTION_TENTATIVE, INFINITY, true} : (Compaction){0};
}

bool fk_give_up_compaction(Compaction *compaction, fk_error *error)
{
    if (compaction->state != COMPACTION_TENTATIVE || (error && error->status == FK_ERROR_MEMORY))
        return false;
    compaction->state = COMPACTION_GIVEN_UP;
    if (error)
        *error = (fk_error){0};
    return true;
}

/* Refusing ------------------------------------------------------------------------------------ */

/* An unrolled loop that is smaller than this allows is not what made the shader large. */
enum { MOST_OPERATIONS_A_NODE = 64 };

/* The first of the user's functions that is too much by itself, or else the entry. */
static const Function *find_culprit(const Module *module)
{
    FOR_EACH (const Function, function, module->functions) {
        if (function != module->main && !function->is_trusted &&
            is_beyond_limits(*function->effort))
            return function;
    }
    return module->entry;
}

static _Noreturn void refuse(Module *module, Effort effort)
{
    Job *job = module->job;
    const char *other_layout =
        module->lanes > 1 && !is_beyond_limits(fk_scale_effort(effort, 1.0 / module->lanes))
            ? ", or use layout auto or unpacked, which compiles the kernel once a texel"
            : "";
    const Var *array = effort.largest_array;
    Effort arrays = {.cells = effort.cells, .stores = effort.stores, .largest_array = array};
    if (array && 2 * fk_compile_seconds(arrays) > fmax(fewest_seconds(effort), most_seconds))
        fk_fail(job, FK_ERROR_LIMIT, array->at ? array->at : module->entry->at,
                "the array '%s' would take the driver minutes to compile: it is indexed at run "
                "time, and with every call expanded such arrays hold %.0f values; make it smaller, "
                "fill it in a loop, or keep its values in a tensor%s",
                array->name->text, effort.cells, other_layout);

    const Function *culprit = find_culprit(module);
    Effort own = culprit == module->entry ? effort : *culprit->effort;
    bool is_unrolling = (double)module->unrolled_growth * MOST_OPERATIONS_A_NODE > own.operations;
    bool is_of_branches = fk_compile_gigabytes(own) > most_gigabytes;
    double size = is_of_branches ? own.branches : own.operations;
    const char *unit = is_of_branches ? "branches" : "operations";
    if (is_unrolling)
        fk_fail(
            job, FK_ERROR_LIMIT, module->unrolled_at,
            "unrolled, this loop brings the shader to %.0f %s, which would take the driver minutes "
            "or gigabytes to compile; take fewer trips, or split the work over several runs%s",
            size, unit, other_layout);
    fk_fail(
        job, FK_ERROR_LIMIT, culprit->at,
        "with every call expanded, as drivers do, '%s' comes to %.0f %s, which would take minutes "
        "or gigabytes to compile; call what repeats from a loop, or split the work over "
        "several runs%s",
        culprit->name->text, size, unit, other_layout);
}

/* A driver with a loop budget takes twice the time and memory for each level of a deep nest, a
 * fence's too: 16 take a second and 200 MB. */
enum { MAX_LOOP_NESTING = 21, MAX_FENCED_NESTING = 12 };

static void prevent_loop_stall(Module *module, Effort effort)
{
    if (effort.nesting > MAX_LOOP_NESTING)
        fk_fail(module->job, FK_ERROR_LIMIT, effort.innermost,
                "loops nest %d deep here, counting those of the callers, and beyond %d the driver "
                "takes minutes and gigabytes to compile them; let one loop count through several",
                effort.nesting, MAX_LOOP_NESTING);
    module->needs_fences =
        effort.possible_loops > module->traits->quick_loops && effort.nesting <= MAX_FENCED_NESTING;
}

/* Nothing can stop a driver while it compiles. The figures for branches are SwiftShader's. */
static void insist_on_brief_compiling(Module *module, Effort effort)
{
    const double allowed_seconds = module->traits->is_software ? 3 : 15;
    const double seconds_a_path = 4e-7, branches_in_a_second = 600;
    double seconds = fewest_seconds(effort);
    if (fk_has_quirk(module->traits, QUIRK_STALLS_ON_BRANCHES)) {
        LoopPaths paths = fk_most_loop_paths(module);
        if (paths.count * seconds_a_path > allowed_seconds)
            fk_fail(module->job, FK_ERROR_LIMIT, paths.at,
                    "this loop would take the driver too long to compile: there are %.3g ways "
                    "through a trip, as each 'else' and early 'return' doubles them",
                    paths.count);
        seconds += pow(effort.branches / branches_in_a_second, 2);
    }
    if (seconds > allowed_seconds)
        fk_fail(module->job, FK_ERROR_LIMIT, module->entry->at,
                "the shader would take the driver too long to compile: with every call expanded, "
                "it has %.0f operations, %.0f branches and %.0f values in indexed arrays",
                effort.operations, effort.branches, effort.cells);
}

void fk_prevent_stall(Module *module, Compaction *compaction)
{
    if (!module->linker->last->output.grid.texel_count)
        return;
    Effort effort = fk_effort(module);
    module->has_costly_lanes =
        module->lanes > 1 && (are_lanes_too_costly(module, effort) || is_beyond_limits(effort) ||
                              has_too_many_instructions(module, effort));
    if (module->has_costly_lanes)
        fk_try_one_value_a_texel(module->linker);
    try_compaction(module, effort, compaction);
    if (is_beyond_limits(effort))
        refuse(module, effort);
    if (module->max_operations)
        insist_on_brief_compiling(module, effort);
    if (module->limits.loop_iterations > 0)
        prevent_loop_stall(module, effort);
}
