/* What a node makes of operands that have been run. */
#include "passes/prove/prover.h"

/* That of a scalar, for any component. */
static Known component(const Known *value, const Type *type, int index)
{
    return value[index < fk_width(type) ? index : 0];
}

void fk_apply_operator(Prover *prover, Expr *expr, const Known *left, const Known *right,
                       Known *value)
{
    const Type *a = expr->args[0]->type, *b = expr->args[1]->type;
    bool compares_wholes = expr->type == TYPE_BOOL && !fk_is_scalar(a);
    bool is_product_of_matrix = expr->op == TOKEN_STAR && fk_multiply_as_matrices(a, b);
    if (compares_wholes || is_product_of_matrix) {
        fk_fill(value, expr->type,
                fk_unknown(fk_any_of(left, a).causes | fk_any_of(right, b).causes));
        return;
    }
    fk_judge(prover, expr, right, b->scalars);
    for (int i = 0; i < expr->type->scalars; i++)
        value[i] =
            fk_known_binary(expr->op, a->base, component(left, a, i), component(right, b, i));
}

bool fk_may_equal(Known known, const Expr *constant)
{
    double value = fk_known_constant(constant->type->base, *constant->value).range.low;
    return value >= known.range.low && value <= known.range.high;
}

Expr *fk_vector_test(const Expr *condition)
{
    bool is_reduction = condition->kind == EXPR_BUILTIN &&
                        (condition->builtin == BUILTIN_ANY || condition->builtin == BUILTIN_ALL);
    Expr *test = is_reduction ? condition->args[0] : NULL;
    return test && test->kind == EXPR_BUILTIN && fk_comparison_of(test->builtin) != TOKEN_END
               ? test
               : NULL;
}

int fk_construct_with(const Expr *expr, int index, const Known *arg, Known *value, int count)
{
    const Type *type = expr->type, *from = expr->args[index]->type;
    bool is_pooled = fk_is_pooled(type) || (fk_is_matrix(type) && expr->count == 1);
    for (int k = 0; k < fk_width(from); k++) {
        Known scalar =
            fk_is_basic(type) ? fk_known_conversion(type->base, from->base, arg[k]) : arg[k];
        if (is_pooled && count)
            *value = fk_either(*value, scalar);
        else if (count < fk_width(type))
            value[count++] = scalar;
    }
    /* A matrix is filled up from the identity. */
    if (is_pooled && fk_is_matrix(type))
        *value = fk_either(*value, fk_known_within(0, 1));
    if (count == 1 && index == expr->count - 1)
        fk_fill(value, type, *value);
    return count;
}

/* Which one a function's parameter stands for is not kept track of. */
static Known size_of_texture(const Var *sampler, int axis)
{
    if (!sampler || !sampler->input)
        return fk_known_within(1, INT32_MAX);
    double size = axis ? sampler->input->spec.height : sampler->input->spec.width;
    return fk_known_within(size, size);
}

static void judge_fetch(Prover *prover, Expr *fetch, const Known *position)
{
    const Var *sampler = fk_root_var(fetch->args[0]);
    int offset = fk_builtin_offset_argument(fetch->builtin);
    Known operands[4];
    for (int i = 0; i < 2; i++) {
        double shift = offset < 0 ? 0 : fk_value_of(fetch->args[offset])[i].i;
        operands[i] =
            fk_known_binary(TOKEN_PLUS, BASE_INT, position[i], fk_known_within(shift, shift));
        operands[i + 2] = size_of_texture(sampler, i);
    }
    fk_judge(prover, fetch, operands, 4);
}

void fk_apply_builtin(Prover *prover, Expr *expr, Known args[MOST_ARGS][MAX_WIDTH], unsigned causes,
                      Known *value)
{
    if (fk_builtin_is_fetch(expr->builtin))
        judge_fetch(prover, expr, args[1]);
    for (int i = 0; expr->builtin == BUILTIN_TEXTURE_SIZE && i < 2; i++)
        value[i] = size_of_texture(fk_root_var(expr->args[0]), i);
    if (expr->builtin == BUILTIN_TEXTURE_SIZE)
        return;

    const Type *first = expr->args[0]->type;
    if (expr->builtin == BUILTIN_ANY || expr->builtin == BUILTIN_ALL) {
        *value = args[0][0];
        for (int i = 1; i < first->scalars; i++)
            *value = fk_known_binary(expr->builtin == BUILTIN_ANY ? TOKEN_OR : TOKEN_AND, BASE_BOOL,
                                     *value, args[0][i]);
        return;
    }
    bool is_by_component = expr->builtin <= BUILTIN_SMOOTHSTEP ||
                           (expr->builtin >= BUILTIN_LESS_THAN && expr->builtin <= BUILTIN_NOT);
    fk_fill(value, expr->type, fk_unknown(causes));
    for (int i = 0; is_by_component && i < expr->type->scalars; i++) {
        Known scalars[MOST_ARGS];
        for (int k = 0; k < expr->count; k++)
            scalars[k] = component(args[k], expr->args[k]->type, i);
        value[i] = fk_known_builtin(expr->builtin, first->base, scalars, expr->count);
    }
}

/* Our own routines that return nothing only work on indices, and any other may fetch. */
void fk_skip_call(Prover *prover, Expr *call, Known *args, Known *result)
{
    const Function *callee = call->function;
    unsigned causes = callee->is_trusted && callee->result == TYPE_VOID ? 0 : FROM_DATA;
    causes |= callee->is_trusted ? 0 : FROM_PARAMETERS;
    Known operands[FK_MAX_RANK] = {0};
    int count = 0;
    for (int i = 0; i < call->count; i++) {
        const Type *type = call->args[i]->type;
        causes |= fk_any_of(&args[i * MAX_WIDTH], type).causes;
        for (int k = 0; k < fk_width(type) && count < FK_MAX_RANK; k++)
            operands[count++] = fk_known_as(BASE_INT, args[i * MAX_WIDTH + k]);
    }
    fk_judge(prover, call, operands, count);

    for (int i = 0; i < call->count; i++)
        fk_fill(&args[i * MAX_WIDTH], call->args[i]->type, fk_unknown(causes));
    for (int i = 0; callee->has_effects && i < prover->global_cells; i++)
        prover->now->cells[i] = fk_unknown(ALL_CAUSES);
    if (!callee->is_trusted)
        prover->loop_causes |= causes;
    fk_fill(result, call->type, fk_unknown(causes));
    if (callee->sizes)
        *result = (Known){.range = fk_range_of_size(callee->sizes, operands[0].range),
                          .causes = operands[0].causes};
}
