/* Which channels of its texel a kernel computes.
 *
 * A kernel must write all four, so writing one shows nothing: vec4(v), vec4(v, 0, 0, 1) and 1.0 -
 * texture(A, TexCoords) are all ways to write fewer. So the kernel is run on symbols. Each channel
 * gets a number, which is the same for equal values, and the origins of what is in it. A scalar
 * applied to a vector, as in colour * weight, gives no content to an empty channel. */
#include "link/parts.h"

/* Beyond these, calls are not followed and loops are run once, which keeps the work linear. */
enum { MAX_STEPS = 1 << 16, MAX_DEPTH = 256 };

enum { ALPHA = 3, ALL_CHANNELS = (1 << QUAD) - 1 };

/* Zero has none. */
typedef enum Provenance {
    FROM_ONE = 1 << 0,
    FROM_PADDING = 1 << 1, /* of an input's texel */
    FROM_FIXED = 1 << 2,   /* any other constant, or a uniform */
    FROM_PIXEL = 1 << 3,   /* it may differ from pixel to pixel */
    FROM_MISSING = 1 << 4, /* padding of the suspect's that would pass for content */
    FROM_SUSPECT = 1 << 5  /* It is the suspect's sampler. */
} Provenance;

typedef struct TracedChannel {
    uint64_t number;
    unsigned origins;
} TracedChannel;

/* A scalar is in all the channels. One value stands for all the items of an array, and for all the
 * columns of a matrix. Zeroed, it is zero. */
typedef struct TracedValue {
    TracedChannel channels[QUAD];
} TracedValue;

/* A variable, or one member of all the structs of a type. */
typedef struct Cell {
    TracedValue value;
    uint64_t branch; /* where it was declared; a write there replaces the value */
} Cell;

typedef struct Tracer {
    Module *module;
    const Var *suspect;
    Channels found;
    VECTOR(TracedValue) positions; /* TexCoords and gl_FragCoord */
    TABLE(Cell *) cells;           /* of the variables and the fields */
    TracedChannel branch;          /* of the conditions around this statement */
    TracedValue result;
    bool has_returned; /* on some path, so what follows may not run */
    int steps, depth;

} Tracer;

static TracedValue evaluate(Tracer *tracer, const Expr *expr);
static void run(Tracer *tracer, const Stmt *first);

/* Values ------------------------------------------------------------------------------------- */

static TracedChannel joined(TracedChannel a, TracedChannel b)
{
    uint64_t number = (a.number ^ a.number >> 29) * 0x9E3779B97F4A7C15 + b.number + 1;
    return (TracedChannel){number, a.origins | b.origins};
}

static TracedChannel label(uint64_t number)
{
    return (TracedChannel){number, 0};
}

static TracedValue splat(TracedChannel channel)
{
    return (TracedValue){{channel, channel, channel, channel}};
}

/* Every channel differs from the others. */
static TracedValue opaque(const Type *type, TracedChannel source)
{
    TracedValue value = splat(source);
    for (int i = 1; i < QUAD && !fk_is_scalar(fk_without_array(type)); i++)
        value.channels[i] = joined(source, label(i));
    return value;
}

static TracedChannel whole(TracedValue value, const Type *type)
{
    TracedChannel all = value.channels[0];
    for (int i = 1; i < fk_without_array(type)->rows; i++)
        all = joined(all, value.channels[i]);
    return all;
}

static TracedChannel either(TracedChannel a, TracedChannel b, TracedChannel choice)
{
    return joined(joined(label(choice.number), a), b);
}

static TracedValue merged(TracedValue a, TracedValue b, TracedChannel choice, const Type *type)
{
    for (int i = 0; i < QUAD; i++) {
        a.channels[i] = either(a.channels[i], b.channels[i], choice);
        if (fk_is_scalar(fk_without_array(type)))
            a.channels[i].origins |= choice.origins & FROM_PIXEL;
    }
    return a;
}

static TracedChannel of_number(Scalar scalar, BaseType base)
{
    float number = base == BASE_FLOAT ? scalar.f : (float)scalar.i;
    if (number == 0)
        return label(0);
    return (TracedChannel){(Scalar){.f = number}.u, number == 1 ? FROM_ONE : FROM_FIXED};
}

