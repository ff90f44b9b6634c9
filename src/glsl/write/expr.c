/* Writing types, constants and expressions, with hardly a parenthesis that is not needed. */
#include <math.h>

#include "glsl/tree/number.h"
#include "glsl/write/writer.h"

/* How tightly a piece of text holds together. Binary operators lie between SELECT and PREFIX. */
enum { BINDS_SEQUENCE, BINDS_ASSIGN, BINDS_SELECT, BINDS_PREFIX = 14, BINDS_POSTFIX };

static void write_struct(Writer *writer, const Struct *record)
{
    fk_write_tokens(writer, "\nstruct ");
    fk_write_name(writer, record->output_name);
    fk_write_tokens(writer, " {\n");
    for (int i = 0; i < record->field_count; i++) {
        const Field *field = &record->fields[i];
        fk_write_tokens(writer, "    ");
        fk_write_declarator(writer, field->type, field->output_name);
        while (writer->minify && i + 1 < record->field_count &&
               fk_without_array(field[1].type) == fk_without_array(field->type)) {
            field = &record->fields[++i];
            fk_put_char(writer->out, ',');
            fk_write_declared_name(writer, field->type, field->output_name);
        }
        fk_write_tokens(writer, ";\n");
    }
    fk_write_tokens(writer, "};\n");
}

static const Name *struct_name(Writer *writer, Struct *record)
{
    if (record->output_name)
        return record->output_name;
    for (int i = 0; i < record->field_count; i++) {
        const Type *type = fk_without_array(record->fields[i].type);
        if (type->base == BASE_STRUCT)
            struct_name(writer, type->record);
    }
    record->output_name = fk_claim_global_name(
        writer, record->name ? record->name : fk_name(writer->module->names, "Unnamed"));
    fk_name_fields(writer, record);

    Text *interrupted = writer->out;
    writer->out = &writer->structs;
    write_struct(writer, record);
    writer->out = interrupted;
    return record->output_name;
}

void fk_write_type(Writer *writer, const Type *type)
{
    if (type->base == BASE_ARRAY) {
        fk_write_type(writer, type->element);
        fk_putf(writer->out, "[%d]", type->length);
    } else if (type->base == BASE_STRUCT) {
        fk_write_name(writer, struct_name(writer, type->record));
    } else {
        fk_write_tokens(writer, type->spelling);
    }
}

void fk_write_declared_name(Writer *writer, const Type *type, const Name *name)
{
    fk_write_name(writer, name);
    if (type->base == BASE_ARRAY)
        fk_putf(writer->out, "[%d]", type->length);
}

void fk_write_declarator(Writer *writer, const Type *type, const Name *name)
{
    fk_write_type(writer, fk_without_array(type));
    fk_write_tokens(writer, " ");
    fk_write_declared_name(writer, type, name);
}

static void write_integer(Writer *writer, long long value)
{
    if (writer->minify)
        fk_keep_apart(writer, value < 0 ? '-' : '0');
    fk_put_int(writer->out, value);
}

static void write_finite(Writer *writer, float value)
{
    if (!writer->minify) {
        fk_put_float(writer->out, value);
        return;
    }
    fk_keep_apart(writer, signbit(value) ? '-' : '0');
    fk_put_terse_float(writer->out, value);
}

static void write_quotient(Writer *writer, float dividend, float divisor)
{
    fk_put_char(writer->out, '(');
    write_finite(writer, dividend);
    fk_write_tokens(writer, " / ");
    write_finite(writer, divisor);
    fk_put_char(writer->out, ')');
}

/* There is no literal for an infinity or a NaN, and older versions of ANGLE read any below 1e-37 as
 * zero, though normal floats go down to a tenth of that. */
static void write_float(Writer *writer, Scalar value)
{
    if (value.f != 0 && fabsf(value.f) < 1e-37F) {
        write_quotient(writer, value.f * 0x1p32F, 0x1p32F);
    } else if (isfinite(value.f)) {
        write_finite(writer, value.f);
    } else if (writer->target->has_es300_language) {
        fk_write_tokens(writer, "intBitsToFloat");
        fk_putf(writer->out, "(%d)", value.i);
    } else {
        write_quotient(writer, isnan(value.f) ? 0 : copysignf(1, value.f), 0);
    }
}

