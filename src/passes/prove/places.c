/* Reading and writing variables, and the parts of them that indices, fields and swizzles pick. */
#include "passes/prove/prover.h"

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

bool fk_is_fixed(const Expr *expr)
{
    return fk_value_of(expr) || (expr->kind == EXPR_VAR && expr->var->storage == VAR_UNIFORM &&
                                 !expr->type->has_sampler);
}

void fk_read_fixed(Prover *prover, const Expr *expr, const Type *item, int first, int last,
                   Known *value)
{
    int count = (last - first + 1) * item->scalars, width = fk_width(item);
    prover->steps_left -= count / 4;
    for (int i = 0; i < count; i++) {
        Known scalar = fixed_scalar(expr, first * item->scalars + i);
        value[i % width] = i < width ? scalar : fk_either(value[i % width], scalar);
    }
}

void fk_read_variable(const Prover *prover, const Var *var, Known *value)
{
    const Known *cells = fk_cells_of(prover, var);
    bool is_position = var->storage == VAR_VARYING || var->storage == VAR_GL;
    if (cells)
        memcpy(value, cells, (size_t)fk_width(var->type) * sizeof *value);
    else
        fk_fill(value, var->type, fk_unknown(is_position ? 0 : FROM_DATA));
}

Parts fk_all_of(const Type *type)
{
    Parts parts = {0};
    for (int i = 0; i < fk_width(type); i++)
        parts.bits[i] = (uint16_t)(1u << i);
    return parts;
}

Range fk_picked_items(const Expr *link, Known index)
{
    double last = link->kind == EXPR_INDEX ? fk_index_count(link->args[0]->type) - 1 : 0;
    return (Range){fmin(fmax(index.range.low, 0), last), fmin(fmax(index.range.high, 0), last)};
}

Parts fk_pick(const Expr *link, Parts from, Known index)
{
    const Type *outer = link->args[0]->type;
    int width = fk_width(link->type);
    Range items = fk_picked_items(link, index);
    int offset = link->kind == EXPR_FIELD ? outer->record->fields[link->field].offset : 0;
    Parts parts = {.is_vague = from.is_vague || fk_is_pooled(outer),
                   .causes = from.causes | index.causes};
    for (int i = 0; i < width; i++) {
        if (parts.is_vague)
            parts.bits[i] = from.bits[0];
        else if (link->kind == EXPR_SWIZZLE)
            parts.bits[i] = from.bits[link->swizzle[i]];
        else
            for (int item = (int)items.low; item <= (int)items.high; item++)
                parts.bits[i] |= from.bits[offset + item * width + i];
    }
    return parts;
}

void fk_read_parts(const Parts *parts, const Known *whole, const Type *type, Known *value)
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
    fk_add_causes(value, type, parts->causes);
}

void fk_read_place(const Prover *prover, const Expr *place, const Parts *parts, Known *value)
{
    Known whole[MAX_WIDTH] = {0};
    fk_read_variable(prover, fk_root_var(place), whole);
    fk_read_parts(parts, whole, place->type, value);
    for (int i = 0; fk_is_basic(place->type) && i < place->type->scalars; i++)
        value[i] = fk_known_as(place->type->base, value[i]);
}

static bool is_sure(const Parts *parts, int index)
{
    return !parts->is_vague && !(parts->bits[index] & (parts->bits[index] - 1));
}

void fk_write_place(Prover *prover, const Expr *place, const Parts *parts, const Known *value)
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

/* False unless it is a variable, or a part of one that only constants pick. */
static bool find_fixed_place(const Expr *expr, Parts *parts)
{
    if (!fk_is_link(expr)) {
        *parts = fk_all_of(expr->type);
        return expr->kind == EXPR_VAR;
    }
    const Scalar *value = expr->kind == EXPR_INDEX ? fk_value_of(expr->args[1]) : NULL;
    if ((expr->kind == EXPR_INDEX && !value) || !find_fixed_place(expr->args[0], parts))
        return false;
    *parts = fk_pick(expr, *parts,
                     value ? fk_known_constant(expr->args[1]->type->base, *value) : (Known){0});
    return true;
}

Known *fk_named_cell(const Prover *prover, const Expr *expr, int component)
{
    Parts parts;
    Known *cells = find_fixed_place(expr, &parts) ? fk_cells_of(prover, fk_root_var(expr)) : NULL;
    for (int cell = 0; cells && !parts.is_vague && cell < MAX_WIDTH; cell++)
        if (parts.bits[component] == 1u << cell)
            return &cells[cell];
    return NULL;
}
