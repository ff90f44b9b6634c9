/* Running an expression on what is known of its operands. */
#include "passes/prove/prover.h"

/* Values ------------------------------------------------------------------------------------- */

static bool is_whole(const Type *type)
{
    return type->scalars > MAX_WIDTH;
}

static void fill(Known *value, const Type *type, Known known)
{
    for (int i = 0; i < fk_width(type); i++)
        value[i] = known;
}

static Known any_of(const Known *value, const Type *type)
{
    Known known = value[0];
    for (int i = 1; i < fk_width(type); i++)
        known = fk_either(known, value[i]);
    return known;
}

static void add_causes(Known *value, const Type *type, unsigned causes)
{
    for (int i = 0; i < fk_width(type); i++)
        value[i].causes |= causes & ALL_CAUSES;
}

/* That of a scalar, for any component. */
static Known component(const Known *value, const Type *type, int index)
{
    return value[index < fk_width(type) ? index : 0];
}

static BaseType base_of_scalar(const Type *type, int index)
{
    if (type->base == BASE_ARRAY)
        return base_of_scalar(type->element, index % type->element->scalars);
    if (type->base != BASE_STRUCT)
        return type->base;
    const Field *field = type->record->fields;
    while (index >= field->offset + field->type->scalars)
        field++;
    return base_of_scalar(field->type, index - field->offset);
}

static Known parameter_within(const Range *bounds)
{
    if (!bounds || !fk_is_finite(*bounds))
        return fk_unknown(FROM_PARAMETERS);
    return (Known){.range = *bounds, .causes = FROM_PARAMETERS};
}

/* Of a constant or a parameter. */
static Known fixed_scalar(const Expr *expr, int index)
{
    const Scalar *value = fk_value_of(expr);
    if (value)
        return fk_known_constant(base_of_scalar(expr->type, index), value[index]);
    return parameter_within(expr->var->bounds ? &expr->var->bounds[index] : NULL);
}

static bool is_fixed(const Expr *expr)
{
    return fk_value_of(expr) || (expr->kind == EXPR_VAR && expr->var->storage == VAR_UNIFORM &&
                                 !expr->type->has_sampler);
}

/* Any of the items `first` to `last` of a constant or a parameter, each of type `item`. */
static void read_fixed(Prover *prover, const Expr *expr, const Type *item, int first, int last,
                       Known *value)
{
    int count = (last - first + 1) * item->scalars, width = fk_width(item);
    prover->steps_left -= count / 4;
    for (int i = 0; i < count; i++) {
        Known scalar = fixed_scalar(expr, first * item->scalars + i);
        value[i % width] = i < width ? scalar : fk_either(value[i % width], scalar);
    }
}

static void read_variable(const Prover *prover, const Var *var, Known *value)
{
    const Known *cells = fk_cells_of(prover, var);
    bool is_position = var->storage == VAR_VARYING || var->storage == VAR_GL;
    if (cells)
        memcpy(value, cells, (size_t)fk_width(var->type) * sizeof *value);
    else
        fill(value, var->type, fk_unknown(is_position ? 0 : FROM_DATA));
}

/* Places ------------------------------------------------------------------------------------- */

/* Parts of a value: for each scalar, a bit for each of the value's that it may be. */
typedef struct Parts {
    uint16_t bits[MAX_WIDTH];
    bool is_vague; /* They are parts of a value that is known as a whole. */
    unsigned causes;
} Parts;

static Parts all_of(const Type *type)
{
    Parts parts = {0};
    for (int i = 0; i < fk_width(type); i++)
        parts.bits[i] = (uint16_t)(1u << i);
    return parts;
}

/* An index out of range is clamped. */
static Known run_index(Prover *prover, Expr *expr)
{
    Known index[MAX_WIDTH];
    fk_run_expr(prover, expr->args[1], index);
    fk_judge(prover, expr, index, 1);
    double last = fk_index_count(expr->args[0]->type) - 1;
    index->range =
        (Range){fmin(fmax(index->range.low, 0), last), fmin(fmax(index->range.high, 0), last)};
    return *index;
}

/* What an index, a field or a swizzle picks from the parts that its operand is. */
static Parts pick(Prover *prover, Expr *link, Parts from)
{
    const Type *outer = link->args[0]->type;
    int width = fk_width(link->type);
    Known index = link->kind == EXPR_INDEX ? run_index(prover, link) : fk_known_within(0, 0);
    int offset = link->kind == EXPR_FIELD ? outer->record->fields[link->field].offset : 0;
    Parts parts = {.is_vague = from.is_vague || is_whole(outer),
                   .causes = from.causes | index.causes};
    for (int i = 0; i < width; i++) {
        if (parts.is_vague)
            parts.bits[i] = from.bits[0];
        else if (link->kind == EXPR_SWIZZLE)
            parts.bits[i] = from.bits[link->swizzle[i]];
        else
            for (int item = (int)index.range.low; item <= (int)index.range.high; item++)
                parts.bits[i] |= from.bits[offset + item * width + i];
    }
    return parts;
}

