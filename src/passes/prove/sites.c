/* Which nodes can be faults, and whether one is, by what is known of its operands. */
#include "glsl/parse/parse.h"
#include "passes/prove/message.h"
#include "passes/prove/prove.h"
#include "passes/prove/prover.h"

bool fk_is_guarded(const Module *module, const Function *function)
{
    return !function->is_trusted && (function->is_checked || module->safe || module->check);
}

static bool is_expectation(const Function *callee)
{
    return callee->role == ROLE_EXPECTATION && callee->has_effects;
}

bool fk_is_expectation(const Expr *expr, FaultKind *kind)
{
    if (expr->kind != EXPR_CALL || !is_expectation(expr->function))
        return false;
    const Type *type = expr->args[0]->type;
    *kind = expr->count > 1      ? FAULT_OPERATOR_INDEX
            : type == TYPE_BOOL  ? FAULT_INT64
            : type == TYPE_FLOAT ? FAULT_FLOAT64
                                 : FAULT_DIVISION;
    return true;
}

bool fk_has_expectations(const Function *function)
{
    for (size_t i = 0; i < function->callees.count; i++)
        if (is_expectation(function->callees.items[i]))
            return true;
    return false;
}

/* Through a user's accessor, it is the accessor's own reads that count. */
static bool is_checked_read(const Prover *prover, const Function *callee)
{
    return callee->reads_input && callee->reads_input->spec.shape.rank > 0 &&
           !callee->is_the_references && !TABLE_GET(prover->followed, callee);
}

static bool is_users_site(const Prover *prover, const Expr *expr, FaultKind *kind)
{
    switch (expr->kind) {
    case EXPR_INDEX: *kind = FAULT_ARRAY_INDEX; return fk_fixed_index(expr) < 0;
    case EXPR_BINARY:
    case EXPR_ASSIGN: *kind = FAULT_DIVISION; return fk_may_divide_by_zero(expr);
    case EXPR_BUILTIN: *kind = FAULT_TEXEL; return fk_builtin_is_fetch(expr->builtin);
    case EXPR_CALL:
        *kind = expr->function->sizes ? FAULT_AXIS : FAULT_TENSOR_INDEX;
        return expr->function->sizes || is_checked_read(prover, expr->function);
    default: return false;
    }
}

bool fk_is_site(const Prover *prover, const Function *function, const Expr *expr, FaultKind *kind)
{
    if (fk_is_expectation(expr, kind))
        return !prover->module->unchecked;
    return fk_is_guarded(prover->module, function) && is_users_site(prover, expr, kind) &&
           (prover->kinds & FAULT_BIT(*kind));
}

int fk_stage_of(const Function *function)
{
    return function->routine && !function->is_trusted ? function->routine->unit->front->stage : -1;
}

FaultSite fk_site_of(const Function *function, const Expr *expr, FaultKind kind)
{
    return (FaultSite){.kind = kind,
                       .at = expr->at,
                       .stage = fk_stage_of(function),
                       .input = kind == FAULT_TENSOR_INDEX ? expr->function->reads_input : NULL,
                       .indexed = kind == FAULT_ARRAY_INDEX ? expr->args[0]->type : NULL,
                       .size = kind == FAULT_AXIS ? expr->function : NULL};
}

void fk_doubt(Prover *prover, Expr *site, FaultKind kind, unsigned causes)
{
    Doubts *doubts = &prover->doubts;
    site->may_fault = true;
    doubts->kinds |= FAULT_BIT(kind);
    if (kind == FAULT_ARRAY_INDEX)
        return;
    FaultSite found = fk_site_of(prover->function, site, kind);
    doubts->causes |= causes & ALL_CAUSES;
    if (fk_fault_value_count(&found) > doubts->value_count)
        doubts->value_count = fk_fault_value_count(&found);
}

/* Whether some value of an operand is a fault, and whether all are. */
typedef struct Verdict {
    bool may_fault, must_fault;
} Verdict;

static Verdict unless_within(Known value, Range low, Range high)
{
    return (Verdict){!fk_is_within(value, low.high, high.low),
                     value.range.high < low.low || value.range.low > high.high};
}

static Verdict unless_below(Known index, int count)
{
    return unless_within(index, fk_point(0), fk_point(count - 1));
}

static Verdict verdict_on(const Expr *expr, FaultKind kind, const Known *operands, int index)
{
    Known value = operands[index];
    switch (kind) {
    case FAULT_TENSOR_INDEX:
        return unless_below(value, expr->function->reads_input->spec.shape.dims[index]);
    case FAULT_TEXEL:
        if (index >= 2)
            return (Verdict){0};
        return unless_within(value, fk_point(0), fk_sum(operands[index + 2].range, fk_point(-1)));
    case FAULT_ARRAY_INDEX: return unless_below(value, fk_index_count(expr->args[0]->type));
    case FAULT_AXIS: {
        int rank = expr->function->sizes->rank;
        return unless_within(value, fk_point(-rank), fk_point(rank - 1));
    }
    case FAULT_OPERATOR_INDEX:
        return unless_within(*operands, operands[1].range, operands[2].range);
    default: return (Verdict){fk_may_be_zero(value), fk_is_within(value, 0, 0)};
    }
}

/* The message needs every index. */
static void note_certain(Prover *prover, FaultSite site, const Known *operands)
{
    CertainFault fault = {.site = site};
    for (int i = 0; i < fk_fault_value_count(&site); i++) {
        if (!fk_is_point(operands[i].range))
            return;
        fault.values[i] = (int32_t)operands[i].range.low;
    }
    prover->certain = fault;
    prover->has_certain = true;
    prover->steps_left = -1;
}

void fk_judge(Prover *prover, Expr *expr, const Known *operands, int count)
{
    FaultKind kind;
    if (fk_has_given_up(prover) || !prover->now->is_reached ||
        !fk_is_site(prover, prover->function, expr, &kind))
        return;
    unsigned control = prover->now->control, causes = control;
    bool may_fault = false, must_fault = false;
    for (int i = 0; i < count; i++) {
        Verdict verdict = verdict_on(expr, kind, operands, i);
        causes |= verdict.may_fault ? operands[i].causes : 0;
        may_fault |= verdict.may_fault;
        must_fault |= verdict.must_fault;
    }
    if (may_fault)
        fk_doubt(prover, expr, kind, causes);
    if (must_fault && prover->seeks_certain && !(control & IS_UNSURE) && kind != FAULT_ARRAY_INDEX)
        note_certain(prover, fk_site_of(prover->function, expr, kind), operands);
}
