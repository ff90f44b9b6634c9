/* An operator's attributes, as its planner asks for them. */
#include "graph/build/context.h"

void fk_attributes_check(Op *op)
{
    const OpContext *context = op->context;
    if (context->attribute_count && !context->attributes)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "the list of attributes has a count, but is NULL");
    if (context->attributes && !context->attribute_count)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'attributes' is set, but 'attribute_count' is 0");
    for (size_t i = 0; i < context->attribute_count; i++) {
        const fk_attribute *a = &context->attributes[i];
        if (!a->name)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute %zu has no name", i);
        if (!!a->ints + !!a->floats + !!a->text + !!a->tensor > 1)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute '%s' has values of several kinds",
                       a->name);
        bool is_list = a->ints || a->floats;
        if (is_list && !a->count)
            fk_op_fail(op, FK_ERROR_ARGUMENT,
                       "attribute '%s' has %s, but no count; for an empty list, set only the name",
                       a->name, a->ints ? "ints" : "floats");
        if (a->count > ANY_COUNT || (a->count && !is_list))
            fk_op_fail(op, FK_ERROR_ARGUMENT,
                       "attribute '%s' has a wrong count, which is that of its ints or floats",
                       a->name);
        if (a->tensor && (a->tensor->graph != context->graph || !a->tensor->is_constant))
            fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute '%s' must be a constant of this graph",
                       a->name);
    }
}

/* Only the first of a name is ever asked for. */
static const fk_attribute *ask(Op *op, const char *name)
{
    const OpContext *context = op->context;
    for (size_t i = 0; i < context->attribute_count; i++) {
        if (strcmp(context->attributes[i].name, name) == 0) {
            context->asked[i] = true;
            return &context->attributes[i];
        }
    }
    return NULL;
}

void fk_attributes_refuse_unknown(Op *op)
{
    const OpContext *context = op->context;
    for (size_t i = 0; i < context->attribute_count; i++) {
        const fk_attribute *attribute = &context->attributes[i];
        if (context->asked[i])
            continue;
        if (ask(op, attribute->name) != attribute)
            fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute '%s' is given twice", attribute->name);
        fk_op_fail(op, FK_ERROR_UNSUPPORTED, "there is no attribute '%s' in opset %d",
                   attribute->name, op->opset);
    }
}

static _Noreturn void fail_kind(Op *op, const char *name, const char *kind)
{
    fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute '%s' must be %s", name, kind);
}

bool fk_op_has(Op *op, const char *name)
{
    return ask(op, name) != NULL;
}

Ints fk_op_ints(Op *op, const char *name)
{
    static const int64_t none[1];
    const fk_attribute *attribute = ask(op, name);
    if (!attribute)
        return (Ints){0};
    if (attribute->text || attribute->tensor || attribute->floats)
        fail_kind(op, name, "integers");
    return (Ints){attribute->ints ? attribute->ints : none, (int)attribute->count};
}

Floats fk_op_floats(Op *op, const char *name)
{
    const fk_attribute *attribute = ask(op, name);
    if (!attribute)
        return (Floats){0};
    if (attribute->text || attribute->tensor)
        fail_kind(op, name, "numbers");
    float *items = NEW_ARRAY(op->job, float, attribute->count + 1);
    for (size_t i = 0; i < attribute->count; i++)
        items[i] = attribute->floats ? attribute->floats[i] : (float)attribute->ints[i];
    return (Floats){items, (int)attribute->count};
}

int64_t fk_op_int(Op *op, const char *name, int64_t fallback)
{
    const fk_attribute *attribute = ask(op, name);
    if (attribute && (!attribute->ints || attribute->count != 1))
        fail_kind(op, name, "one integer");
    return attribute ? attribute->ints[0] : fallback;
}

float fk_op_float(Op *op, const char *name, float fallback)
{
    Floats floats = fk_op_floats(op, name);
    if (floats.items && floats.count != 1)
        fail_kind(op, name, "one number");
    return floats.items ? floats.items[0] : fallback;
}

fk_value *fk_op_tensor(Op *op, const char *name)
{
    const fk_attribute *attribute = ask(op, name);
    if (attribute && !attribute->tensor)
        fail_kind(op, name, "a tensor");
    return attribute ? attribute->tensor : NULL;
}

const char *fk_op_text(Op *op, const char *name)
{
    const fk_attribute *attribute = ask(op, name);
    if (attribute && (attribute->ints || attribute->floats || attribute->tensor))
        fail_kind(op, name, "text");
    return !attribute ? NULL : attribute->text ? attribute->text : "";
}

fk_type fk_op_type(Op *op, const char *name, fk_type fallback)
{
    int64_t number = fk_op_int(op, name, fk_type_info(fallback)->onnx_number);
    fk_type type = fallback;
    if (!fk_type_of_onnx(number, &type))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED, "type %s is not supported, in attribute '%s'",
                   fk_onnx_type_name(number), name);
    return type;
}

int fk_op_choice(Op *op, const char *name, fk_names choices)
{
    const fk_attribute *attribute = ask(op, name);
    if (!attribute)
        return 0;
    Text list = {.job = op->job};
    for (size_t i = 0; i < choices.count; i++) {
        if (attribute->text && strcmp(attribute->text, choices.items[i]) == 0)
            return (int)i;
        fk_put(&list, i == 0 ? "" : i + 1 < choices.count ? ", " : " or ");
        fk_put(&list, choices.items[i]);
    }
    if (!attribute->text)
        fail_kind(op, name, fk_text_string(&list));
    fk_op_fail(op, FK_ERROR_UNSUPPORTED, "attribute '%s' is '%s', but must be %s", name,
               attribute->text, fk_text_string(&list));
}
