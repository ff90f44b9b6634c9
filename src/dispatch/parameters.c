#include "dispatch/parameters.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "generate/traits.h"

/* One allocation, with the numbers, the words and the name in that order after it. */
typedef struct ParameterValue {
    struct ParameterValue *next;
    ValueKind kind;
    size_t count;
    char *name;
    UniformWord *words; /* room to convert the numbers */
    double numbers[];
} ParameterValue;

enum { MAX_COUNT = 1 << 24, MAX_LISTED = 16 };

/* Setting ------------------------------------------------------------------------------------ */

static ParameterValue *find_value(const Parameters *parameters, const char *name)
{
    ParameterValue *value = parameters->values;
    while (value && strcmp(value->name, name) != 0)
        value = value->next;
    return value;
}

static void drop_value(Parameters *parameters, ParameterValue *value)
{
    ParameterValue **link = &parameters->values;
    while (*link != value)
        link = &(*link)->next;
    *link = value->next;
    fk_release(parameters->allocator, value);
}

static ParameterValue *add_value(Parameters *parameters, const char *name, size_t count,
                                 fk_error *error)
{
    size_t name_size = strlen(name) + 1;
    ParameterValue *value = fk_allocate_zeroed(
        parameters->allocator, 1,
        sizeof *value + count * (sizeof(double) + sizeof(UniformWord)) + name_size, error);
    if (!value)
        return NULL;
    value->count = count;
    value->words = (UniformWord *)(value->numbers + count);
    value->name = memcpy(value->words + count, name, name_size);
    value->next = parameters->values;
    parameters->values = value;
    return value;
}

static double item_at(ValueKind kind, const void *items, size_t index)
{
    switch (kind) {
    case VALUE_FLOATS: return ((const float *)items)[index];
    case VALUE_INTS: return ((const int32_t *)items)[index];
    default: return ((const double *)items)[index];
    }
}

bool fk_parameters_set(Parameters *parameters, const char *name, ValueKind kind, const void *items,
                       size_t count, fk_error *error)
{
    if (!fk_check_handle(name, "parameter's name", error))
        return false;
    if (!items || count == 0 || count > MAX_COUNT)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "parameter '%s' is given %s values", name,
                            count > MAX_COUNT ? "too many" : "no");
    ParameterValue *old = find_value(parameters, name), *value = old;
    if (!old || old->count != count)
        value = add_value(parameters, name, count, error);
    if (!value)
        return false;
    if (old && old != value)
        drop_value(parameters, old);
    value->kind = kind;
    for (size_t i = 0; i < count; i++)
        value->numbers[i] = item_at(kind, items, i);
    parameters->version++;
    return true;
}

const double *fk_parameters_get(const Parameters *parameters, const char *name, size_t count)
{
    const ParameterValue *value = find_value(parameters, name);
    return value && value->count == count ? value->numbers : NULL;
}

void fk_parameters_free(Parameters *parameters)
{
    while (parameters->values)
        drop_value(parameters, parameters->values);
}

/* Checking ----------------------------------------------------------------------------------- */

typedef struct TypeText {
    char text[48];
} TypeText;

static TypeText type_text(const fk_parameter *type)
{
    static const char *const scalars[] = {"float", "int", "uint", "bool"};
    static const char *const vectors[] = {"vec", "ivec", "uvec", "bvec"};
    TypeText result;
    const size_t size = sizeof result.text;
    int length;
    if (type->columns > 1 && type->columns != type->rows)
        length = snprintf(result.text, size, "mat%dx%d", type->columns, type->rows);
    else if (type->rows > 1)
        length = snprintf(result.text, size, "%s%d",
                          type->columns > 1 ? "mat" : vectors[type->scalar], type->rows);
    else
        length = snprintf(result.text, size, "%s", scalars[type->scalar]);
    if (type->array_length)
        snprintf(result.text + length, size - (size_t)length, "[%d]", type->array_length);
    return result;
}

