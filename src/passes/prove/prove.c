/* The prover's runs of a kernel: a quick one for all elements at once; a patient one if that
 * leaves doubts; and then runs of single elements, in search of a fault that is certain. */
#include "passes/prove/prove.h"

#include <limits.h>

#include "layout/format.h"
#include "passes/analysis/cost.h"
#include "passes/prove/message.h"
#include "passes/prove/prover.h"

enum {
    QUICK_STEPS = 1 << 20,
    PATIENT_STEPS = 1 << 15,
    PATIENT_TRIPS = 64,
    SEARCH_STEPS = 1 << 16 /* for the corners of the output, and again for the first element */
};

typedef struct Site {
    Expr *expr;
    const Function *function;
    FaultKind kind;
    bool may_fault; /* by the best run for all elements */
} Site;

typedef struct Proof {
    Prover prover;
    VECTOR(Site) sites;
    Range box[FK_MAX_RANK]; /* the indices that the entry is run for */
    int rank;               /* 0 unless it takes those of an element */
} Proof;

/* Finding the sites -------------------------------------------------------------------------- */

static Expr *note_site(Expr *expr, void *context)
{
    Proof *proof = context;
    Prover *prover = &proof->prover;
    Site site = {.expr = expr, .function = prover->function};
    expr->may_fault = false;
    if (fk_is_site(prover, site.function, expr, &site.kind))
        PUSH(prover->module->job, proof->sites, site);
    return expr;
}

static void find_sites(Proof *proof)
{
    Prover *prover = &proof->prover;
    FOR_EACH (Function, function, prover->module->functions) {
        size_t count = proof->sites.count;
        bool is_followed = fk_is_guarded(prover->module, function);
        prover->function = function;
        if (is_followed || fk_has_expectations(function))
            fk_rewrite_exprs(function->body, note_site, proof);
        for (size_t i = 0; i < function->callees.count; i++)
            is_followed |= TABLE_GET(prover->followed, function->callees.items[i]);
        if (is_followed || proof->sites.count > count)
            TABLE_SET(prover->module->job, prover->followed, function, true);
    }
}

/* Running ------------------------------------------------------------------------------------ */

static void declare_globals(Prover *prover)
{
    FOR_EACH (Var, global, prover->module->globals) {
        if (global->storage != VAR_GLOBAL || global->value || global->is_private)
            continue;
        Known start[MAX_WIDTH];
        if (global->initialiser)
            fk_read_fixed(prover, global->initialiser, global->type, 0, 0, start);
        else
            fk_fill(start, global->type, fk_unknown(ALL_CAUSES));
        fk_state_declare(prover, global, start);
    }
    prover->global_cells = prover->now->count;
}

static void judge_result(Prover *prover, const Function *entry, const Known *result)
{
    Range held = fk_storage_range(prover->module->checked_storage);
    bool may_overflow = entry->result == TYPE_VOID;
    unsigned causes = may_overflow ? ALL_CAUSES : 0;
    for (int i = 0; entry->result != TYPE_VOID && i < entry->result->scalars; i++) {
        may_overflow |= !fk_is_within(result[i], held.low, held.high);
        causes |= result[i].causes;
    }
    if (may_overflow) {
        prover->doubts.kinds |= FAULT_BIT(FAULT_STORAGE);
        prover->doubts.causes |= causes;
    }
}

/* The entry, or the function that computes a block for it. */
static void run_root(Proof *proof, const Function *root)
{
    Prover *prover = &proof->prover;
    Module *module = prover->module;
    prover->now = NULL;
    prover->now = fk_state_new(prover);
    prover->now->is_reached = true;
    prover->function = root;
    prover->jumps = 0;
    declare_globals(prover);

    Known *args = NEW_ARRAY(module->job, Known, (root->param_count + 1) * MAX_WIDTH);
    const Var *indices = root->param_count ? root->params[0] : NULL;
    for (int i = 0; indices && indices->storage == VAR_IN && i < indices->type->scalars; i++) {
        if (root == module->entry && proof->rank)
            args[i].range = proof->box[i];
        else
            args[i] = indices->extents ? fk_known_within(0, fmax(indices->extents[i] - 1, 0))
                                       : fk_unknown(0);
    }
    Known *result = &args[root->param_count * MAX_WIDTH];
    fk_run_function(prover, root, args, result);
    if (root == module->entry && (prover->kinds & FAULT_BIT(FAULT_STORAGE)))
        judge_result(prover, root, result);
    fk_state_drop(prover, prover->now);
}