static void read_parts(const Parts *parts, const Known *whole, const Type *type, Known *value)
{
    for (int i = 0; i < fk_width(type); i++) {
        bool is_first = true;
        for (int cell = 0; parts->bits[i] >> cell; cell++) {
            if (!(parts->bits[i] >> cell & 1))
                continue;
            value[i] = is_first ? whole[cell] : fk_either(value[i], whole[cell]);
            is_first = false;
        }
    }
    add_causes(value, type, parts->causes);
}

static Parts run_place(Prover *prover, Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return all_of(expr->type);
    return pick(prover, expr, run_place(prover, expr->args[0]));
}

static void read_place(const Prover *prover, const Expr *place, const Parts *parts, Known *value)
{
    Known whole[MAX_WIDTH];
    read_variable(prover, fk_root_var(place), whole);
    read_parts(parts, whole, place->type, value);
    for (int i = 0; fk_is_basic(place->type) && i < place->type->scalars; i++)
        value[i] = fk_known_as(place->type->base, value[i]);
}

static bool is_sure(const Parts *parts, int index)
{
    return !parts->is_vague && !(parts->bits[index] & (parts->bits[index] - 1));
}

static void write_place(Prover *prover, const Expr *place, const Parts *parts, const Known *value)
{
    Known *cells = fk_cells_of(prover, fk_root_var(place));
    for (int i = 0; cells && i < fk_width(place->type); i++) {
        Known written = value[i];
        written.causes |= (parts->causes | prover->now->control) & ALL_CAUSES;
        for (int cell = 0; parts->bits[i] >> cell; cell++)
            if (parts->bits[i] >> cell & 1)
                cells[cell] = is_sure(parts, i) ? written : fk_either(cells[cell], written);
    }
}

static bool is_plain_place(const Expr *expr)
{
    while (fk_is_link(expr) && (expr->kind != EXPR_INDEX || fk_value_of(expr->args[1])))
        expr = expr->args[0];
    return expr->kind == EXPR_VAR;
}

Known *fk_named_cell(Prover *prover, Expr *expr, int component)
{
    Known *cells = is_plain_place(expr) ? fk_cells_of(prover, fk_root_var(expr)) : NULL;
    if (!cells)
        return NULL;
    Parts parts = run_place(prover, expr);
    for (int cell = 0; !parts.is_vague && cell < MAX_WIDTH; cell++)
        if (parts.bits[component] == 1u << cell)
            return &cells[cell];
    return NULL;
}

static void run_link(Prover *prover, Expr *link, Known *value)
{
    Expr *operand = link->args[0];
    if (link->kind == EXPR_INDEX && is_fixed(operand)) {
        Known index = run_index(prover, link);
        read_fixed(prover, operand, link->type, (int)index.range.low, (int)index.range.high, value);
        add_causes(value, link->type, index.causes);
        return;
    }
    Known whole[MAX_WIDTH];
    fk_run_expr(prover, operand, whole);
    Parts parts = pick(prover, link, all_of(operand->type));
    read_parts(&parts, whole, link->type, value);
}

/* Operations --------------------------------------------------------------------------------- */

/* `expr` is a binary operation or its assignment. `value` may be `left`. */
static void operate(Prover *prover, Expr *expr, const Known *left, const Known *right, Known *value)
{
    const Type *a = expr->args[0]->type, *b = expr->args[1]->type;
    bool compares_wholes = expr->type == TYPE_BOOL && !fk_is_scalar(a);
    bool is_product_of_matrix = expr->op == TOKEN_STAR && (fk_is_matrix(a) || fk_is_matrix(b)) &&
                                !fk_is_scalar(a) && !fk_is_scalar(b);
    if (compares_wholes || is_product_of_matrix) {
        fill(value, expr->type, fk_unknown(any_of(left, a).causes | any_of(right, b).causes));
        return;
    }
    fk_judge(prover, expr, right, b->scalars);
    for (int i = 0; i < expr->type->scalars; i++)
        value[i] =
            fk_known_binary(expr->op, a->base, component(left, a, i), component(right, b, i));
}

