#include "graph/build/text_attribute.h"

#include "graph/build/context.h"

const char *fk_op_text(Op *op, const char *name)
{
    if (!fk_op_has(op, name))
        return NULL;
    const fk_attribute *attribute = op->context->attributes;
    while (strcmp(attribute->name, name) != 0)
        attribute++;
    if (attribute->ints || attribute->floats || attribute->tensor)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "attribute '%s' must be text", name);
    return attribute->text ? attribute->text : "";
}