/* False if it gave up. */
static bool run_kernel(Proof *proof)
{
    Prover *prover = &proof->prover;
    const Function *entry = prover->module->entry, *block = prover->module->block;
    prover->doubts = (Doubts){0};
    prover->loop_causes = 0;
    if (block && TABLE_GET(prover->followed, block))
        run_root(proof, block);
    else if (block)
        prover->loop_causes = ALL_CAUSES;
    if (TABLE_GET(prover->followed, entry)) {
        run_root(proof, entry);
    } else {
        prover->loop_causes = ALL_CAUSES;
        Known result[MAX_WIDTH];
        fk_fill(result, TYPE_VEC4, fk_unknown(FROM_DATA));
        if (prover->kinds & FAULT_BIT(FAULT_STORAGE))
            judge_result(prover, entry, result);
    }
    return !fk_has_given_up(prover);
}

static bool run_afresh(Proof *proof, int trips, long steps)
{
    for (size_t i = 0; i < proof->sites.count; i++)
        proof->sites.items[i].expr->may_fault = false;
    proof->prover.followed_trips = trips;
    proof->prover.steps_left = steps;
    return run_kernel(proof);
}

static void keep_doubts(Proof *proof)
{
    proof->prover.module->doubts = proof->prover.doubts;
    for (size_t i = 0; i < proof->sites.count; i++)
        proof->sites.items[i].may_fault = proof->sites.items[i].expr->may_fault;
}

static void doubt_everything(Proof *proof)
{
    Prover *prover = &proof->prover;
    prover->doubts =
        (Doubts){.kinds = prover->kinds & FAULT_BIT(FAULT_STORAGE), .causes = ALL_CAUSES};
    prover->loop_causes = ALL_CAUSES;
    for (size_t i = 0; i < proof->sites.count; i++) {
        prover->function = proof->sites.items[i].function;
        fk_doubt(prover, proof->sites.items[i].expr, proof->sites.items[i].kind, ALL_CAUSES);
    }
}

static bool has_loops(const Prover *prover)
{
    FOR_EACH (const Function, function, prover->module->functions) {
        if (TABLE_GET(prover->followed, function) && (function->features & HAS_LOOP))
            return true;
    }
    return false;
}

static void find_doubts(Proof *proof)
{
    Prover *prover = &proof->prover;
    Module *module = prover->module;
    bool is_complete = run_afresh(proof, 0, QUICK_STEPS);
    if (!is_complete)
        doubt_everything(proof);
    keep_doubts(proof);
    module->loop_causes = prover->loop_causes;
    if (is_complete && (module->doubts.kinds & ~FAULT_BIT(FAULT_STORAGE)) && has_loops(prover) &&
        run_afresh(proof, PATIENT_TRIPS, PATIENT_STEPS))
        keep_doubts(proof);
}

/* Faults that are certain -------------------------------------------------------------------- */

static bool may_fault(const Doubts *doubts)
{
    return doubts->kinds & ~(FAULT_BIT(FAULT_ARRAY_INDEX) | FAULT_BIT(FAULT_STORAGE));
}

/* The box is one element. */
static bool is_certain_there(Proof *proof)
{
    Prover *prover = &proof->prover;
    prover->seeks_certain = true;
    prover->followed_trips = INT_MAX;
    prover->has_certain = false;
    run_kernel(proof);
    return prover->has_certain;
}