static void run_binary(Prover *prover, Expr *expr, Known *value)
{
    Known left[MAX_WIDTH], right[MAX_WIDTH];
    fk_run_expr(prover, expr->args[0], left);
    fk_run_expr(prover, expr->args[1], right);
    operate(prover, expr, left, right, value);
}

static void run_assignment(Prover *prover, Expr *expr, Known *value)
{
    Expr *place = expr->args[0];
    Parts parts = run_place(prover, place);
    if (expr->op == TOKEN_ASSIGN) {
        fk_run_expr(prover, expr->args[1], value);
    } else {
        Known right[MAX_WIDTH];
        fk_run_expr(prover, expr->args[1], right);
        read_place(prover, place, &parts, value);
        operate(prover, expr, value, right, value);
    }
    write_place(prover, place, &parts, value);
}

static void run_increment(Prover *prover, Expr *expr, Known *value)
{
    Expr *place = expr->args[0];
    Parts parts = run_place(prover, place);
    Known after[MAX_WIDTH];
    read_place(prover, place, &parts, value);
    for (int i = 0; i < expr->type->scalars; i++) {
        after[i] = fk_known_binary(fk_operator_of_update(expr), expr->type->base, value[i],
                                   fk_known_within(1, 1));
        value[i] = expr->kind == EXPR_PREFIX ? after[i] : value[i];
    }
    write_place(prover, place, &parts, after);
}

/* A select; or && or ||, which selects between true and false. */
static void run_choice(Prover *prover, Expr *expr, Known *value)
{
    bool is_select = expr->kind == EXPR_SELECT;
    State *then = prover->now, *otherwise = fk_state_new(prover);
    unsigned control = then->control, jumps = prover->jumps;
    prover->jumps = 0;
    unsigned causes = fk_run_condition(prover, is_select ? expr->args[0] : expr, otherwise);
    bool may_hold = then->is_reached, may_fail = otherwise->is_reached;

    Known other[MAX_WIDTH] = {0};
    *value = fk_known_within(1, 1);
    if (is_select) {
        fk_run_expr(prover, expr->args[1], value);
        prover->now = otherwise;
        fk_run_expr(prover, expr->args[2], other);
        prover->now = then;
    }
    for (int i = 0; may_fail && i < fk_width(expr->type); i++)
        value[i] = may_hold ? fk_either(value[i], other[i]) : other[i];
    add_causes(value, expr->type, causes);

    fk_state_join(prover, then, otherwise);
    fk_state_drop(prover, otherwise);
    then->control = prover->jumps ? then->control : control;
    prover->jumps |= jumps;
}