static bool can_hold(fk_scalar scalar, double number, int int_bits)
{
    double bound = (double)(1LL << int_bits);
    bool whole = number == floor(number);
    switch (scalar) {
    case FK_FLOAT: return !isfinite(number) || fabs(number) < 0x1.ffffffp127; /* or rounds up */
    case FK_INT: return whole && number >= -bound && number < bound;
    case FK_UINT: return whole && number >= 0 && number <= UINT32_MAX;
    default: return number == 0 || number == 1;
    }
}

static bool check_value(const ParameterValue *value, const fk_parameter *type, int int_bits,
                        fk_error *error)
{
    if (value->kind == (type->scalar == FK_FLOAT ? VALUE_INTS : VALUE_FLOATS))
        return fk_error_set(error, FK_ERROR_PARAMETER,
                            "parameter '%s' has type %s, but is set with %s", value->name,
                            type_text(type).text, value->kind == VALUE_INTS ? "ints" : "floats");
    size_t count = fk_scalar_count(type);
    if (value->count != count)
        return fk_error_set(error, FK_ERROR_PARAMETER,
                            "parameter '%s' has type %s and takes %zu value%s, but is given %zu",
                            value->name, type_text(type).text, count, count == 1 ? "" : "s",
                            value->count);
    for (size_t i = 0; i < count; i++)
        if (!can_hold(type->scalar, value->numbers[i], int_bits))
            return fk_error_set(error, FK_ERROR_PARAMETER,
                                "parameter '%s' has type %s, which cannot hold %.10g", value->name,
                                type_text(type).text, value->numbers[i]);
    return true;
}

static bool is_declared(DeclaredParameters declared, const char *name)
{
    for (size_t i = 0; i < declared.count; i++)
        if (strcmp(declared.items[i].parameter.name, name) == 0)
            return true;
    return false;
}

static void report_unknown(DeclaredParameters declared, const char *name, fk_error *error)
{
    fk_error_set(error, FK_ERROR_PARAMETER, "unknown parameter '%s'; the kernel declares %s", name,
                 declared.count ? "" : "none");
    for (size_t i = 0; i < declared.count && i < MAX_LISTED; i++)
        fk_error_append(error, "%s'%s'", i ? ", " : "", declared.items[i].parameter.name);
    if (declared.count > MAX_LISTED)
        fk_error_append(error, " and more");
}

static bool drop_unknown(Parameters *parameters, DeclaredParameters declared, fk_error *error)
{
    bool all_known = true;
    for (ParameterValue *value = parameters->values, *next; value; value = next) {
        next = value->next;
        if (is_declared(declared, value->name))
            continue;
        if (all_known)
            report_unknown(declared, value->name, error);
        all_known = false;
        drop_value(parameters, value);
        parameters->version++;
    }
    return all_known;
}

bool fk_parameters_check(Parameters *parameters, DeclaredParameters declared, int int_bits,
                         fk_error *error)
{
    if (!drop_unknown(parameters, declared, error))
        return false;
    for (size_t i = 0; i < declared.count; i++) {
        const fk_parameter *type = &declared.items[i].parameter;
        const ParameterValue *value = find_value(parameters, type->name);
        if (!value && declared.items[i].uniform && !declared.items[i].defaults)
            return fk_error_set(error, FK_ERROR_PARAMETER, "parameter '%s' (%s) is not set",
                                type->name, type_text(type).text);
        if (value && !check_value(value, type, int_bits, error))
            return false;
    }
    return true;
}

/* Converting --------------------------------------------------------------------------------- */

UniformWord fk_uniform_word(fk_scalar scalar, double number)
{
    switch (scalar) {
    case FK_FLOAT: return (UniformWord){.as_float = (float)number};
    case FK_UINT: return (UniformWord){.as_uint = (uint32_t)number};
    default: return (UniformWord){.as_int = (int32_t)number};
    }
}

const UniformWord *fk_parameters_convert(Parameters *parameters, const fk_parameter *type)
{
    ParameterValue *value = find_value(parameters, type->name);
    for (size_t i = 0; value && i < value->count; i++)
        value->words[i] = fk_uniform_word(type->scalar, value->numbers[i]);
    return value ? value->words : NULL;
}
