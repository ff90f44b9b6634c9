#include "glsl/tree/type.h"

#include "base/text.h"

#define BASIC(kind, column_count, row_count, name)                \
    {                                                             \
        .base = kind, .columns = column_count, .rows = row_count, \
        .scalars = column_count * row_count, .spelling = name     \
    }
#define VECTORS(kind, scalar, prefix)                                          \
    {                                                                          \
        BASIC(kind, 1, 1, scalar), BASIC(kind, 1, 2, prefix "vec2"),           \
            BASIC(kind, 1, 3, prefix "vec3"), BASIC(kind, 1, 4, prefix "vec4") \
    }
#define MATRICES(columns, two_rows, three_rows, four_rows)                                        \
    {                                                                                             \
        [1] = BASIC(BASE_FLOAT, columns, 2, two_rows), BASIC(BASE_FLOAT, columns, 3, three_rows), \
        BASIC(BASE_FLOAT, columns, 4, four_rows)                                                  \
    }
#define SAMPLER(name, texel_base)                                                  \
    {                                                                              \
        .base = BASE_SAMPLER, .has_sampler = true, .scalars = 1, .spelling = name, \
        .element = &fk_numeric_types[texel_base][0][3]                             \
    }

const Type fk_numeric_types[4][4][4] = {
    [BASE_FLOAT] = {VECTORS(BASE_FLOAT, "float", ""), MATRICES(2, "mat2", "mat2x3", "mat2x4"),
                    MATRICES(3, "mat3x2", "mat3", "mat3x4"),
                    MATRICES(4, "mat4x2", "mat4x3", "mat4")},
    [BASE_INT] = {VECTORS(BASE_INT, "int", "i")},
    [BASE_UINT] = {VECTORS(BASE_UINT, "uint", "u")},
    [BASE_BOOL] = {VECTORS(BASE_BOOL, "bool", "b")},
};

const Type fk_void_type = {.base = BASE_VOID, .spelling = "void"};
const Type fk_sampler2d_type = SAMPLER("sampler2D", BASE_FLOAT);
const Type fk_isampler2d_type = SAMPLER("isampler2D", BASE_INT);
const Type fk_layered_sampler_type = SAMPLER("sampler2DArray", BASE_FLOAT);
const Type fk_external_sampler_type = SAMPLER("samplerExternalOES", BASE_FLOAT);

const Type *fk_element_type(const Type *type)
{
    if (type->base == BASE_ARRAY)
        return type->element;
    return fk_vector_type(type->base, fk_is_matrix(type) ? type->rows : 1);
}

int fk_index_count(const Type *type)
{
    if (type->base == BASE_ARRAY)
        return type->length;
    return fk_is_matrix(type) ? type->columns : type->rows;
}

const char *fk_type_text(Job *job, const Type *type)
{
    if (type->base == BASE_ARRAY) {
        const char *element = fk_type_text(job, type->element);
        return type->length ? fk_format_string(job, "%s[%d]", element, type->length)
                            : fk_format_string(job, "%s[]", element);
    }
    if (type->base == BASE_STRUCT)
        return type->record->name ? type->record->name->text : "struct";
    return type->spelling;
}