static void write_scalar(Writer *writer, BaseType base, Scalar value)
{
    if (base == BASE_FLOAT) {
        write_float(writer, value);
    } else if (base == BASE_BOOL) {
        fk_write_tokens(writer, value.i ? "true" : "false");
    } else if (base == BASE_UINT) {
        write_integer(writer, value.u);
        fk_put_char(writer->out, 'u');
    } else if (value.i == INT32_MIN) {
        fk_write_tokens(writer, "(-2147483647 - 1)");
    } else {
        write_integer(writer, value.i);
    }
}

/* The constructor of a vector or a matrix converts its arguments, so "1" does for "1.". */
static void write_component(Writer *writer, BaseType base, Scalar value)
{
    int whole;
    if (writer->minify && fk_is_small_whole_number(base, value, &whole))
        write_integer(writer, whole);
    else
        write_scalar(writer, base, value);
}

/* Whether a constructor makes this value from its first component alone. */
static bool follows_from_first(const Type *type, const Scalar *value)
{
    for (int i = 1; i < type->scalars; i++) {
        bool is_filled = !fk_is_matrix(type) || i / type->rows == i % type->rows;
        if (value[i].u != (is_filled ? value[0].u : 0))
            return false;
    }
    return true;
}

void fk_write_value(Writer *writer, const Type *type, const Scalar *value)
{
    if (fk_is_scalar(type)) {
        write_scalar(writer, type->base, *value);
        return;
    }
    int count = type->base == BASE_ARRAY          ? type->length
                : type->base == BASE_STRUCT       ? type->record->field_count
                : follows_from_first(type, value) ? 1
                                                  : type->scalars;
    fk_write_type(writer, type);
    fk_put_char(writer->out, '(');
    for (int i = 0; i < count; i++) {
        const Type *part = type->base == BASE_ARRAY    ? type->element
                           : type->base == BASE_STRUCT ? type->record->fields[i].type
                                                       : fk_vector_type(type->base, 1);
        if (i)
            fk_write_tokens(writer, ", ");
        if (fk_is_basic(type))
            write_component(writer, type->base, *value);
        else
            fk_write_value(writer, part, value);
        value += part->scalars;
    }
    fk_put_char(writer->out, ')');
}

static int binding_of(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_SEQUENCE: return BINDS_SEQUENCE;
    case EXPR_ASSIGN: return BINDS_ASSIGN;
    case EXPR_SELECT: return BINDS_SELECT;
    case EXPR_BINARY: return BINDS_SELECT + fk_precedence[expr->op];
    case EXPR_UNARY:
    case EXPR_PREFIX: return BINDS_PREFIX;
    case EXPR_CONSTANT:
        /* The sign bit of a float is that of an int. */
        return fk_is_scalar(expr->type) && expr->type != TYPE_UINT && expr->value->i < 0
                   ? BINDS_PREFIX
                   : BINDS_POSTFIX;
    default: return BINDS_POSTFIX;
    }
}

static void write_bound(Writer *writer, const Expr *expr, int tightness)
{
    bool needs_parentheses = binding_of(expr) < tightness;
    if (needs_parentheses)
        fk_put_char(writer->out, '(');
    fk_write_expr(writer, expr);
    if (needs_parentheses)
        fk_put_char(writer->out, ')');
}

void fk_write_operand(Writer *writer, const Expr *expr)
{
    write_bound(writer, expr, BINDS_ASSIGN);
}

static bool is_constant_component(const Expr *expr, const Expr *argument)
{
    return expr->kind == EXPR_CONSTRUCT && argument->kind == EXPR_CONSTANT &&
           fk_is_scalar(argument->type) && argument->type->base == expr->type->base;
}