static TracedValue of_constant(const Scalar *scalars, const Type *type)
{
    const Type *item = fk_without_array(type);
    if (!fk_is_basic(item))
        return splat((TracedChannel){(uintptr_t)scalars, FROM_FIXED});
    TracedValue value = {0};
    for (int i = 0; i < type->scalars; i++) {
        TracedChannel *channel = &value.channels[i % item->rows],
                      own = of_number(scalars[i], item->base);
        *channel = i < item->rows ? own : joined(*channel, own);
    }
    return fk_is_scalar(item) ? splat(value.channels[0]) : value;
}

/* Variables ---------------------------------------------------------------------------------- */

/* Zero until it is written. */
static Cell *cell_for(Tracer *tracer, const void *var_or_field)
{
    Cell *cell = TABLE_GET(tracer->cells, var_or_field);
    cell = cell ? cell : NEW(tracer->module->job, Cell);
    TABLE_SET(tracer->module->job, tracer->cells, var_or_field, cell);
    return cell;
}

static Cell *declare(Tracer *tracer, Var *var, TracedValue value)
{
    Cell *cell = cell_for(tracer, var);
    *cell = (Cell){value, var->storage < VAR_GLOBAL ? tracer->branch.number : 0};
    return cell;
}

/* A sampler stands for any of its texels. */
static TracedValue first_value(Tracer *tracer, const Var *var)
{
    if (var->initialiser)
        return evaluate(tracer, var->initialiser);
    if (var->storage != VAR_IN && var->storage != VAR_UNIFORM && var->storage != VAR_VARYING &&
        var->storage != VAR_GL)
        return (TracedValue){0};
    bool is_fixed = var->storage == VAR_UNIFORM && !var->input;
    TracedValue value =
        opaque(var->type, (TracedChannel){(uintptr_t)var, is_fixed ? FROM_FIXED : FROM_PIXEL});
    if (var->storage == VAR_VARYING || var->storage == VAR_GL)
        PUSH(tracer->module->job, tracer->positions, value);
    int count = var->input ? fk_channel_count(&var->input->spec) : QUAD;
    for (int i = count; i < QUAD; i++) {
        /* An alpha of 1 is true of a picture that has none, but the second of two may be alpha. */
        bool is_missing = var == tracer->suspect && (i < ALPHA || count == 2);
        value.channels[i].origins = FROM_PADDING | (is_missing ? FROM_MISSING : 0);
    }
    if (var == tracer->suspect)
        value.channels[0].origins |= FROM_SUSPECT;
    return value;
}

static Cell *cell_of(Tracer *tracer, Var *var)
{
    Cell *cell = TABLE_GET(tracer->cells, var);
    return cell ? cell : declare(tracer, var, first_value(tracer, var));
}

static TracedValue *value_of_field(Tracer *tracer, const Type *type, int number)
{
    return &cell_for(tracer, &type->record->fields[number])->value;
}

/* The channel that a constant index picks; else -1. */
static int channel_indexed(const Expr *expr)
{
    const Scalar *index = fk_value_of(expr->args[1]);
    return index && index->u < QUAD ? index->i : -1;
}

typedef struct Write {
    TracedValue value;
    unsigned channels;
    bool is_partial; /* What was there may remain. */
} Write;

static void write_value(const Tracer *tracer, TracedValue *place, Write write)
{
    for (int i = 0; i < QUAD; i++) {
        TracedChannel *channel = &place->channels[i], written = write.value.channels[i];
        if (write.channels >> i & 1)
            *channel = write.is_partial ? either(*channel, written, tracer->branch) : written;
    }
}

static Write through_swizzle(Write write, const Expr *swizzle)
{
    Write outer = {.is_partial = write.is_partial};
    for (int i = 0; i < swizzle->type->rows; i++) {
        outer.value.channels[swizzle->swizzle[i]] = write.value.channels[i];
        outer.channels |= (write.channels >> i & 1) << swizzle->swizzle[i];
    }
    return outer;
}

/* An index that is no constant is taken to run over the colours. */
static Write through_index(Write write, const Expr *index)
{
    if (!fk_is_vector(index->args[0]->type))
        return (Write){write.value, write.channels, true};
    if (channel_indexed(index) >= 0)
        return (Write){write.value, 1U << channel_indexed(index), write.is_partial};
    return (Write){opaque(index->args[0]->type, write.value.channels[0]), (1 << ALPHA) - 1, true};
}

