/* Operators on the bits of integers. Each is a function of bitwise.glsl, and a twin. */
#include "ops/families.h"
#include "ops/tools/integers.h"

#define A ((uint64_t)fk_operand(element, 0).integer)
#define B ((uint64_t)fk_operand(element, 1).integer)
#define TWIN(name, bits)                               \
    static HostNumber name(const HostElement *element) \
    {                                                  \
        return (HostNumber){(int64_t)(bits)};          \
    }

TWIN(and_twin, (A & B))
TWIN(or_twin, A | B)
TWIN(xor_twin, A ^ B)
TWIN(not_twin, ~A)
TWIN(left_twin, B < 64 ? A << B : 0)
TWIN(right_twin, B < 64 ? A >> B : 0)

static void plan_bits(Op *op, const char *function, Twin *twin)
{
    fk_value *a = fk_op_require(op, 0, INTEGER_TYPES);
    fk_type type = fk_value_type(a);
    Dims dims = fk_dims_of(a);
    OpKernel kernel = {.op = op, .file = "bitwise.glsl", .twin = twin};
    fk_op_bind(&kernel, "A", a);
    if (op->input_count > 1) {
        fk_value *b = fk_op_require(op, 1, INTEGER_TYPES);
        fk_op_refuse_narrow_mix(op, a, b);
        type = fk_type_of(b) == FK_TYPE_INT64 ? FK_TYPE_INT64 : type;
        dims = fk_op_broadcast(op, dims, fk_dims_of(b));
        fk_op_bind(&kernel, "B", b);
    }
    fk_op_define(&kernel, "OP=%s", function);
    if (fk_is_narrow_integer(a))
        fk_op_define_range(&kernel, type);
    op->outputs[0] = fk_op_emit(&kernel, dims, type);
}

static void plan_and(Op *op)
{
    plan_bits(op, op->row->type, and_twin);
}

static void plan_or(Op *op)
{
    plan_bits(op, op->row->type, or_twin);
}

static void plan_xor(Op *op)
{
    plan_bits(op, op->row->type, xor_twin);
}

static void plan_not(Op *op)
{
    plan_bits(op, op->row->type, not_twin);
}

static void plan_shift(Op *op)
{
    fk_type type = fk_value_type(op->inputs[0]);
    if (type != FK_TYPE_UINT8 && type != FK_TYPE_UINT16)
        fk_op_fail(op, FK_ERROR_TYPE, "input 0 is %s, but must be uint8 or uint16",
                   fk_type_name(type));
    if (!fk_op_has(op, "direction"))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "it needs the attribute 'direction'");
    if (fk_op_choice(op, "direction", FK_NAMES("LEFT", "RIGHT")) == 0)
        plan_bits(op, "ShiftLeft", left_twin);
    else
        plan_bits(op, "ShiftRight", right_twin);
}

const OpRow fk_bitwise_ops[] = {
    {"BitShift", 11, 2, 2, plan_shift, .note = "A shift by the type's width or more gives 0."},
    {"BitwiseAnd", 18, 2, 2, .plan = plan_and},
    {"BitwiseNot", 18, 1, 1, .plan = plan_not},
    {"BitwiseOr", 18, 2, 2, .plan = plan_or},
    {"BitwiseXor", 18, 2, 2, .plan = plan_xor},
    {0},
};