static void write_arguments(Writer *writer, const Expr *expr)
{
    fk_put_char(writer->out, '(');
    for (int i = 0; i < expr->count; i++) {
        if (i)
            fk_write_tokens(writer, ", ");
        if (is_constant_component(expr, expr->args[i]))
            write_component(writer, expr->type->base, *expr->args[i]->value);
        else
            fk_write_operand(writer, expr->args[i]);
    }
    fk_put_char(writer->out, ')');
}

static void write_infix(Writer *writer, const Expr *expr, int left_tightness, int right_tightness)
{
    write_bound(writer, expr->args[0], left_tightness);
    fk_write_tokens(writer, " ");
    fk_write_tokens(writer, fk_punctuator_text(expr->op));
    if (expr->kind == EXPR_ASSIGN && expr->op != TOKEN_ASSIGN)
        fk_put_char(writer->out, '=');
    fk_write_tokens(writer, " ");
    write_bound(writer, expr->args[1], right_tightness);
}

static void write_builtin(Writer *writer, const Expr *expr)
{
    writer->uses_derivatives |= fk_builtin_is_derivative(expr->builtin);
    bool is_respelled = expr->builtin == BUILTIN_TEXTURE || expr->builtin == BUILTIN_TEXTURE_PROJ;
    fk_write_tokens(writer,
                    is_respelled ? writer->target->texture : fk_builtin_name(expr->builtin));
    if (expr->builtin == BUILTIN_TEXTURE_PROJ)
        fk_put(writer->out, "Proj");
    write_arguments(writer, expr);
}

static void write_access(Writer *writer, const Expr *expr)
{
    const Expr *base = expr->args[0];
    write_bound(writer, base, BINDS_POSTFIX);
    fk_put_char(writer->out, expr->kind == EXPR_INDEX ? '[' : '.');
    if (expr->kind == EXPR_INDEX) {
        fk_write_expr(writer, expr->args[1]);
        fk_put_char(writer->out, ']');
    } else if (expr->kind == EXPR_FIELD) {
        fk_write_name(writer, base->type->record->fields[expr->field].output_name);
    } else {
        for (int i = 0; i < expr->type->rows; i++)
            fk_put_char(writer->out, "xyzw"[expr->swizzle[i]]);
    }
}

void fk_write_expr(Writer *writer, const Expr *expr)
{
    switch ((ExprKind)expr->kind) {
    case EXPR_CONSTANT: fk_write_value(writer, expr->type, expr->value); break;
    case EXPR_VAR: fk_write_name(writer, expr->var->output_name); break;
    case EXPR_UNARY:
    case EXPR_PREFIX:
        fk_write_tokens(writer, fk_punctuator_text(expr->op));
        write_bound(writer, expr->args[0], writer->minify ? BINDS_PREFIX : BINDS_POSTFIX);
        break;
    case EXPR_POSTFIX:
        write_bound(writer, expr->args[0], BINDS_POSTFIX);
        fk_write_tokens(writer, fk_punctuator_text(expr->op));
        break;
    case EXPR_BINARY: write_infix(writer, expr, binding_of(expr), binding_of(expr) + 1); break;
    case EXPR_ASSIGN: write_infix(writer, expr, BINDS_PREFIX, BINDS_ASSIGN); break;
    case EXPR_SELECT:
        write_bound(writer, expr->args[0], BINDS_SELECT + 1);
        fk_write_tokens(writer, " ? ");
        write_bound(writer, expr->args[1], writer->minify ? BINDS_ASSIGN : BINDS_SELECT + 1);
        fk_write_tokens(writer, " : ");
        write_bound(writer, expr->args[2], BINDS_SELECT);
        break;
    case EXPR_SEQUENCE:
        fk_write_expr(writer, expr->args[0]);
        fk_write_tokens(writer, ", ");
        fk_write_operand(writer, expr->args[1]);
        break;
    case EXPR_CALL:
        fk_write_name(writer, expr->function->output_name);
        write_arguments(writer, expr);
        break;
    case EXPR_BUILTIN: write_builtin(writer, expr); break;
    case EXPR_CONSTRUCT:
        fk_write_type(writer, expr->type);
        write_arguments(writer, expr);
        break;
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_SWIZZLE: write_access(writer, expr); break;
    }
}