static void store(Tracer *tracer, const Expr *target, TracedValue value)
{
    Var *var = fk_root_var(target);
    Cell *cell = cell_of(tracer, var);
    bool outlives_call = var->storage != VAR_LOCAL && var->storage != VAR_IN;
    Write write = {value, ALL_CHANNELS,
                   cell->branch != tracer->branch.number ||
                       (outlives_call && tracer->has_returned)};
    for (int i = 0; i < QUAD && write.is_partial && fk_is_scalar(target->type); i++)
        write.value.channels[i].origins |= tracer->branch.origins & FROM_PIXEL;

    for (; target->kind == EXPR_SWIZZLE || target->kind == EXPR_INDEX; target = target->args[0])
        write = target->kind == EXPR_SWIZZLE ? through_swizzle(write, target)
                                             : through_index(write, target);
    write.is_partial |= target->kind == EXPR_FIELD;
    write_value(tracer,
                target->kind == EXPR_FIELD
                    ? value_of_field(tracer, target->args[0]->type, target->field)
                    : &cell->value,
                write);
}

/* Expressions -------------------------------------------------------------------------------- */

static TracedChannel operation_of(const Expr *expr)
{
    uint64_t which = expr->kind == EXPR_BUILTIN ? expr->builtin
                     : expr->kind == EXPR_CALL  ? (uintptr_t)expr->function
                                                : expr->op;
    return joined(label(expr->kind), label(which));
}

static bool mixes_channels(const Expr *expr)
{
    bool mixes =
        !fk_is_vector(expr->type) || (expr->kind == EXPR_BUILTIN && expr->builtin == BUILTIN_CROSS);
    bool has_vector = false;
    for (int i = 0; i < expr->count; i++) {
        mixes |= fk_is_matrix(expr->args[i]->type);
        has_vector |= fk_is_vector(expr->args[i]->type);
    }
    return mixes || !has_vector;
}

/* Of an operator or a built-in function. A colour matrix is taken to pass alpha on. */
static TracedValue operate(Tracer *tracer, const Expr *expr)
{
    TracedChannel all = operation_of(expr);
    TracedValue each = splat(all);
    unsigned own_origins[QUAD] = {0};
    for (int k = 0; k < expr->count; k++) {
        TracedValue operand = evaluate(tracer, expr->args[k]);
        all = joined(all, whole(operand, expr->args[k]->type));
        for (int i = 0; i < QUAD; i++) {
            each.channels[i] = joined(each.channels[i], operand.channels[i]);
            if (operand.channels[i].number != operand.channels[0].number &&
                !fk_is_matrix(expr->args[k]->type))
                own_origins[i] |= operand.channels[i].origins;
        }
    }
    bool mixes = mixes_channels(expr);
    TracedValue value = mixes ? opaque(expr->type, all) : each;
    for (int i = mixes ? ALPHA : 1; i < expr->type->rows; i++) {
        if (value.channels[i].number != value.channels[0].number)
            value.channels[i].origins = own_origins[i];
    }
    return value;
}

/* What steers the kernel may bear on every channel. */
static TracedValue evaluate_choice(Tracer *tracer, const Expr *expr)
{
    TracedValue value = evaluate(tracer, expr);
    tracer->found.uses_missing |= whole(value, expr->type).origins & FROM_MISSING;
    return value;
}

static bool is_own_position(const Tracer *tracer, TracedValue place)
{
    for (size_t i = 0; i < tracer->positions.count; i++) {
        const TracedChannel *own = tracer->positions.items[i].channels;
        if (own[0].number == place.channels[0].number && own[1].number == place.channels[1].number)
            return true;
    }
    return false;
}

static TracedValue sample(Tracer *tracer, const Expr *expr)
{
    TracedValue texel = evaluate(tracer, expr->args[0]);
    if (expr->builtin == BUILTIN_TEXTURE_SIZE)
        return opaque(expr->type, (TracedChannel){texel.channels[0].number, FROM_FIXED});
    bool is_in_place = true;
    for (int k = 1; k < expr->count; k++) {
        const Type *type = expr->args[k]->type;
        TracedValue place = evaluate_choice(tracer, expr->args[k]);
        is_in_place &= fk_is_scalar(type) || is_own_position(tracer, place);
        for (int i = 0; i < QUAD; i++)
            texel.channels[i] = joined(texel.channels[i], label(whole(place, type).number));
    }
    if (texel.channels[0].origins & FROM_SUSPECT) {
        texel.channels[0].origins &= ~(unsigned)FROM_SUSPECT;
        tracer->found.samples_in_place |= is_in_place;
        tracer->found.samples_elsewhere |= !is_in_place;
    }
    return texel;
}

