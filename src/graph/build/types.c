#include "graph/build/types.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/half.h"

static const TypeInfo types[] = {
    [FK_TYPE_FLOAT32] = {"float32", 1, 4, FK_TYPE_FLOAT32, 0, 0},
    [FK_TYPE_INT32] = {"int32", 6, 4, FK_TYPE_INT32, INT32_MIN, INT32_MAX},
    [FK_TYPE_INT64] = {"int64", 7, 8, FK_TYPE_INT64, INT64_MIN, INT64_MAX},
    [FK_TYPE_BOOL] = {"bool", 9, 1, FK_TYPE_BOOL, 0, 1},
    [FK_TYPE_FLOAT16] = {"float16", 10, 2, FK_TYPE_FLOAT32, 0, 0},
    [FK_TYPE_FLOAT64] = {"float64", 11, 8, FK_TYPE_FLOAT32, 0, 0},
    [FK_TYPE_INT8] = {"int8", 3, 1, FK_TYPE_INT32, INT8_MIN, INT8_MAX},
    [FK_TYPE_UINT8] = {"uint8", 2, 1, FK_TYPE_INT32, 0, UINT8_MAX},
    [FK_TYPE_INT16] = {"int16", 5, 2, FK_TYPE_INT32, INT16_MIN, INT16_MAX},
    [FK_TYPE_UINT16] = {"uint16", 4, 2, FK_TYPE_INT32, 0, UINT16_MAX},
};

const TypeInfo *fk_type_info(fk_type type)
{
    return (size_t)type < COUNT_OF(types) ? &types[type] : NULL;
}

const char *fk_type_name(fk_type type)
{
    return fk_type_info(type) ? types[type].name : NULL;
}

size_t fk_type_size(fk_type type)
{
    return fk_type_info(type) ? types[type].size : 0;
}

bool fk_type_of_onnx(int64_t number, fk_type *type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].onnx_number == number) {
            *type = (fk_type)i;
            return true;
        }
    }
    return false;
}

const char *fk_onnx_type_name(int64_t number)
{
    static const char *const lacking[] = {[0] = "undefined",
                                          [8] = "string",
                                          [12] = "uint32",
                                          [13] = "uint64",
                                          [14] = "complex64",
                                          [15] = "complex128",
                                          [16] = "bfloat16",
                                          [17] = "float8e4m3fn",
                                          [18] = "float8e4m3fnuz",
                                          [19] = "float8e5m2",
                                          [20] = "float8e5m2fnuz",
                                          [21] = "uint4",
                                          [22] = "int4",
                                          [23] = "float4e2m1",
                                          [24] = "float8e8m0",
                                          [25] = "uint2",
                                          [26] = "int2"};
    fk_type type;
    if (fk_type_of_onnx(number, &type))
        return types[type].name;
    return (uint64_t)number < COUNT_OF(lacking) ? lacking[number] : "unknown";
}

/* Converting --------------------------------------------------------------------------------- */

typedef union AnyElement {
    uint8_t u8;
    int8_t i8;
    uint16_t u16;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} AnyElement;

static int64_t integer_of(fk_type type, AnyElement element)
{
    switch (type) {
    case FK_TYPE_BOOL: return element.u8 != 0;
    case FK_TYPE_INT8: return element.i8;
    case FK_TYPE_UINT8: return element.u8;
    case FK_TYPE_INT16: return element.i16;
    case FK_TYPE_UINT16: return element.u16;
    case FK_TYPE_INT32: return element.i32;
    default: return element.i64;
    }
}

static bool convert_integer(fk_type from, fk_type to, AnyElement *element, fk_error *error)
{
    int64_t number = integer_of(from, *element);
    if (to == FK_TYPE_BOOL)
        number = number != 0;
    if (number < types[to].least || number > types[to].most)
        return fk_error_set(error, to == FK_TYPE_INT32 ? FK_ERROR_UNSUPPORTED : FK_ERROR_ARGUMENT,
                            "the %s value %lld does not fit in %s", types[from].name,
                            (long long)number,
                            to == FK_TYPE_INT32 ? "the 32 bits of a tensor" : types[to].name);
    switch (types[to].size) {
    case sizeof(uint8_t): element->u8 = (uint8_t)number; break;
    case sizeof(uint16_t): element->u16 = (uint16_t)number; break;
    case sizeof(int32_t): element->i32 = (int32_t)number; break;
    default: element->i64 = number;
    }
    return true;
}

static bool convert_real(fk_type from, fk_type to, AnyElement *element, fk_error *error)
{
    double number = from == FK_TYPE_FLOAT16   ? fk_half_to_float(element->u16)
                    : from == FK_TYPE_FLOAT32 ? element->f32
                                              : element->f64;
    if (isinf((float)number) && !isinf(number))
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "the float64 value %g is beyond the range of float32, in which it "
                            "would be computed",
                            number);
    if (to == FK_TYPE_FLOAT16)
        element->u16 = fk_half_from_float((float)number);
    else if (to == FK_TYPE_FLOAT32)
        element->f32 = (float)number;
    else
        element->f64 = number;
    return true;
}

bool fk_convert_elements(fk_type from_type, const void *from, fk_type to_type, void *to,
                         size_t count, fk_error *error)
{
    size_t from_size = types[from_type].size, to_size = types[to_type].size;
    if (from_type == to_type && count) {
        memcpy(to, from, count * to_size);
        return true;
    }
    bool is_real = fk_type_dtype(from_type) == FK_FLOAT32;
    for (size_t i = 0; i < count; i++) {
        AnyElement element = {.i64 = 0};
        memcpy(&element, (const char *)from + i * from_size, from_size);
        if (!(is_real ? convert_real : convert_integer)(from_type, to_type, &element, error))
            return false;
        memcpy((char *)to + i * to_size, &element, to_size);
    }
    return true;
}