/* Most faults are at an edge. Leaves the box at the first corner that has one. */
static bool find_faulty_corner(Proof *proof, const int *dims)
{
    for (unsigned corner = 0; corner < 1u << proof->rank; corner++) {
        bool is_new = true;
        for (int axis = 0; axis < proof->rank; axis++) {
            bool is_last = corner >> (proof->rank - 1 - axis) & 1;
            proof->box[axis] = fk_point(is_last ? dims[axis] - 1 : 0);
            is_new &= !is_last || dims[axis] > 1;
        }
        if (is_new && is_certain_there(proof))
            return true;
        if (fk_has_given_up(&proof->prover))
            break;
    }
    return false;
}

/* Halves the box in row-major order, passing over the parts that are sure to have no fault. Leaves
 * it at the element that it finds. */
static bool find_first_fault(Proof *proof)
{
    Prover *prover = &proof->prover;
    int axis = 0;
    while (axis < proof->rank && fk_is_point(proof->box[axis]))
        axis++;
    if (axis == proof->rank)
        return is_certain_there(proof);
    prover->seeks_certain = false;
    prover->followed_trips = 0;
    if (!run_kernel(proof) || !may_fault(&prover->doubts))
        return false;

    Range whole = proof->box[axis];
    double middle = floor((whole.low + whole.high) / 2);
    proof->box[axis] = (Range){whole.low, middle};
    if (find_first_fault(proof))
        return true;
    proof->box[axis] = (Range){middle + 1, whole.high};
    if (find_first_fault(proof))
        return true;
    proof->box[axis] = whole;
    return false;
}

static void take_all_elements(Proof *proof)
{
    for (int axis = 0; axis < proof->rank; axis++)
        proof->box[axis] = (Range){0, fmax(proof->prover.module->shape.dims[axis] - 1, 0)};
}

static void refuse_certain_fault(Proof *proof)
{
    Prover *prover = &proof->prover;
    fk_shape shape = prover->module->shape;
    prover->steps_left = SEARCH_STEPS;
    if (!find_faulty_corner(proof, shape.dims))
        return;

    Proof corner = *proof;
    prover->steps_left = SEARCH_STEPS;
    take_all_elements(proof);
    const Proof *found = find_first_fault(proof) ? proof : &corner;
    int position[FK_MAX_RANK] = {0};
    for (int axis = 0; axis < found->rank; axis++)
        position[axis] = (int)found->box[axis].low;
    Job *job = prover->module->job;
    FaultText text = fk_describe_site(prover->module, &found->prover.certain.site);
    fk_report_fault(&text, found->prover.certain.values, (fk_shape){position, shape.rank},
                    job->error);
    fk_escape(job);
}

/* The whole -----------------------------------------------------------------------------------*/

static unsigned kinds_to_look_for(const Module *module)
{
    unsigned kinds = FAULT_BIT(FAULT_ARRAY_INDEX);
    if (module->check)
        return kinds | FAULT_BIT(FAULT_AXIS);
    if (module->unchecked)
        return kinds;
    kinds |= module->checked_storage ? FAULT_BIT(FAULT_STORAGE) : 0;
    if (!module->safe)
        kinds |= FAULT_BIT(FAULT_TENSOR_INDEX) | FAULT_BIT(FAULT_TEXEL) | FAULT_BIT(FAULT_DIVISION);
    return kinds;
}

bool fk_pass_prove(Module *module, Function *main)
{
    (void)main;
    Proof proof = {.prover = {.module = module, .kinds = kinds_to_look_for(module)}};
    const Function *entry = module->entry;
    module->loop_causes = ALL_CAUSES;
    find_sites(&proof);
    if (!proof.sites.count && !(proof.prover.kinds & FAULT_BIT(FAULT_STORAGE)) &&
        !fk_may_be_cut(module))
        return false;

    bool takes_indices = entry->param_count && entry->params[0]->storage == VAR_IN;
    proof.rank = module->computes_elements && takes_indices ? module->shape.rank : 0;
    take_all_elements(&proof);
    find_doubts(&proof);
    if (may_fault(&module->doubts) && !module->defers_faults && fk_shape_count(module->shape) > 0)
        refuse_certain_fault(&proof);
    for (size_t i = 0; i < proof.sites.count; i++)
        proof.sites.items[i].expr->may_fault = proof.sites.items[i].may_fault;
    return false;
}