static TracedValue construct(Tracer *tracer, const Expr *expr)
{
    const Type *type = expr->type;
    TracedValue value = {0};
    for (int k = 0, filled = 0; k < expr->count; k++) {
        TracedValue part = evaluate(tracer, expr->args[k]);
        if (type->base == BASE_STRUCT)
            write_value(tracer, value_of_field(tracer, type, k), (Write){part, ALL_CHANNELS, true});
        else if (!fk_is_vector(type) && !fk_is_scalar(type))
            value = merged(value, part, label(0), type);
        else if (expr->count == 1)
            value = fk_is_scalar(type) ? splat(part.channels[0]) : part;
        else
            for (int i = 0; i < expr->args[k]->type->rows && filled < QUAD; i++)
                value.channels[filled++] = part.channels[i];
    }
    return value;
}

static TracedValue pick(Tracer *tracer, const Expr *expr)
{
    const Type *type = expr->args[0]->type;
    TracedValue base = evaluate(tracer, expr->args[0]), value = base;
    if (expr->kind == EXPR_SWIZZLE) {
        for (int i = 0; i < QUAD; i++)
            value.channels[i] = base.channels[expr->swizzle[i < expr->type->rows ? i : 0]];
        return value;
    }
    if (expr->kind == EXPR_FIELD) {
        /* Only a struct that was not made by the kernel has origins of its own. */
        TracedChannel given = joined(base.channels[0], label(expr->field));
        return merged(*value_of_field(tracer, type, expr->field),
                      given.origins ? opaque(expr->type, given) : splat(given), label(0),
                      expr->type);
    }
    if (fk_is_vector(type) && channel_indexed(expr) >= 0)
        return splat(base.channels[channel_indexed(expr)]);
    if (fk_is_vector(type))
        base = splat(whole(base, type));
    return merged(base, base, evaluate(tracer, expr->args[1]).channels[0], expr->type);
}

static TracedValue run_body(Tracer *tracer, const Function *function)
{
    TracedValue callers_result = tracer->result;
    bool caller_has_returned = tracer->has_returned;
    tracer->result = (TracedValue){0};
    run(tracer, function->body);
    TracedValue result = tracer->result;
    tracer->result = callers_result;
    tracer->has_returned = caller_has_returned;
    return result;
}

static TracedValue call(Tracer *tracer, const Expr *expr)
{
    const Function *function = expr->function;
    TracedValue *args = NEW_ARRAY(tracer->module->job, TracedValue, expr->count);
    TracedChannel all = operation_of(expr);
    for (int i = 0; i < expr->count; i++) {
        args[i] = evaluate(tracer, expr->args[i]);
        all = joined(all, whole(args[i], expr->args[i]->type));
    }
    bool reads_element = function->is_trusted && fk_is_scalar(function->result);
    if (reads_element || tracer->steps > MAX_STEPS || tracer->depth > MAX_DEPTH)
        return opaque(expr->type,
                      (TracedChannel){all.number, function->sizes ? FROM_FIXED : FROM_PIXEL});

    for (int i = 0; i < expr->count; i++)
        declare(tracer, function->params[i],
                function->params[i]->storage == VAR_OUT ? (TracedValue){0} : args[i]);
    TracedValue result = run_body(tracer, function);
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i))
            store(tracer, expr->args[i], cell_of(tracer, function->params[i])->value);
    }
    return result;
}

