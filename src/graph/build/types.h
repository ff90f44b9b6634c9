/* The types of values, and their elements on the host.
 *
 * A value is declared as any of them, and computed as one of four: float32, int32, int64 or bool.
 */
#ifndef FK_GRAPH_BUILD_TYPES_H
#define FK_GRAPH_BUILD_TYPES_H

#include <fragkit/graph.h>

#include "base/memory.h"

typedef struct TypeInfo {
    const char *name;
    int onnx_number; /* its TensorProto.DataType */
    size_t size;     /* of an element, as a caller has it */
    fk_type computed_as;
    int64_t least, most; /* of an integer */
} TypeInfo;

/* NULL for a value outside the enum. */
const TypeInfo *fk_type_info(fk_type type);

static inline fk_type fk_computed_type(fk_type type)
{
    return fk_type_info(type)->computed_as;
}

static inline fk_dtype fk_type_dtype(fk_type type)
{
    return fk_computed_type(type) == FK_TYPE_FLOAT32 ? FK_FLOAT32 : FK_INT32;
}

/* The type whose elements are those of fk_tensor_write and fk_tensor_read. */
static inline fk_type fk_tensor_type(fk_type type)
{
    return fk_type_dtype(type) == FK_FLOAT32 ? FK_TYPE_FLOAT32 : FK_TYPE_INT32;
}

/* False if we lack the type that has this TensorProto.DataType. */
bool fk_type_of_onnx(int64_t number, fk_type *type);

/* Also of the types that we lack; "unknown" for a number that ONNX does not have. */
const char *fk_onnx_type_name(int64_t number);

/* Between two types of one dtype; neither side need be aligned. It fails on an integer that does
 * not fit, and on a float64 beyond the range of a float32. */
bool fk_convert_elements(fk_type from_type, const void *from, fk_type to_type, void *to,
                         size_t count, fk_error *error);

#endif