static void run_constructor(Prover *prover, Expr *expr, Known *value)
{
    const Type *type = expr->type;
    bool is_pooled = is_whole(type) || (fk_is_matrix(type) && expr->count == 1);
    int count = 0, width = fk_width(type);
    for (int i = 0; i < expr->count; i++) {
        const Type *from = expr->args[i]->type;
        Known arg[MAX_WIDTH];
        fk_run_expr(prover, expr->args[i], arg);
        for (int k = 0; k < fk_width(from); k++) {
            Known scalar =
                fk_is_basic(type) ? fk_known_conversion(type->base, from->base, arg[k]) : arg[k];
            if (is_pooled && count)
                *value = fk_either(*value, scalar);
            else if (count < width)
                value[count++] = scalar;
        }
    }
    /* A matrix is filled up from the identity. */
    if (is_pooled && fk_is_matrix(type))
        *value = fk_either(*value, fk_known_within(0, 1));
    if (count == 1)
        fill(value, type, *value);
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

static void run_builtin(Prover *prover, Expr *expr, Known *value)
{
    enum { MOST_ARGS = 3 };
    Known args[MOST_ARGS][MAX_WIDTH];
    unsigned causes = fk_builtin_takes_sampler(expr->builtin) ? FROM_DATA : 0;
    for (int i = 0; i < expr->count; i++) {
        Expr *arg = expr->args[i];
        Known *known = args[i % MOST_ARGS];
        if (fk_writes_argument(expr, i)) {
            Parts parts = run_place(prover, arg);
            fill(known, arg->type, fk_unknown(causes));
            write_place(prover, arg, &parts, known);
        } else {
            fk_run_expr(prover, arg, known);
        }
        causes |= any_of(known, arg->type).causes;
    }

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
    fill(value, expr->type, fk_unknown(causes));
    for (int i = 0; is_by_component && i < expr->type->scalars; i++) {
        Known scalars[MOST_ARGS];
        for (int k = 0; k < expr->count; k++)
            scalars[k] = component(args[k], expr->args[k]->type, i);
        value[i] = fk_known_builtin(expr->builtin, first->base, scalars, expr->count);
    }
}

/* Calls -------------------------------------------------------------------------------------- */

/* Our own routines that return nothing only work on indices, and any other may fetch. */
static void pass_over(Prover *prover, Expr *call, Known *args, Known *result)
{
    const Function *callee = call->function;
    unsigned causes = callee->is_trusted && callee->result == TYPE_VOID ? 0 : FROM_DATA;
    causes |= callee->is_trusted ? 0 : FROM_PARAMETERS;
    Known operands[FK_MAX_RANK];
    int count = 0;
    for (int i = 0; i < call->count; i++) {
        const Type *type = call->args[i]->type;
        causes |= any_of(&args[i * MAX_WIDTH], type).causes;
        for (int k = 0; k < fk_width(type) && count < FK_MAX_RANK; k++)
            operands[count++] = fk_known_as(BASE_INT, args[i * MAX_WIDTH + k]);
    }
    fk_judge(prover, call, operands, count);

    for (int i = 0; i < call->count; i++)
        fill(&args[i * MAX_WIDTH], call->args[i]->type, fk_unknown(causes));
    for (int i = 0; callee->has_effects && i < prover->global_cells; i++)
        prover->now->cells[i] = fk_unknown(ALL_CAUSES);
    if (!callee->is_trusted)
        prover->loop_causes |= causes;
    fill(result, call->type, fk_unknown(causes));
    if (callee->sizes)
        *result = (Known){.range = fk_range_of_size(callee->sizes, operands[0].range),
                          .causes = operands[0].causes};
}

static void run_call(Prover *prover, Expr *call, Known *value)
{
    enum { FEW_ARGS = 4 };
    Known few_args[FEW_ARGS * MAX_WIDTH], *args = few_args;
    Parts few_places[FEW_ARGS], *places = few_places;
    if (call->count > FEW_ARGS) {
        prover->steps_left -= call->count * MAX_WIDTH;
        args = NEW_ARRAY(prover->module->job, Known, call->count * MAX_WIDTH);
        places = NEW_ARRAY(prover->module->job, Parts, call->count);
    }
    for (int i = 0; i < call->count; i++) {
        if (fk_writes_argument(call, i)) {
            places[i] = run_place(prover, call->args[i]);
            read_place(prover, call->args[i], &places[i], &args[i * MAX_WIDTH]);
        } else {
            fk_run_expr(prover, call->args[i], &args[i * MAX_WIDTH]);
        }
    }
    if (TABLE_GET(prover->followed, call->function))
        fk_run_function(prover, call->function, args, value);
    else
        pass_over(prover, call, args, value);
    for (int i = 0; i < call->count; i++)
        if (fk_writes_argument(call, i))
            write_place(prover, call->args[i], &places[i], &args[i * MAX_WIDTH]);
}

static void run_node(Prover *prover, Expr *expr, Known *value)
{
    switch (expr->kind) {
    case EXPR_VAR: read_variable(prover, expr->var, value); break;
    case EXPR_UNARY:
        fk_run_expr(prover, expr->args[0], value);
        for (int i = 0; i < expr->type->scalars; i++)
            value[i] = fk_known_unary(expr->op, expr->type->base, value[i]);
        break;
    case EXPR_BINARY: (fk_is_sequenced(expr) ? run_choice : run_binary)(prover, expr, value); break;
    case EXPR_ASSIGN: run_assignment(prover, expr, value); break;
    case EXPR_PREFIX:
    case EXPR_POSTFIX: run_increment(prover, expr, value); break;
    case EXPR_SELECT: run_choice(prover, expr, value); break;
    case EXPR_SEQUENCE:
        fk_run_expr(prover, expr->args[0], value);
        fk_run_expr(prover, expr->args[1], value);
        break;
    case EXPR_CALL: run_call(prover, expr, value); break;
    case EXPR_BUILTIN: run_builtin(prover, expr, value); break;
    case EXPR_CONSTRUCT: run_constructor(prover, expr, value); break;
    default: run_link(prover, expr, value);
    }
}

void fk_run_expr(Prover *prover, Expr *expr, Known *value)
{
    const Type *type = expr->type;
    prover->steps_left = ++prover->depth > MAX_DEPTH ? -1 : prover->steps_left - 1;
    if (fk_has_given_up(prover) || !prover->now->is_reached)
        fill(value, type, fk_unknown(0));
    else if (is_fixed(expr))
        read_fixed(prover, expr, type, 0, 0, value);
    else
        run_node(prover, expr, value);
    for (int i = 0; fk_is_basic(type) && i < type->scalars; i++)
        value[i] = fk_known_as(type->base, value[i]);
    prover->depth--;
}