static TracedValue compute(Tracer *tracer, const Expr *expr)
{
    const Scalar *constant = fk_value_of(expr);
    if (constant)
        return of_constant(constant, expr->type);
    switch (expr->kind) {
    case EXPR_VAR: return cell_of(tracer, expr->var)->value;
    case EXPR_CALL: return call(tracer, expr);
    case EXPR_CONSTRUCT: return construct(tracer, expr);
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_SWIZZLE: return pick(tracer, expr);
    case EXPR_SEQUENCE: evaluate(tracer, expr->args[0]); return evaluate(tracer, expr->args[1]);
    case EXPR_SELECT: {
        TracedChannel condition = evaluate_choice(tracer, expr->args[0]).channels[0];
        TracedValue chosen = evaluate(tracer, expr->args[1]);
        return merged(chosen, evaluate(tracer, expr->args[2]), condition, expr->type);
    }
    default: break;
    }
    if (expr->kind == EXPR_BUILTIN && fk_builtin_takes_sampler(expr->builtin))
        return sample(tracer, expr);
    bool only_assigns = expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN;
    TracedValue value = only_assigns ? evaluate(tracer, expr->args[1]) : operate(tracer, expr);
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i))
            store(tracer, expr->args[i], value);
    }
    return value;
}

static TracedValue evaluate(Tracer *tracer, const Expr *expr)
{
    tracer->steps++;
    tracer->depth++;
    TracedValue value = compute(tracer, expr);
    tracer->depth--;
    return value;
}

/* Statements --------------------------------------------------------------------------------- */

static void run_branches(Tracer *tracer, const Stmt *stmt)
{
    TracedChannel outer = tracer->branch;
    TracedChannel condition =
        stmt->expr ? evaluate_choice(tracer, stmt->expr).channels[0] : label(0);
    tracer->branch = joined(outer, condition);
    run(tracer, stmt->body);
    if (stmt->step)
        evaluate(tracer, stmt->step);
    tracer->branch = joined(tracer->branch, condition);
    run(tracer, stmt->otherwise);
    tracer->branch = outer;
}

static void run(Tracer *tracer, const Stmt *first)
{
    tracer->depth++;
    FOR_EACH (const Stmt, stmt, first) {
        run(tracer, stmt->init);
        if (stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH || stmt->kind == STMT_LOOP) {
            run_branches(tracer, stmt);
            /* The second trip sees what the first has left. */
            if (stmt->kind == STMT_LOOP && tracer->steps <= MAX_STEPS)
                run_branches(tracer, stmt);
            continue;
        }
        run(tracer, stmt->body);
        TracedValue value = stmt->expr ? evaluate(tracer, stmt->expr) : (TracedValue){0};
        if (stmt->kind == STMT_DECLARE)
            declare(tracer, stmt->var, value);
        if (stmt->kind == STMT_RETURN && stmt->expr)
            tracer->result = merged(tracer->result, value, tracer->branch, stmt->expr->type);
        tracer->has_returned |= stmt->kind == STMT_RETURN;
    }
    tracer->depth--;
}

/* The result --------------------------------------------------------------------------------- */

/* Zero fills a colour, and one fills alpha too, as does whatever becomes of an input's. */
static bool is_filler(TracedChannel channel, bool is_alpha)
{
    if (!is_alpha)
        return !(channel.origins & ~(unsigned)(FROM_PADDING | FROM_MISSING));
    return !(channel.origins & FROM_PIXEL) &&
           (channel.origins & FROM_PADDING || !(channel.origins & FROM_FIXED));
}

Channels fk_trace_channels(const Kernel *kernel, const KernelInput *suspect)
{
    Tracer tracer = {.module = kernel->module, .suspect = suspect ? suspect->sampler : NULL};
    TracedValue texel = run_body(&tracer, kernel->entry.function);
    if (kernel->entry.form == ENTRY_MAIN && kernel->fragment)
        texel = cell_of(&tracer, kernel->fragment)->value;
    for (int i = 0; i < kernel->entry.function->param_count; i++)
        texel.channels[0].origins |=
            cell_of(&tracer, kernel->entry.function->params[i])->value.channels[0].origins;
    tracer.found.computed = 1;
    for (int i = 1; i < QUAD && kernel->entry.form != ENTRY_ELEMENT; i++) {
        bool is_new = !is_filler(texel.channels[i], i == ALPHA);
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= texel.channels[i].number != texel.channels[earlier].number;
        if (is_new)
            tracer.found.computed = i + 1;
    }
    for (int i = 0; i < fk_channel_count(&kernel->output.spec); i++)
        tracer.found.uses_missing |= texel.channels[i].origins & FROM_MISSING;
    return tracer.found;
}
